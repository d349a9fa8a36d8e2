import {
  type Change,
  type Indexer,
  skipInitial,
  type Trigger,
  triggerKeys,
  triggerSelf,
} from '@leafward/core';
import {
  connectionSecretOf,
  controllerOf,
  digRecord,
  externalFinalizers,
  FINALIZER,
  filterEntries,
  isConditionTrue,
  isDeleting,
  type KubeObject,
  keyOf,
  NAMESPACE,
  refKey,
  SECRET,
  sameJson,
  sameKind,
  withoutHolds,
} from '@leafward/model';
import { filter, map, merge, type Observable } from 'rxjs';
import { ownerNameOf } from '../api/ownership.ts';
import { configKeyOf, isGuarded, type ProtectMode } from '../api/policy.ts';
import type { ManagedKind } from '../provider.ts';
import { type Context, findResource } from './context.ts';
import { referrersOf, selectorsOf, targetsOf } from './references.ts';

/** What each object's last reconcile went by. A change to anything else is worth no call to the service. */
export class Inputs {
  readonly #last = new Map<string, unknown>();

  constructor(
    private readonly kinds: readonly ManagedKind[],
    private readonly protect: ProtectMode,
  ) {}

  expect(object: KubeObject): void {
    this.#last.set(keyOf(object), this.#of(object));
  }

  areChangedBy({ object, deleted }: Change): boolean {
    if (deleted) this.#last.delete(keyOf(object));
    return !deleted && !sameJson(this.#last.get(keyOf(object)), this.#of(object));
  }

  #of(object: KubeObject): unknown {
    const kind = this.kinds.find((it) => sameKind(it, object));
    return [
      object.metadata.uid,
      object.metadata.deletionTimestamp,
      digRecord(object, 'spec'),
      filterEntries(withoutHolds(object.metadata.annotations, 'annotations'), (key) =>
        /^(crossplane\.io|leafward\.dev)\//.test(key),
      ),
      ownerNameOf(object),
      kind && isGuarded(kind, object, this.protect),
      externalFinalizers(object, FINALIZER.managed),
    ];
  }
}

const byConfig: Indexer = (object) => [configKeyOf(object)];
const bySecretNamespace: Indexer = (object) => [connectionSecretOf(object)?.namespace ?? ''];

const syncedCaches = ({ caches }: Context) => [...caches].filter(([, cache]) => cache.isSynced);

export const usersOf = (context: Context, config: KubeObject): KubeObject[] =>
  syncedCaches(context).flatMap(([, cache]) => cache.find(byConfig, keyOf(config)));

const wasSettledAtStart = ({ object, initial }: Change) =>
  initial && isConditionTrue(object, 'Ready') && !isDeleting(object);

const turnedReady = ({ object, previous, deleted }: Change) =>
  !deleted && isConditionTrue(object, 'Ready') && !isConditionTrue(previous, 'Ready');

const wasEdited = ({ object, previous }: Change) =>
  previous?.metadata.generation !== object.metadata.generation;

/** The changes in the cluster, as the keys of the resources that they concern. */
export function triggersOf(context: Context, inputs: Inputs): Observable<Trigger> {
  const { watches, caches, sessions } = context;
  const others$ = watches.changes$.pipe(skipInitial());
  const ofEachKind = [...caches].flatMap(([kind, { changes$ }]) => [
    changes$.pipe(
      filter((change) => inputs.areChangedBy(change)),
      triggerSelf((change) => (wasSettledAtStart(change) ? 'background' : 'urgent')),
    ),
    // A target that is being deleted may have been waiting for this reference to end.
    changes$.pipe(
      triggerKeys(({ previous }) =>
        (previous ? targetsOf(kind, previous) : [])
          .map(refKey)
          .filter((key) => findResource(context, key)?.object.metadata.deletionTimestamp),
      ),
    ),
    changes$.pipe(
      skipInitial(),
      filter(turnedReady),
      triggerKeys(({ object }) => {
        const synced = new Map(syncedCaches(context));
        return [...referrersOf(synced, object), ...selectorsOf(synced, object)].map(keyOf);
      }),
    ),
  ]);
  const ownersOfSecrets$ = others$.pipe(
    triggerKeys(({ object, previous }) => {
      const owner = previous && sameKind(object, SECRET) && controllerOf(previous);
      const keys = owner ? [refKey(owner), refKey({ ...owner, namespace: object.metadata.namespace })] : [];
      return keys.filter((key) => findResource(context, key));
    }),
  );
  const inDeletedNamespaces$ = others$.pipe(
    filter(({ object, deleted }) => sameKind(object, NAMESPACE) && isDeleting(object) && !deleted),
    triggerKeys(({ object }) =>
      syncedCaches(context).flatMap(([, cache]) =>
        cache.find(bySecretNamespace, object.metadata.name).map(keyOf),
      ),
    ),
  );
  const editedConfigs$ = others$.pipe(
    filter((change) => change.object.kind.endsWith('ProviderConfig') && wasEdited(change)),
    map(({ object }) => object),
  );
  const usersOfConfigs$ = merge(editedConfigs$, sessions.credentialsChanged$).pipe(
    triggerKeys((config) => usersOf(context, config).map(keyOf)),
  );
  return merge(...ofEachKind, ownersOfSecrets$, inDeletedNamespaces$, usersOfConfigs$);
}
