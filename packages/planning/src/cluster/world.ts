import { Cache, Client, type Filter } from '@leafward/core';
import { asStored } from '@leafward/functions';
import type { Cluster } from '@leafward/inspect/resolve';
import {
  groupKindOf,
  type Kind,
  type KubeObject,
  keyOf,
  type Manifest,
  type ObjectRef,
  once,
  parseKey,
  refKey,
  sameJson,
  sha256,
} from '@leafward/model';
import { PlannedKinds } from './kinds.ts';
import type { Gap, Listings } from './listings.ts';

type Slice = Readonly<{ cache: Cache; apiVersion: string; filter?: Filter }>;

/** Later than any version that etcd gives out. */
const FIRST_VERSION = 10n ** 19n;

/** Reads of single objects, which bypass the caches, must see the plan's writes too. */
class WorldClient extends Client {
  constructor(
    private readonly world: World,
    private readonly cluster: Cluster,
  ) {
    super(cluster.client.transport, world.kinds);
  }

  override async get(ref: ObjectRef): Promise<KubeObject | undefined> {
    const key = refKey(ref);
    if (this.world.isTouched(key) || this.world.at(key)) return this.world.at(key);
    return this.cluster.catalog.find(ref) && this.cluster.client.get(ref);
  }
}

/** A copy of the cluster that takes writes. It fills the controllers' caches in place of their watches. */
export class World {
  readonly kinds: PlannedKinds;
  readonly client: Client;
  /** By key: as the API server has it, and as it would read under the planned schemas. */
  readonly #read = new Map<string, Readonly<{ stored: KubeObject; served: KubeObject }>>();
  /** By key. Undefined stands for a deletion. */
  readonly #written = new Map<string, KubeObject | undefined>();
  readonly #slices = new Map<string, Map<string, Slice>>();
  readonly #gaps = new Map<string, Gap>();
  #version = FIRST_VERSION;

  /** Worlds with different `seed`s give a new object different UIDs. */
  constructor(
    cluster: Cluster,
    private readonly listings: Listings,
    private readonly seed: number,
  ) {
    this.kinds = new PlannedKinds(cluster);
    this.client = new WorldClient(this, cluster);
  }

  cache(kind: Kind, filter?: Filter): Cache {
    const slices = once(this.#slices, groupKindOf(kind), () => new Map<string, Slice>());
    const id = `${kind.apiVersion} ${filter ? JSON.stringify(filter.selector) : ''}`;
    return once(slices, id, () => {
      const slice = { cache: new Cache(filter?.matches), apiVersion: kind.apiVersion, filter };
      this.#fill(slice, kind).catch((error) => slice.cache.onEvent({ type: 'LIST_FAILED', error }));
      return slice;
    }).cache;
  }

  synced(kind: Kind, filter?: Filter): Promise<Cache> {
    return this.cache(kind, filter).synced();
  }

  /** Among what has been read or written so far. */
  at(key: string): KubeObject | undefined {
    return this.#written.has(key) ? this.#written.get(key) : this.#read.get(key)?.served;
  }

  /** The object as the cluster has it now, unless it exists only in the plan. */
  storedOf(object: KubeObject | undefined): KubeObject | undefined {
    const stored = object && this.#read.get(keyOf(object))?.stored;
    return stored?.metadata.uid === object?.metadata.uid ? stored : undefined;
  }

  isTouched(key: string): boolean {
    return this.#written.has(key);
  }

  /** Why nothing is known about a key, or about some of a `Kind.group`. */
  gapAt(topic: string): Gap | undefined {
    if (this.#gaps.size === 0) return undefined;
    const { groupKind, namespace = '' } = parseKey(topic);
    const gap = this.#gaps.get(groupKind);
    return gap?.except.includes(namespace) || this.at(topic) ? undefined : gap;
  }

  /** With the defaults of its planned schema, and without the fields which that lacks. */
  asServed<Object extends Manifest>(object: Object): Object {
    const schema = this.kinds.plannedSchemaOf(object);
    return schema ? (asStored(object, schema).stored as Object) : object;
  }

  /** Stores the object as the API server would, with a UID, a version and a generation. */
  put(manifest: Manifest): KubeObject {
    const key = keyOf(manifest);
    const old = this.at(key);
    const isEdited = old && !sameJson(old.spec, manifest.spec);
    const metadata = {
      ...manifest.metadata,
      uid: old?.metadata.uid ?? this.#uidFor(key),
      resourceVersion: String(++this.#version),
      generation: (old?.metadata.generation ?? 1) + Number(!!isEdited),
    };
    const object = { ...manifest, metadata };
    this.#written.set(key, object);
    for (const slice of this.#slicesOf(object)) {
      const type = (slice.filter?.matches(object) ?? true) ? 'MODIFIED' : 'DELETED';
      slice.cache.onEvent({ type, object: atVersion(object, slice) });
    }
    return object;
  }

  remove(key: string): void {
    const object = this.at(key);
    this.#written.set(key, undefined);
    if (object) for (const { cache } of this.#slicesOf(object)) cache.onEvent({ type: 'DELETED', object });
  }

  #slicesOf(kind: Kind): Slice[] {
    return [...(this.#slices.get(groupKindOf(kind))?.values() ?? [])].filter(({ cache }) => cache.isSynced);
  }

  #uidFor(key: string): string {
    const digits = sha256(`${this.seed} ${key} ${this.#written.has(key)}`);
    return digits.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
  }

  async #fill(slice: Slice, kind: Kind): Promise<void> {
    const { objects: listed, gap } = await this.listings.read(kind, slice.filter);
    if (gap) this.#gaps.set(groupKindOf(kind), gap);
    const objects = listed.flatMap((stored) => {
      const key = keyOf(stored);
      const served = this.asServed(atVersion(stored, slice));
      once(this.#read, key, () => ({ stored, served }));
      return this.#written.has(key) ? [] : [served];
    });
    const prefix = `${groupKindOf(kind)}/`;
    for (const [key, object] of this.#written) {
      if (object && key.startsWith(prefix) && (slice.filter?.matches(object) ?? true))
        objects.push(atVersion(object, slice));
    }
    slice.cache.onEvent({ type: 'LISTED', apiVersion: kind.apiVersion, objects, resourceVersion: '0' });
  }
}

const atVersion = (object: KubeObject, { apiVersion }: Slice): KubeObject =>
  object.apiVersion === apiVersion ? object : { ...object, apiVersion };
