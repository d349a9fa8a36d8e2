import {
  byOwnerUid,
  type Cache,
  type Client,
  composedFilter,
  type Filter,
  type Watches,
} from '@leafward/core';
import { type Kind, type KubeObject, type ObjectRef, refKey } from '@leafward/model';

type Watching = Pick<Watches, 'synced'>;

/** The watches of one API. They join kinds as its composites come to need them. */
export type ApiWatches = Readonly<{
  watches: Watches;
  composedCaches: Set<Cache>;
  /** By composite. */
  narrowWatches: Map<string, Watches>;
}>;

/** One reconcile's view of the cluster. It will be woken by a change to anything that it looked at. */
export class Lookup<Narrow extends Watching = Watching> {
  narrowWatches?: Narrow;

  constructor(
    private readonly client: Client,
    private readonly api: Readonly<{ watches: Watching; composedCaches: Set<Cache> }>,
    private readonly openWatches: () => Narrow,
    /** A topic is an object's key, a `Kind.group` for every object of that kind, or a UID for what it owns. */
    readonly note: (topic: string) => void,
  ) {}

  cacheOf(kind: Kind, filter?: Filter): Promise<Cache> {
    return this.api.watches.synced(kind, filter);
  }

  /** For a watch that few composites need. It ends with the first pass that no longer asks for it. */
  narrowCacheOf(kind: Kind, filter: Filter): Promise<Cache> {
    this.narrowWatches ??= this.openWatches();
    return this.narrowWatches.synced(kind, filter);
  }

  async composedCacheOf(kind: Kind): Promise<Cache> {
    const cache = await this.cacheOf(kind, composedFilter(kind));
    this.api.composedCaches.add(cache);
    return cache;
  }

  cached(cache: Cache, ref: ObjectRef): KubeObject | undefined {
    this.note(refKey(ref));
    return cache.get(ref.name, ref.namespace);
  }

  /** Undefined means gone for certain. If that cannot be known, it rejects. */
  async composed(listed: ObjectRef): Promise<KubeObject | undefined> {
    const served = await this.client.discovery.resolveAnyVersion(listed);
    if (!served) return undefined;
    const ref = {
      ...listed,
      apiVersion: served.apiVersion,
      namespace: served.namespaced ? listed.namespace : undefined,
    };
    if (served.namespaced && !ref.namespace) return undefined;
    const cache = await this.composedCacheOf(ref);
    const object = this.cached(cache, ref);
    return object || cache.sawDeleted(ref.name, ref.namespace) ? object : this.client.get(ref);
  }

  /** What points at this owner, among the kinds that its API is known to compose. */
  ownedBy(owner: KubeObject): KubeObject[] {
    this.note(owner.metadata.uid);
    return [...this.api.composedCaches].flatMap((cache) => cache.find(byOwnerUid, owner.metadata.uid));
  }
}
