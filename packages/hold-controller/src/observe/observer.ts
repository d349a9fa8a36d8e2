import {
  type Cache,
  type Change,
  type Filter,
  hasCode,
  type Indexer,
  labelled,
  type Runtime,
  UnknownKindError,
} from '@leafward/core';
import {
  compareVersions,
  groupKindOf,
  type Kind,
  type KubeObject,
  keyOf,
  LABEL,
  type ObjectRef,
  parseKey,
  refKey,
} from '@leafward/model';
import { Subject } from 'rxjs';
import { SetMap } from './set-map.ts';

type Watch = {
  readonly kind: Kind;
  readonly isWhole: boolean;
  readonly cache: Cache;
  readonly users: Set<unknown>;
  /** Resolves when the first list has been delivered, or has failed. */
  readonly settled: Promise<void>;
  listed: boolean;
  failure?: unknown;
  close(): void;
};

export const HELD = labelled(LABEL.held);

/** Too large or too private to cache whole. */
const BULKY = new Set(['Secret.', 'ConfigMap.', 'Pod.', 'CustomResourceDefinition.apiextensions.k8s.io']);
export const isBulky = (kind: Kind): boolean => BULKY.has(groupKindOf(kind));

const isListed = (watch: Watch) => {
  watch.listed ||= watch.cache.isSynced;
  return watch.listed;
};

const isNewer = (a: KubeObject, b: KubeObject) =>
  compareVersions(a.metadata.resourceVersion, b.metadata.resourceVersion) > 0;

/** One view of every kind that holds are about. Each watch lasts as long as one of its users. */
export class Observer {
  /** An object can be in two caches, so look it up again instead of trusting `deleted`. */
  readonly changes$ = new Subject<Change>();
  readonly #byKind = new Map<string, Map<string, Watch>>();
  readonly #byUser = new SetMap<unknown, Watch>();
  readonly #unsettled = new Set<Promise<unknown>>();
  #isStarting = true;

  constructor(private readonly runtime: Runtime) {
    runtime.onStop(() => {
      this.changes$.complete();
      for (const watch of this.#watches()) watch.close();
    });
  }

  /** Its objects arrive on `changes$`, never before this returns. Rejects nothing: see `unreadable`. */
  watch(user: unknown, kind: Kind, filter?: Filter): Promise<void> {
    const id = `${kind.apiVersion} ${JSON.stringify(filter?.selector)}`;
    const watches = this.#byKind.get(groupKindOf(kind)) ?? new Map<string, Watch>();
    const watch = watches.get(id) ?? this.#open(kind, filter, () => watches.delete(id));
    this.#byKind.set(groupKindOf(kind), watches.set(id, watch));
    watch.users.add(user);
    this.#byUser.add(user, watch);
    return watch.settled;
  }

  /** Like `watch`, for a user that cannot go on without the objects. */
  async require(user: unknown, kind: Kind, filter?: Filter): Promise<void> {
    await this.watch(user, kind, filter);
    const failed = this.#watches(groupKindOf(kind)).find(
      (watch) => watch.users.has(user) && !isListed(watch),
    );
    if (failed) throw failed.failure;
  }

  release(user: unknown): void {
    for (const watch of this.#byUser.take(user)) {
      watch.users.delete(user);
      if (watch.users.size === 0) watch.close();
    }
  }

  /**
   * Until then, the absence of a reason to hold something proves nothing. It covers the watches of the start.
   * A later one can bring only new reasons, unless it is passed to `awaitBeforeLifting`.
   */
  async settled(): Promise<void> {
    while (this.#unsettled.size > 0) await Promise.all(this.#unsettled);
    this.#isStarting = false;
  }

  awaitBeforeLifting(listed: Promise<void>): void {
    const pending = listed.finally(() => this.#unsettled.delete(pending));
    this.#unsettled.add(pending);
  }

  /** Kinds that may have objects which were never seen. */
  unreadable(): Kind[] {
    const mayExist = ({ failure }: Watch) => !(failure instanceof UnknownKindError || hasCode(failure, 404));
    return this.#watches()
      .filter((watch) => !isListed(watch) && mayExist(watch))
      .map(({ kind }) => kind);
  }

  isFailing(kind: Kind): boolean {
    return this.#watches(groupKindOf(kind)).some(({ cache }) => !cache.isSynced);
  }

  seesAll(kind: Kind): boolean {
    return this.#listed(groupKindOf(kind)).some(({ isWhole }) => isWhole);
  }

  get(key: string): KubeObject | undefined {
    const { groupKind, namespace, name } = parseKey(key);
    let newest: KubeObject | undefined;
    for (const { cache } of this.#listed(groupKind)) {
      const object = cache.get(name, namespace);
      if (object && (!newest || isNewer(object, newest))) newest = object;
    }
    // A name from a user's file may contain the key's separator.
    return newest && keyOf(newest) === key ? newest : undefined;
  }

  /** From a cache if one can tell, or else live. */
  async read(ref: ObjectRef): Promise<KubeObject | undefined> {
    return this.get(refKey(ref)) ?? (this.seesAll(ref) ? undefined : this.readLive(ref));
  }

  async readLive(ref: ObjectRef): Promise<KubeObject | undefined> {
    const { client } = this.runtime;
    const served = await client.discovery.resolveAnyVersion(ref);
    return served?.namespaced === (ref.namespace !== undefined) ? client.get(ref) : undefined;
  }

  /** Among the objects of one kind, or of all. */
  find(indexer: Indexer, value: string, kind?: Kind): KubeObject[] {
    const found = this.#listed(kind && groupKindOf(kind)).flatMap(({ cache }) => cache.find(indexer, value));
    return [...new Set(found.map(keyOf))].flatMap((key) => this.get(key) ?? []);
  }

  #watches(groupKind?: string): Watch[] {
    if (groupKind) return [...(this.#byKind.get(groupKind)?.values() ?? [])];
    return [...this.#byKind.values()].flatMap((watches) => [...watches.values()]);
  }

  #listed(groupKind?: string): Watch[] {
    return this.#watches(groupKind).filter(isListed);
  }

  #open({ apiVersion, kind }: Kind, filter: Filter | undefined, forget: () => void): Watch {
    const group = this.runtime.caches.open();
    const cache = group.cache({ apiVersion, kind }, filter);
    let stop: (() => void) | undefined;
    let isOpen = true;
    const deliver = async () => {
      if (!isOpen) return;
      const subscription = cache.changes$.subscribe((change) => this.changes$.next(change));
      stop = () => subscription.unsubscribe();
      await cache.synced();
    };
    const settled = Promise.resolve()
      .then(deliver)
      .catch((error) => {
        watch.failure = error;
      });
    if (this.#isStarting) this.awaitBeforeLifting(settled);
    const close = () => {
      isOpen = false;
      forget();
      stop?.();
      const objects = isListed(watch) ? cache.list() : [];
      group.close();
      for (const object of objects)
        this.changes$.next({ object, previous: object, deleted: true, initial: false });
    };
    const watch: Watch = {
      kind: { apiVersion, kind },
      isWhole: !filter,
      cache,
      users: new Set(),
      settled,
      listed: false,
      close,
    };
    return watch;
  }
}

/** Whether the object came, went, was replaced or began to terminate. */
export const isLifecycleChange = ({ object, previous, deleted }: Change): boolean =>
  deleted ||
  previous?.metadata.uid !== object.metadata.uid ||
  previous.metadata.deletionTimestamp !== object.metadata.deletionTimestamp;
