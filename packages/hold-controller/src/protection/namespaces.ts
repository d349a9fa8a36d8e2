import { type ApiResource, backoffMs, listWatch, SetMap, type WatchEvent } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  groupKindOf,
  isDeleting,
  isOwned,
  isProtectedByAnnotation,
  type KubeObject,
  refOf,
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
  /** By kind, the UIDs of the objects that hold their namespaces. Each is a source of its own. */
  const holding = new SetMap<string, string>();
  /** Undefined until the kinds are known. */
  let unlisted: Set<string> | undefined;
  holds.keepWhile(
    (mark, groupKind) => mark === 'beneath' && !!groupKind && (unlisted?.has(groupKind) ?? true),
  );

  function note(object: KubeObject, exists: boolean): void {
    const isHolding = exists && holdsItsNamespace(object);
    holding.toggle(groupKindOf(object), object.metadata.uid, isHolding);
    holds.want(object.metadata.uid, isHolding ? [namespaceWant(object, [refOf(object)])] : []);
  }

  function replaceAll(groupKind: string, objects: readonly KubeObject[]): void {
    for (const uid of holding.take(groupKind)) holds.want(uid, []);
    for (const object of objects) note(object, true);
    unlisted?.delete(groupKind);
  }

  function watch(kind: ApiResource): Subscription {
    const onEvent = (event: WatchEvent) => {
      if (event.type === 'LIST_FAILED') throw event.error;
      if (event.type === 'LISTED') replaceAll(groupKindOf(kind), event.objects);
      else if ('object' in event && event.type !== 'BOOKMARK') note(event.object, event.type !== 'DELETED');
    };
    unlisted?.add(groupKindOf(kind));
    return listWatch(runtime.client, kind, { metadataOnly: true })
      .pipe(tap(onEvent), retry({ delay: (_, failures) => timer(backoffMs(failures + 3, MAX_BACKOFF_MS)) }))
      .subscribe();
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
    for (const [id, subscription] of watches) {
      if (ids.has(id)) continue;
      subscription.unsubscribe();
      watches.delete(id);
      replaceAll(id, []);
    }
  }

  // The trees' own watches go first.
  const subscription = servedKinds$
    .pipe(concatMap((kinds) => observer.settled().then(() => kinds)))
    .subscribe(follow);
  runtime.onStop(() => {
    for (const each of [subscription, ...watches.values()]) each.unsubscribe();
  });
}
