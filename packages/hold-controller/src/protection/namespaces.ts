import { type ApiResource, backoffMs, listWatch, type WatchEvent } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  groupKindOf,
  isDeleting,
  isOwned,
  isProtectedByAnnotation,
  type KubeObject,
} from '@leafward/model';
import { CLAIM_ANCHOR } from '@leafward/model/api';
import { concatMap, type Observable, retry, type Subscription, tap, timer } from 'rxjs';
import type { Context } from '../context.ts';
import { namespaceWant } from './decide.ts';

/** Records that change all the time, and that nobody protects. */
const UNWATCHED = new Set([
  'Event.',
  'Event.events.k8s.io',
  'Endpoints.',
  'EndpointSlice.discovery.k8s.io',
  'Lease.coordination.k8s.io',
  groupKindOf(CLAIM_ANCHOR),
]);

/** Leafward has no rights on most kinds, and asks again only seldom whether it has been given them. */
const MAX_BACKOFF_MS = 10 * 60_000;

/** What a composite has composed is judged with its tree, where a claim stands for it in the message. */
const holdsItsNamespace = (object: KubeObject) =>
  isProtectedByAnnotation(object) &&
  !isDeleting(object) &&
  !(isOwned(object) && annotationOf(object, ANNOTATION.resourceName));

/**
 * Holds each namespace that has an annotated object in it, of any kind that Leafward may list. Admission would refuse
 * only that object, after the rest of the namespace had gone. These watches carry only metadata, and cache nothing.
 */
export function protectNamespaces(
  { runtime, observer, lineage, holds }: Context,
  servedKinds$: Observable<readonly ApiResource[]>,
): void {
  const watches = new Map<string, Subscription>();
  /** Undefined until the kinds are known. */
  let unlisted: Set<string> | undefined;
  holds.keepWhile(
    (mark, groupKind) => mark === 'beneath' && !!groupKind && (unlisted?.has(groupKind) ?? true),
  );

  function watch(kind: ApiResource): Subscription {
    const id = groupKindOf(kind);
    const protectedOnes = new Map<string, KubeObject>();
    const publish = () =>
      holds.want(
        `annotated ${id}`,
        [...protectedOnes.values()].map((object) => namespaceWant(object, [kind])),
      );
    const note = (object: KubeObject, exists: boolean) =>
      exists && holdsItsNamespace(object)
        ? protectedOnes.set(object.metadata.uid, object)
        : protectedOnes.delete(object.metadata.uid);

    function onEvent(event: WatchEvent): void {
      if (event.type === 'LIST_FAILED') throw event.error;
      if (event.type === 'LISTED') {
        protectedOnes.clear();
        for (const object of event.objects) note(object, true);
        publish();
        unlisted?.delete(id);
      } else if ('object' in event && note(event.object, event.type !== 'DELETED')) publish();
    }

    unlisted?.add(id);
    const subscription = listWatch(runtime.client, kind, { metadataOnly: true })
      .pipe(tap(onEvent), retry({ delay: (_, failures) => timer(backoffMs(failures + 3, MAX_BACKOFF_MS)) }))
      .subscribe();
    subscription.add(() => {
      unlisted?.delete(id);
      holds.want(`annotated ${id}`, []);
    });
    return subscription;
  }

  const isWatched = (kind: ApiResource) =>
    kind.namespaced &&
    kind.verbs?.includes('watch') &&
    !UNWATCHED.has(groupKindOf(kind)) &&
    !lineage.isLeafwards(kind);

  function follow(served: readonly ApiResource[]): void {
    unlisted ??= new Set();
    const kinds = served.filter(isWatched);
    const ids = new Set(kinds.map(groupKindOf));
    for (const kind of kinds)
      if (!watches.has(groupKindOf(kind))) watches.set(groupKindOf(kind), watch(kind));
    for (const [id, subscription] of watches)
      if (!ids.has(id) && watches.delete(id)) subscription.unsubscribe();
  }

  // The trees' own watches go first.
  const subscription = servedKinds$
    .pipe(concatMap((kinds) => observer.settled().then(() => kinds)))
    .subscribe(follow);
  runtime.onStop(() => {
    for (const each of [subscription, ...watches.values()]) each.unsubscribe();
  });
}
