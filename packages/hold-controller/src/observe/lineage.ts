import type { Indexer, ServedApi, ServedApis } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  claimRefOf,
  compositeRefOf,
  controllerOf,
  digString,
  groupKindOf,
  inventoryOf,
  isDeleting,
  isOwned,
  type Kind,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  NAMESPACE,
  type ObjectRef,
  refKey,
} from '@leafward/model';
import type { Observer } from './observer.ts';

const byDefinedKind: Indexer = (xrd) =>
  ['names', 'claimNames'].map(
    (names) => `${digString(xrd, 'spec', names, 'kind')}.${digString(xrd, 'spec', 'group')}`,
  );

const inventories = new WeakMap<KubeObject, ReadonlySet<string>>();

function lists(composite: KubeObject, object: KubeObject): boolean {
  const keys = inventories.get(composite) ?? new Set(inventoryOf(composite).map(refKey));
  inventories.set(composite, keys);
  return keys.has(keyOf(object));
}

export const namespaceRef = (name: string): ObjectRef => ({ ...NAMESPACE, name });

/** Who stands above an object, and whose kinds are whose. */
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
    return this.isRunHere(kind) || this.#xrdOf(kind) !== undefined;
  }

  /** The controller of an object that Leafward owns, if it is in a cache. Its UID may be a namesake's. */
  ownerOf(object: KubeObject): KubeObject | undefined {
    const owner = isOwned(object) ? controllerOf(object) : undefined;
    if (!owner) return undefined;
    this.#follow(owner);
    const { namespace } = object.metadata;
    return this.observer.get(refKey({ ...owner, namespace })) ?? this.observer.get(refKey(owner));
  }

  #compositeOf(object: KubeObject): KubeObject | undefined {
    const owner = this.ownerOf(object);
    return owner && lists(owner, object) ? owner : undefined;
  }

  #claimOf(composite: KubeObject): KubeObject | undefined {
    const ref = claimRefOf(composite);
    if (!ref || labelOf(composite, LABEL.released) || !this.isLeafwards(composite)) return undefined;
    this.#follow(ref);
    const claim = this.observer.get(refKey(ref));
    const named = claim && compositeRefOf(claim);
    if (!claim || !named || refKey(named) !== keyOf(composite)) return undefined;
    const isBound = annotationOf(claim, ANNOTATION.binding) === annotationOf(composite, ANNOTATION.binding);
    return isBound ? claim : undefined;
  }

  /**
   * The object, then its composite, and so on up to the claim. Both sides of each link name each other, so that
   * a claim's author reaches nothing that is another's.
   */
  chainOf(object: KubeObject): KubeObject[] {
    const chain: KubeObject[] = [];
    let next: KubeObject | undefined = object;
    while (next && !chain.includes(next)) {
      chain.push(next);
      next = this.#compositeOf(next) ?? this.#claimOf(next);
    }
    return chain;
  }

  isInTerminatingNamespace({ metadata }: KubeObject): boolean {
    const namespace = metadata.namespace && this.observer.get(refKey(namespaceRef(metadata.namespace)));
    return !!namespace && isDeleting(namespace);
  }

  /** Deleted, or beneath or inside something that is. */
  isLeaving(object: KubeObject): boolean {
    return this.chainOf(object).some((link) => isDeleting(link) || this.isInTerminatingNamespace(link));
  }

  #xrdOf(kind: Kind): KubeObject | undefined {
    const defines = (xrdKind: Kind) => this.observer.find(byDefinedKind, groupKindOf(kind), xrdKind);
    return this.apis.serving.xrdKinds.flatMap(defines)[0];
  }

  /** A tree can reach up into another shard's kinds. They are watched for as long as their XRD exists. */
  #follow(kind: Kind): void {
    const xrd = this.isRunHere(kind) ? undefined : this.#xrdOf(kind);
    if (xrd) void this.observer.watch(xrd.metadata.uid, kind);
  }
}
