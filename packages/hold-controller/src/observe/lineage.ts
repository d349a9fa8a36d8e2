import type { Indexer, ServedApi, ServedApis } from '@leafward/core';
import {
  ANNOTATION,
  ancestorsOf,
  annotationOf,
  controllerOf,
  digString,
  groupKindOf,
  isDeleting,
  isOwned,
  type Kind,
  type KubeObject,
  NAMESPACE,
  type ObjectRef,
  refKey,
} from '@leafward/model';
import type { Observer } from './observer.ts';

const byDefinedKind: Indexer = (xrd) =>
  ['names', 'claimNames'].map(
    (names) => `${digString(xrd, 'spec', names, 'kind')}.${digString(xrd, 'spec', 'group')}`,
  );

export const namespaceRef = (name: string): ObjectRef => ({ ...NAMESPACE, name });

/** The model's lineage over the observer's caches, and whose kinds are whose. */
export class Lineage {
  readonly #managed: ReadonlySet<string>;

  constructor(
    private readonly observer: Observer,
    private readonly apis: ServedApis,
    managedKinds: readonly Kind[],
  ) {
    this.#managed = new Set(managedKinds.map(groupKindOf));
    observer.changes$.subscribe(({ object, deleted }) => deleted && observer.release(object.metadata.uid));
  }

  apiOf(kind: Kind): ServedApi | undefined {
    return this.apis.find(groupKindOf(kind));
  }

  /** Whether this process runs the kind's controller. */
  isRunHere(kind: Kind): boolean {
    return this.#managed.has(groupKindOf(kind)) || this.apiOf(kind) !== undefined;
  }

  /** Whether any process of Leafward does. */
  isLeafwards(kind: Kind): boolean {
    return this.isRunHere(kind) || this.#xrdOf(groupKindOf(kind)) !== undefined;
  }

  /** An XRD of this process defines the `Kind.group`, but its API is not running, so nothing reads its objects. */
  isAwaitingApi(groupKind: string): boolean {
    const xrd = this.apis.find(groupKind) ? undefined : this.#xrdOf(groupKind);
    return !!xrd && this.apis.isInShard(xrd) && !isDeleting(xrd) && !annotationOf(xrd, ANNOTATION.standby);
  }

  /** The controller of an object that Leafward owns, if it is in a cache. Its UID may be a namesake's. */
  ownerOf(object: KubeObject): KubeObject | undefined {
    const owner = isOwned(object) ? controllerOf(object) : undefined;
    return owner && this.#find({ ...owner, namespace: object.metadata.namespace });
  }

  /** The object, then its composite, and so on up to the claim. */
  chainOf(object: KubeObject): KubeObject[] {
    return [object, ...ancestorsOf(object, (ref) => this.#find(ref))];
  }

  isInTerminatingNamespace({ metadata }: KubeObject): boolean {
    const namespace = metadata.namespace && this.observer.get(refKey(namespaceRef(metadata.namespace)));
    return !!namespace && isDeleting(namespace);
  }

  /** Deleted, or beneath or inside something that is. */
  isLeaving(object: KubeObject): boolean {
    return this.chainOf(object).some((link) => isDeleting(link) || this.isInTerminatingNamespace(link));
  }

  #xrdOf(groupKind: string): KubeObject | undefined {
    const defines = (xrdKind: Kind) => this.observer.find(byDefinedKind, groupKind, xrdKind);
    return this.apis.serving.xrdKinds.flatMap(defines)[0];
  }

  /** A tree can reach up into another shard's kinds. They are watched for as long as their XRD exists. */
  #find(ref: ObjectRef): KubeObject | undefined {
    const xrd = this.isRunHere(ref) ? undefined : this.#xrdOf(groupKindOf(ref));
    if (xrd) void this.observer.watch(xrd.metadata.uid, ref);
    return this.observer.resolve(ref);
  }
}
