import {
  describeRef,
  digArray,
  digString,
  isDeleting,
  isRecord,
  type JsonObject,
  type Kind,
  type KubeObject,
  type Manifest,
  type ObjectRef,
  type Propagation,
  refOf,
  UserError,
} from '@leafward/model';
import type { Operation } from 'fast-json-patch';
import { Subject } from 'rxjs';
import { type ClusterOptions, loadEndpoint } from '../kubeconfig/endpoint.ts';
import { apiPath, Discovery, pathSegment } from './discovery.ts';
import { hasCode, StaleError } from './errors.ts';
import { noteFieldOwners } from './field-owners.ts';
import { type Request, Transport } from './transport.ts';

export type Selector = Readonly<{
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  /** Leaves out all of each object but its metadata. Not for a cache, which others expect to hold whole objects. */
  metadataOnly?: boolean;
}>;
export type Listing = Readonly<{ objects: KubeObject[]; resourceVersion: string }>;
export type Written = Readonly<{ object: KubeObject; gone: boolean }>;

const PATCH_TYPES = {
  apply: 'application/apply-patch+yaml',
  merge: 'application/merge-patch+json',
  strategic: 'application/strategic-merge-patch+json',
} as const;

export type DryRun = Readonly<{
  type: 'create' | keyof typeof PATCH_TYPES;
  body: JsonObject;
  fieldManager?: string;
  /** Refuses an unknown field, as kubectl asks for. */
  isStrict?: boolean;
}>;

const PAGE_SIZE = '500';

export const acceptAs = (kind: string): string => `application/json;as=${kind};g=meta.k8s.io;v=v1`;

/** Types what the API server sent, and drops `managedFields`, which is often half of an object. */
export function received(reply: unknown, { apiVersion, kind }: Kind): KubeObject {
  if (!isRecord(reply) || !isRecord(reply.metadata))
    throw new Error(`the API server sent a malformed ${kind}`);
  const { managedFields, ...metadata } = reply.metadata;
  // Items in lists of built-in kinds carry no type.
  return noteFieldOwners({ ...reply, apiVersion, kind, metadata } as KubeObject, managedFields);
}

/**
 * Reads and writes objects of any kind. A write to an existing object takes the object as it was read, and
 * fails with `StaleError` if that has since changed or gone, so it never lands on a namesake.
 */
export class Client {
  /** The outcome of every write, so that caches can show it before the watch does. */
  readonly written$ = new Subject<Written>();
  /** The objects that this client has made, each just before it shows as written. */
  readonly created$ = new Subject<KubeObject>();

  constructor(
    readonly transport: Transport,
    readonly discovery = new Discovery(transport),
  ) {}

  static connect(options: ClusterOptions): Client {
    return new Client(new Transport(loadEndpoint(options)));
  }

  close(): Promise<void> {
    return this.transport.close();
  }

  /** A live read. Undefined means gone: a version that is no longer served is read at one that is. */
  get(ref: ObjectRef): Promise<KubeObject | undefined> {
    return this.#requestAtServedVersion(ref, async (path, served) =>
      received(await this.transport.json({ method: 'GET', path }), served),
    );
  }

  /** `onObject` is given each object as it arrives, with the `managedFields` that it does not keep. */
  async list(
    kind: Kind,
    selector: Selector = {},
    signal?: AbortSignal,
    onObject?: (object: KubeObject, managedFields: readonly unknown[]) => void,
  ): Promise<Listing> {
    const { namespace, metadataOnly, ...filters } = selector;
    const accept = metadataOnly ? acceptAs('PartialObjectMetadataList') : undefined;
    const path = await this.collectionPath(kind, namespace);
    const objects: KubeObject[] = [];
    for (let next: string | undefined; ; ) {
      const query = { ...filters, limit: PAGE_SIZE, continue: next };
      const page = await this.transport.json({ method: 'GET', path, query, accept, signal });
      for (const item of digArray(page, 'items')) {
        const object = received(item, kind);
        onObject?.(object, digArray(item, 'metadata', 'managedFields'));
        objects.push(object);
      }
      next = digString(page, 'metadata', 'continue');
      if (!next) return { objects, resourceVersion: digString(page, 'metadata', 'resourceVersion') ?? '' };
    }
  }

  /** The version that a list would be of now. */
  async newestVersion(kind: Kind, namespace?: string): Promise<string | undefined> {
    const path = await this.collectionPath(kind, namespace);
    const accept = acceptAs('PartialObjectMetadataList');
    const page = await this.transport.json({ method: 'GET', path, query: { limit: '1' }, accept });
    return digString(page, 'metadata', 'resourceVersion');
  }

  /** Fails with `StaleError` if the name is taken. */
  async create(manifest: Manifest): Promise<KubeObject> {
    const path = await this.collectionPath(manifest, manifest.metadata.namespace);
    return this.#write(manifest, { method: 'POST', path, body: manifest }, [409], true);
  }

  /**
   * Server-side apply, with force. `onto` is the object as it was read, or `nothing` to only create, or
   * `anything` for Leafward's own manifests.
   */
  async apply(manifest: Manifest, fieldManager: string, onto: KubeObject | 'nothing' | 'anything') {
    // An apply that creates ignores `resourceVersion` and refuses `uid`. No stored object has version 1.
    const guard =
      typeof onto === 'object'
        ? { uid: onto.metadata.uid, resourceVersion: onto.metadata.resourceVersion }
        : { resourceVersion: onto === 'nothing' ? '1' : undefined };
    const request: Request = {
      method: 'PATCH',
      path: await this.pathOf(refOf(manifest)),
      query: { fieldManager, force: 'true' },
      contentType: PATCH_TYPES.apply,
      body: { ...manifest, metadata: { ...manifest.metadata, ...guard } },
    };
    return this.#write(manifest, request, [409], onto === 'nothing');
  }

  /** RFC 7386: null removes a field, and a list is replaced whole. */
  mergePatch(object: KubeObject, patch: JsonObject): Promise<KubeObject> {
    const { resourceVersion } = object.metadata;
    const metadata = { ...(isRecord(patch.metadata) ? patch.metadata : {}), resourceVersion };
    return this.#patch(object, '', PATCH_TYPES.merge, { ...patch, metadata });
  }

  /** RFC 6902, guarded by the UID alone. The operations bring their own `test` for what they rely on. */
  jsonPatch(
    object: KubeObject,
    operations: readonly Operation[],
    subresource?: 'status',
  ): Promise<KubeObject> {
    const body = [{ op: 'test', path: '/metadata/uid', value: object.metadata.uid }, ...operations];
    return this.#patch(object, subresource ? `/${subresource}` : '', 'application/json-patch+json', body);
  }

  /**
   * Resolves to the object if it lingers. Never deletes twice, since a second request would rewrite the
   * collector's finalizers.
   */
  async delete(
    object: KubeObject,
    propagationPolicy: Propagation = 'Background',
  ): Promise<KubeObject | undefined> {
    if (isDeleting(object)) return object;
    const { uid, resourceVersion } = object.metadata;
    const body = { propagationPolicy, preconditions: { uid, resourceVersion } };
    const lingering = await this.#requestAtServedVersion(refOf(object), async (path, served) => {
      const reply = await this.transport.json({ method: 'DELETE', path, body });
      return digString(reply, 'metadata', 'deletionTimestamp') ? received(reply, served) : undefined;
    }).catch((error) => {
      // An admission webhook may answer 409 too. The API server's own conflicts all begin alike.
      throw hasCode(error, 409) && error.message.startsWith('Operation cannot be fulfilled')
        ? new StaleError(error.message, { cause: error })
        : error;
    });
    if (lingering) return this.#publish(lingering);
    this.written$.next({ object, gone: true });
    return undefined;
  }

  /** What the API server would store after this write, which it validates and admits, and then drops. */
  async dryRun(ref: ObjectRef, write: DryRun): Promise<KubeObject> {
    const { type, body, fieldManager, isStrict } = write;
    const query = {
      dryRun: 'All',
      fieldManager,
      force: type === 'apply' ? 'true' : undefined,
      fieldValidation: isStrict ? 'Strict' : 'Ignore',
    };
    const request: Request =
      type === 'create'
        ? { method: 'POST', path: await this.collectionPath(ref, ref.namespace), query, body }
        : { method: 'PATCH', path: await this.pathOf(ref), contentType: PATCH_TYPES[type], query, body };
    return received(await this.transport.json(request), ref);
  }

  async collectionPath(kind: Kind, namespace?: string): Promise<string> {
    const { name: plural, namespaced } = await this.discovery.resolve(kind);
    const scope = namespaced && namespace ? `/namespaces/${pathSegment(namespace)}` : '';
    return `${apiPath(kind.apiVersion)}${scope}/${plural}`;
  }

  async pathOf(ref: ObjectRef): Promise<string> {
    if (!ref.name) throw new UserError(`${ref.kind}: metadata.name is required`);
    if (!ref.namespace && (await this.discovery.resolve(ref)).namespaced) {
      throw new UserError(`${describeRef(ref)}: metadata.namespace is required for this kind`);
    }
    return `${await this.collectionPath(ref, ref.namespace)}/${pathSegment(ref.name)}`;
  }

  /** Resolves to undefined only if the object is gone for certain. */
  async #requestAtServedVersion<Reply>(
    ref: ObjectRef,
    request: (path: string, served: Kind) => Promise<Reply>,
  ): Promise<Reply | undefined> {
    const served = await this.discovery.resolveAnyVersion(ref);
    if (!served) return undefined;
    try {
      return await request(await this.pathOf({ ...ref, apiVersion: served.apiVersion }), served);
    } catch (error) {
      if (!hasCode(error, 404)) throw error;
      if (error.message.includes(`"${ref.name}"`)) return undefined;
      // It is the path that was not found, which says nothing about the object yet.
      this.discovery.forget(served);
      const now = await this.discovery.resolveAnyVersion(ref);
      if (now?.apiVersion === served.apiVersion) throw error;
      return now && this.#requestAtServedVersion({ ...ref, apiVersion: now.apiVersion }, request);
    }
  }

  async #patch(object: KubeObject, suffix: string, contentType: string, body: unknown): Promise<KubeObject> {
    const path = `${await this.pathOf(refOf(object))}${suffix}`;
    return this.#write(object, { method: 'PATCH', path, contentType, body }, [404, 409]);
  }

  async #write(
    kind: Kind,
    request: Request,
    staleCodes: readonly number[],
    creates = false,
  ): Promise<KubeObject> {
    // By default the API server parses each body a second time, for warnings that nobody here reads.
    const query = { ...request.query, fieldValidation: 'Ignore' };
    try {
      const object = received(await this.transport.json({ ...request, query }), kind);
      if (creates) this.created$.next(object);
      return this.#publish(object);
    } catch (error) {
      throw hasCode(error, ...staleCodes) ? new StaleError(error.message, { cause: error }) : error;
    }
  }

  #publish(object: KubeObject): KubeObject {
    // The write that takes the last finalizer off a deleting object also removes the object.
    const { deletionGracePeriodSeconds, finalizers } = object.metadata;
    const gone = deletionGracePeriodSeconds === 0 && !finalizers?.length && object.kind !== 'Namespace';
    this.written$.next({ object, gone });
    return object;
  }
}
