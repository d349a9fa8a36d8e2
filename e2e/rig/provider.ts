import { type Cache, type Client, createLogger, Runtime, type Turn } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  available,
  CONNECTION_SECRET_TYPE,
  type ConditionUpdate,
  connectionSecretOf,
  controllerRefTo,
  digRecord,
  digString,
  FINALIZER,
  finalizersOf,
  groupKindOf,
  groupOf,
  hasFinalizer,
  isDeleting,
  type JsonObject,
  type Kind,
  type KubeObject,
  keyOf,
  type Manifest,
  notReady,
  parseKey,
  SECRET,
  sameJson,
  synced,
  syncFailed,
  timestamp,
  withConditions,
} from '@leafward/model';
import { resolveSelectors, Unresolved } from './selectors.ts';

export type Behaviour = Readonly<{
  /** `stuck` never ends and reports nothing wrong, `failing` reports an error, a number is milliseconds. */
  delete?: 'normal' | 'stuck' | 'failing' | number;
  /** False keeps it from turning Ready. */
  ready?: boolean;
  atProvider?: JsonObject;
  /** What its connection Secret holds. */
  secret?: Record<string, string>;
}>;

/** Something in the pretended cloud. `resource` is its composition resource name, else the object's name. */
export type External = Readonly<{ id: string; kind: string; resource: string; uid: string }>;

const RETRY_MS = 500;
const resourceOf = (object: Manifest) =>
  annotationOf(object, ANNOTATION.resourceName) ?? object.metadata.name;

/** Acts as a Crossplane provider does, an older one that pays no heed to other finalizers. */
export class Provider {
  /** What exists outside, by ID. */
  readonly external = new Map<string, External>();
  /** The `resource` of each thing that was destroyed, in order. */
  readonly destroyed: string[] = [];
  readonly #behaviours = new Map<string, Behaviour>();
  readonly #deleteBegan = new Map<string, number>();
  readonly #kinds = new Map<string, { kind: Kind; cache: Cache }>();
  readonly #runtime;
  readonly #watches;
  readonly #queue;

  constructor(
    private readonly client: Client,
    readonly apiVersion: string,
    private readonly defaults: (object: KubeObject) => Behaviour = () => ({}),
    private readonly resolve = resolveSelectors,
  ) {
    this.#runtime = new Runtime(client, createLogger({ level: 'error', format: 'text' }));
    this.#queue = this.#runtime.controller('stand-in', { reconcile: (key, turn) => this.#run(key, turn) });
    this.#watches = this.#runtime.watches();
    this.#watches.changes$.subscribe(({ object }) => this.#queue.add(keyOf(object)));
  }

  /** A managed resource, as a Composition's `base` or, given a name, to apply. */
  thing(spec: JsonObject = {}, metadata: JsonObject = {}, kind = 'Thing'): JsonObject {
    return { apiVersion: this.apiVersion, kind, metadata, spec: { forProvider: {}, ...spec } };
  }

  /** A ProviderConfig. With `secretRef`, it is of use only while that Secret exists. */
  config(name: string, secretRef?: Readonly<{ name: string; namespace: string }>): JsonObject {
    const credentials = secretRef ? { source: 'Secret', secretRef: { key: 'password', ...secretRef } } : {};
    return { apiVersion: this.apiVersion, kind: 'ProviderConfig', metadata: { name }, spec: { credentials } };
  }

  /** From now on, for objects with this name or composition resource name, or for `*`. */
  behave(name: string, behaviour: Behaviour): void {
    this.#behaviours.set(name, { ...this.#behaviours.get(name), ...behaviour });
    for (const object of this.#objects()) this.#queue.add(keyOf(object));
  }

  async serve({ apiVersion, kind }: Kind): Promise<void> {
    const type = { apiVersion, kind };
    const cache = this.#watches.cache(type);
    this.#kinds.set(groupKindOf(type), { kind: type, cache });
    await cache.synced();
  }

  stop(): Promise<void> {
    return this.#runtime.stop();
  }

  #objects(): KubeObject[] {
    return [...this.#kinds.values()].flatMap(({ cache }) => (cache.isSynced ? cache.list() : []));
  }

  async #run(key: string, turn: Turn): Promise<void> {
    const { groupKind, name, namespace } = parseKey(key);
    const object = (await this.#kinds.get(groupKind)?.cache.synced())?.get(name, namespace);
    if (!object || object.kind.endsWith('ProviderConfig')) return;
    const overrides = ['*', resourceOf(object), name].map((match) => this.#behaviours.get(match));
    const behaviour: Behaviour = Object.assign({}, this.defaults(object), ...overrides);
    try {
      await (isDeleting(object) ? this.#delete(object, behaviour, turn) : this.#sync(object, behaviour));
    } catch (error) {
      if (!(error instanceof Unresolved)) throw error;
      const ready = notReady(isDeleting(object) ? 'Deleting' : 'Creating');
      await this.#report(object, [ready, syncFailed(error.message)]);
      turn.requeueAfter(RETRY_MS);
    }
  }

  async #sync(object: KubeObject, { ready = true, atProvider, secret }: Behaviour): Promise<void> {
    const { uid } = object.metadata;
    const others = this.#objects().filter(({ metadata }) => metadata.uid !== uid);
    const kinds = [...this.#kinds.values()].map(({ kind }) => kind.kind);
    const given = digRecord(object, 'spec', 'forProvider');
    const forProvider = this.resolve(given, object, others, kinds);
    await this.#connect(object);
    const known = annotationOf(object, ANNOTATION.externalName);
    const id = known ?? `${object.kind.toLowerCase()}-${uid.slice(0, 8)}`;
    if (!known || !hasFinalizer(object, FINALIZER.managed) || !sameJson(given, forProvider)) {
      const finalizers = [...new Set([...finalizersOf(object), FINALIZER.managed])];
      const metadata = { finalizers, annotations: { [ANNOTATION.externalName]: id } };
      await this.client.mergePatch(object, { metadata, spec: { forProvider } });
      return;
    }
    this.external.set(id, { id, kind: object.kind, resource: resourceOf(object), uid });
    const target = connectionSecretOf(object);
    if (target) {
      const { name, namespace } = target;
      const metadata = { name, namespace, ownerReferences: [controllerRefTo(object)] };
      const stringData = secret ?? { endpoint: `${id}.example.org`, password: `secret-${uid}` };
      const manifest = { ...SECRET, metadata, type: CONNECTION_SECRET_TYPE, stringData };
      await this.client.apply(manifest, 'stand-in', 'anything');
    }
    await this.#report(object, [ready ? available() : notReady('Creating'), synced()], { id, ...atProvider });
  }

  async #delete(object: KubeObject, { delete: manner }: Behaviour, turn: Turn): Promise<void> {
    if (!hasFinalizer(object, FINALIZER.managed)) return;
    if (digString(object, 'spec', 'deletionPolicy') !== 'Orphan') {
      await this.#connect(object);
      if (manner === 'failing') throw new Unresolved('delete failed: the cloud refused');
      const began = this.#deleteBegan.get(object.metadata.uid) ?? Date.now();
      this.#deleteBegan.set(object.metadata.uid, began);
      const remainingMs = typeof manner === 'number' ? began + manner - Date.now() : 0;
      if (remainingMs > 0) turn.requeueAfter(remainingMs);
      if (remainingMs > 0 || manner === 'stuck')
        return this.#report(object, [notReady('Deleting'), synced()]);
      const id = annotationOf(object, ANNOTATION.externalName) ?? '';
      if (this.external.delete(id)) this.destroyed.push(resourceOf(object));
    }
    const finalizers = finalizersOf(object).filter((finalizer) => finalizer !== FINALIZER.managed);
    await this.client.mergePatch(object, { metadata: { finalizers } });
  }

  /** Nothing can be done without the ProviderConfig that the object names, and its credentials. */
  async #connect(object: KubeObject): Promise<void> {
    const name = digString(object, 'spec', 'providerConfigRef', 'name');
    const type = [...this.#kinds.values()].find(
      ({ kind }) => kind.kind === 'ProviderConfig' && `.${groupOf(object)}`.endsWith(`.${groupOf(kind)}`),
    );
    if (!name || !type) return;
    const config = await this.client.get({ ...type.kind, name, namespace: object.metadata.namespace });
    if (!config) throw new Unresolved(`cannot get ProviderConfig ${name}`);
    const secret = digRecord(config, 'spec', 'credentials', 'secretRef');
    const ref = { ...SECRET, name: String(secret?.name), namespace: digString(secret, 'namespace') };
    if (secret && !(await this.client.get(ref))) throw new Unresolved(`cannot get credentials ${ref.name}`);
  }

  async #report(object: KubeObject, updates: ConditionUpdate[], atProvider?: JsonObject): Promise<void> {
    await this.#runtime.writer.status(object, {
      atProvider: atProvider ?? digRecord(object, 'status', 'atProvider'),
      conditions: withConditions(object, updates, timestamp()),
    });
  }
}
