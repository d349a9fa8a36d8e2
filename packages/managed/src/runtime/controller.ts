import type { Cache, Change, Indexer, KeyQueue, Priority, Runtime, Turn } from '@leafward/core';
import {
  connectionSecretOf,
  controllerOf,
  digRecord,
  externalFinalizers,
  FINALIZER,
  filterEntries,
  groupKindOf,
  isConditionTrue,
  isDeleting,
  type Kind,
  type KubeObject,
  keyOf,
  LABEL,
  NAMESPACE,
  parseKey,
  SECRET,
  sameJson,
  sameKind,
  withoutHolds,
} from '@leafward/model';
import { ownerMarkOf } from '../api/external.ts';
import { configNameOf, type ProtectMode } from '../api/policy.ts';
import type { ManagedKind } from '../provider.ts';
import { CONNECTIONS_PER_CONFIG } from '../support/http.ts';
import { KeyedLock } from '../support/lock.ts';
import { isGuarded } from './protection.ts';
import { reconcile } from './reconcile.ts';
import { mayReferTo, targetsOf } from './references.ts';
import { Run, type Shared } from './run.ts';
import { Sessions } from './sessions.ts';

export type ControllerOptions = Readonly<{
  protect: ProtectMode;
  /** How often, in milliseconds, each resource is compared with its service, which sends no events. */
  pollInterval: number;
}>;

const byConfig: Indexer = (object) => [configNameOf(object)];
const bySecretNamespace: Indexer = (object) => [connectionSecretOf(object)?.namespace ?? ''];

/** Turns changes in the cluster into reconciles. Each ProviderConfig has a queue, so a dead service stops no other. */
export class ManagedController {
  readonly #shared: Shared;
  readonly #caches = new Map<ManagedKind, Cache>();
  readonly #queues = new Map<string, KeyQueue>();
  /** What each object's last reconcile went by. A change to anything else is worth no call to the service. */
  readonly #inputs = new Map<string, unknown>();
  /** The objects that wait for a reference to resolve. */
  readonly #waiting = new Set<string>();

  constructor(
    private readonly runtime: Runtime,
    private readonly kinds: readonly ManagedKind[],
    private readonly options: ControllerOptions,
  ) {
    const watches = runtime.watches();
    this.#shared = {
      runtime,
      watches,
      caches: this.#caches,
      sessions: new Sessions(runtime, (config) => this.#wakeUsersOf(config)),
      places: new KeyedLock(),
      protect: options.protect,
      expect: (object) => this.#inputs.set(keyOf(object), this.#inputsOf(object)),
    };
    watches.changes$.subscribe((change) => this.#onChange(change));
    for (const kind of kinds) this.#caches.set(kind, watches.cache(kind));
  }

  #kindOf(type: Kind): ManagedKind | undefined {
    return this.kinds.find((kind) => sameKind(kind, type));
  }

  #find(key: string): { kind: ManagedKind; object: KubeObject } | undefined {
    const { groupKind, name } = parseKey(key);
    const [kind, cache] = [...this.#caches].find(([kind]) => groupKindOf(kind) === groupKind) ?? [];
    const object = cache?.isSynced ? cache.get(name) : undefined;
    return kind && object && { kind, object };
  }

  #inputsOf(object: KubeObject): unknown {
    const kind = this.#kindOf(object);
    return [
      object.metadata.uid,
      object.metadata.deletionTimestamp,
      digRecord(object, 'spec'),
      filterEntries(withoutHolds(object.metadata.annotations, 'annotations'), (key) =>
        /^(crossplane\.io|leafward\.dev)\//.test(key),
      ),
      ownerMarkOf(object),
      kind && isGuarded(kind, object, this.options.protect),
      externalFinalizers(object, FINALIZER.managed),
    ];
  }

  #onChange(change: Change): void {
    const { object, previous, deleted, initial } = change;
    const kind = this.#kindOf(object);
    if (kind) {
      this.#onResourceChange(kind, change);
    } else if (sameKind(object, SECRET)) {
      const owner = controllerOf(previous ?? object);
      if (owner && previous) this.#wake(keyOf({ ...owner, metadata: { name: owner.name } }));
    } else if (sameKind(object, NAMESPACE)) {
      if (isDeleting(object) && !deleted) this.#wakeAll(bySecretNamespace, object.metadata.name);
    } else if (object.kind === 'ProviderConfig') {
      if (deleted) this.#shared.sessions.drop(object);
      const edited = previous?.metadata.generation !== object.metadata.generation;
      if (edited && !initial) this.#wakeUsersOf(object);
    }
  }

  #onResourceChange(kind: ManagedKind, { object, previous, deleted, initial }: Change): void {
    const key = keyOf(object);
    if (deleted) {
      this.#inputs.delete(key);
      this.#waiting.delete(key);
    } else if (!sameJson(this.#inputs.get(key), this.#inputsOf(object))) {
      const settled = initial && isConditionTrue(object, 'Ready') && !object.metadata.deletionTimestamp;
      this.#enqueue(kind, object, settled ? 'background' : 'urgent');
    }
    // A target that is being deleted may have been waiting for this reference to end.
    for (const { to, name } of previous ? targetsOf(kind, previous) : []) {
      const target = this.#find(keyOf({ ...to, metadata: { name } }));
      if (target?.object.metadata.deletionTimestamp) this.#enqueue(target.kind, target.object);
    }
    if (!deleted && isConditionTrue(object, 'Ready') && !isConditionTrue(previous, 'Ready')) {
      for (const waiting of this.#waiting) this.#wakeIfItMayUse(waiting, object);
    }
  }

  #wakeIfItMayUse(key: string, target: KubeObject): void {
    const found = this.#find(key);
    if (found && mayReferTo(found.kind, found.object, target)) this.#enqueue(found.kind, found.object);
  }

  #wakeUsersOf(config: KubeObject): void {
    this.#wakeAll(byConfig, config.metadata.name, (kind) => sameKind(kind.provider.configKind, config));
  }

  #wakeAll(indexer: Indexer, value: string, isAmong = (_: ManagedKind) => true): void {
    for (const [kind, cache] of this.#caches) {
      if (!cache.isSynced || !isAmong(kind)) continue;
      for (const object of cache.find(indexer, value)) this.#enqueue(kind, object);
    }
  }

  #wake(key: string): void {
    const found = this.#find(key);
    if (found) this.#enqueue(found.kind, found.object);
  }

  #enqueue(kind: ManagedKind, object: KubeObject, priority?: Priority): void {
    const name = queueNameOf(kind, object);
    const queue =
      this.#queues.get(name) ??
      this.runtime.controller(name, {
        concurrency: CONNECTIONS_PER_CONFIG,
        laneOf: (key) => this.#find(key)?.object.metadata.labels?.[LABEL.claimNamespace] ?? '',
        reconcile: (key, turn) => this.#reconcile(name, key, turn),
      });
    this.#queues.set(name, queue);
    queue.add(keyOf(object), priority);
  }

  async #reconcile(queueName: string, key: string, turn: Turn): Promise<void> {
    await Promise.all([...this.#caches.values()].map((cache) => cache.synced()));
    const found = this.#find(key);
    if (!found || queueNameOf(found.kind, found.object) !== queueName) return;
    const { kind, object } = found;
    this.#shared.expect(object);
    // Joined before the references are read, so that a target that turns ready meanwhile is not missed.
    if (kind.shape.references) this.#waiting.add(key);
    const result = await reconcile(new Run(this.#shared, kind, object));
    if (result !== 'waiting') this.#waiting.delete(key);
    if (result !== 'done') turn.requeueAfter(this.options.pollInterval * (0.9 + Math.random() / 5));
  }
}

const queueNameOf = (kind: ManagedKind, object: KubeObject) =>
  `${kind.provider.group}/${configNameOf(object)}`;
