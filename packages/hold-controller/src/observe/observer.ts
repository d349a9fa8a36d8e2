import {
  type Cache,
  type Change,
  type Filter,
  type Indexer,
  labelled,
  named,
  type Priority,
  type Runtime,
  SetMap,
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

type Watch = {
  readonly kind: Kind;
  readonly isWhole: boolean;
  readonly cache: Cache;
  readonly users: Set<unknown>;
  /** Resolves when the first list has been delivered, or has failed. */
  readonly settled: Promise<void>;
  listed: boolean;
  /** Its objects are being passed on to `changes$`. */
  isDelivering: boolean;
  failure?: unknown;
  close(): void;
};

/** How long something that no watch can announce is left before it is looked at again. */
export const LOOK_AGAIN_MS = 5_000;

/** Each takes a connection to the API server. */
const MAX_LOOKOUTS = 200;

export const HELD = labelled(LABEL.held);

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
  /** By key, the watches for single objects that do not exist yet. */
  readonly #lookouts = new Map<string, Watch>();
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
    return this.#join(user, kind, filter).settled;
  }

  /** Announces the object when it comes to exist. False if too many are being looked for already. */
  lookFor(ref: ObjectRef): boolean {
    const key = refKey(ref);
    if (!this.#lookouts.has(key) && this.#lookouts.size >= MAX_LOOKOUTS) return false;
    this.#lookouts.set(key, this.#join(`lookout ${key}`, ref, named(ref.name, ref.namespace)));
    return true;
  }

  stopLookingFor(key: string): void {
    if (this.#lookouts.delete(key)) this.release(`lookout ${key}`);
  }

  #join(user: unknown, kind: Kind, filter?: Filter): Watch {
    const id = `${kind.apiVersion} ${JSON.stringify(filter?.selector)}`;
    const watches = this.#byKind.get(groupKindOf(kind)) ?? new Map<string, Watch>();
    const watch = watches.get(id) ?? this.#open(kind, filter, () => watches.delete(id));
    this.#byKind.set(groupKindOf(kind), watches.set(id, watch));
    watch.users.add(user);
    this.#byUser.add(user, watch);
    return watch;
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

  /** Resolves when the watches of the start, and those that they led to, have been listed or have failed. */
  async settled(): Promise<void> {
    while (this.#unsettled.size > 0) await Promise.all(this.#unsettled);
    this.#isStarting = false;
  }

  /** Whether this `Kind.group`, or any kind, may have objects that were never seen. */
  isUnread(groupKind?: string): boolean {
    return this.#unread(groupKind).length > 0;
  }

  /** Why one of these kinds, or with none given of all kinds, cannot be listed. */
  listFailure(groupKinds: readonly string[]): unknown {
    const unread = groupKinds.length > 0 ? groupKinds.flatMap((kind) => this.#unread(kind)) : this.#unread();
    return unread.find(({ failure }) => failure)?.failure;
  }

  #unread(groupKind?: string): Watch[] {
    const mayExist = ({ failure }: Watch) => !(failure instanceof UnknownKindError);
    const unread = this.#watches(groupKind).filter(
      (watch) => !(watch.isDelivering && isListed(watch)) && mayExist(watch),
    );
    return unread.filter((watch) => ![...this.#lookouts.values()].includes(watch));
  }

  isFailing(kind: Kind): boolean {
    return this.#watches(groupKindOf(kind)).some(({ cache }) => !cache.isSynced);
  }

  get(key: string): KubeObject | undefined {
    const { groupKind, namespace, name } = parseKey(key);
    const object = this.#newest(groupKind, name, namespace);
    // A name from a user's file may contain the key's separator.
    return object && keyOf(object) === key ? object : undefined;
  }

  #newest(groupKind: string, name: string, namespace?: string): KubeObject | undefined {
    let newest: KubeObject | undefined;
    for (const watch of this.#byKind.get(groupKind)?.values() ?? []) {
      const object = isListed(watch) ? watch.cache.get(name, namespace) : undefined;
      if (object && (!newest || isNewer(object, newest))) newest = object;
    }
    return newest?.metadata.name === name ? newest : undefined;
  }

  /** For a reference that may carry its holder's namespace although its kind has none. */
  resolve(ref: ObjectRef): KubeObject | undefined {
    const groupKind = groupKindOf(ref);
    return this.#newest(groupKind, ref.name, ref.namespace) ?? this.#newest(groupKind, ref.name);
  }

  /** The cache of the whole kind, once there is one that can answer. */
  allOf(kind: Kind): Cache | undefined {
    return this.#listed(groupKindOf(kind)).find(({ isWhole }) => isWhole)?.cache;
  }

  /** From a cache if one can tell, or else live. */
  async read(ref: ObjectRef): Promise<KubeObject | undefined> {
    return this.get(refKey(ref)) ?? (this.allOf(ref) ? undefined : this.readLive(ref));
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
      watch.isDelivering = true;
      await cache.synced();
    };
    const settled = Promise.resolve()
      .then(deliver)
      .catch((error) => {
        watch.failure = error;
      });
    if (this.#isStarting) this.#unsettled.add(settled);
    void settled.then(() => this.#unsettled.delete(settled));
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
      isDelivering: false,
      close,
    };
    return watch;
  }
}

/** Whether the object came, went or began to terminate. */
export const isLifecycleChange = ({ object, previous, deleted }: Change): boolean =>
  deleted || !previous || previous.metadata.deletionTimestamp !== object.metadata.deletionTimestamp;

/** What was there at the start goes behind what has just changed. */
export const initialLast = ({ initial }: Change): Priority => (initial ? 'background' : 'urgent');
