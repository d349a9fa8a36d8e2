import {
  ancestorsOf,
  CRD,
  childrenOf,
  dig,
  digRecord,
  digString,
  FINALIZER,
  type Find,
  groupKindOf,
  groupOf,
  type Hold,
  hasFinalizer,
  holdsOn,
  isClaim,
  isComposite,
  isConditionTrue,
  type Kind,
  type KubeObject,
  keyOf,
  type Manifest,
  NAMESPACE,
  type ObjectRef,
  parentOf,
  parseRef,
  refKey,
  sameKind,
  type Tree,
  treeOf,
} from '@leafward/model';
import {
  DELETION_GUARD,
  type Definition,
  definitionOf,
  isPackage,
  isReleasedComposite,
  isUsage,
  MRD,
  TWIN_XRD,
} from '@leafward/model/api';
import { indexBy, perObject } from './collections.ts';
import { isXrd } from './kinds.ts';
import { ObjectIndex } from './object-index.ts';
import { bySubject, guardSpecOf, indexUsages, isAmong, type UsageIndex } from './order/usages.ts';

/** The kinds whose objects cannot outlive this definition, claims first. */
export function kindsDefinedBy(object: Manifest): Kind[] {
  if (!isXrd(object) && !sameKind(object, CRD) && !sameKind(object, MRD)) return [];
  const apiVersion = `${digString(object, 'spec', 'group')}/`;
  return ['claimNames', 'names'].flatMap((field) => {
    const kind = digString(object, 'spec', field, 'kind');
    return kind ? [{ apiVersion, kind }] : [];
  });
}

/** A provider's record that a managed resource uses a ProviderConfig. */
export const recordedUserOf = (record: Manifest): ObjectRef | undefined =>
  record.kind.endsWith('ProviderConfigUsage')
    ? parseRef(digRecord(record, 'resourceRef'), record.metadata.namespace)
    : undefined;

const parsedDefinition = perObject((xrd: KubeObject) => definitionOf(xrd));

export const API_SERVICE: Kind = { apiVersion: 'apiregistration.k8s.io/v1', kind: 'APIService' };

/** A kind that the cluster cannot read for anyone just now. */
export type UnreadableKind = Kind &
  Readonly<{
    message: string;
    /** Whether the deletion of a namespace has to list it. */
    namespaced: boolean;
    /** Its CRD or APIService. */
    definition?: ObjectRef;
  }>;

export type Surveyed = Readonly<{
  objects: readonly KubeObject[];
  /** The keys of objects that the reader has no right to see, or whose kind is unreadable. They may or may not exist. */
  hidden: ReadonlySet<string>;
  /** The kinds that the reader needed to list, and has no right to. */
  unlisted: readonly string[];
  unreadable?: readonly UnreadableKind[];
  /** Whether Leafward is installed in the cluster. */
  hasLeafward: boolean;
}>;

/** Part of a cluster at one moment, and how its objects are related. */
export class Snapshot {
  readonly usagesOf: UsageIndex;
  readonly #find: Find = (ref) => this.get(ref);
  readonly #parentOf = perObject((object: KubeObject) => parentOf(object, this.#find));
  readonly #childrenOf = perObject((object: KubeObject) => childrenOf(object, this.#find));
  readonly #ancestorsOf = perObject((object: KubeObject) => ancestorsOf(object, this.#find));
  readonly #index: ObjectIndex;
  #byKey?: ReadonlyMap<string, KubeObject>;
  readonly #guards: ReadonlyMap<string, readonly KubeObject[]>;
  readonly #xrds: ReadonlyMap<string, readonly KubeObject[]>;
  readonly #configUsages: ReadonlyMap<string, readonly KubeObject[]>;

  constructor(readonly surveyed: Surveyed) {
    const { objects } = surveyed;
    this.#index = new ObjectIndex(objects);
    this.#guards = indexBy(this.#index.ofKind(DELETION_GUARD), bySubject);
    this.#xrds = indexBy(objects.filter(isXrd), (xrd) => kindsDefinedBy(xrd).map(groupKindOf));
    this.#configUsages = indexBy(objects.filter(recordedUserOf), (record) =>
      digString(record, 'providerConfigRef', 'name'),
    );
    this.usagesOf = indexUsages(objects.filter(isUsage));
  }

  get objects(): readonly KubeObject[] {
    return this.surveyed.objects;
  }

  get unreadable(): readonly UnreadableKind[] {
    return this.surveyed.unreadable ?? [];
  }

  /** Why no object of this kind can be read, unless that is only for lack of rights. */
  faultOf(kind: Kind): UnreadableKind | undefined {
    return this.unreadable.find((other) => sameKind(other, kind));
  }

  /** The aggregated APIs that are down. They are read only along with a namespace's contents. */
  unavailableApis(): KubeObject[] {
    return this.#index.ofKind(API_SERVICE).filter((it) => !isConditionTrue(it, 'Available'));
  }

  /** The same cluster, as it would be with these objects in it. */
  with(objects: readonly KubeObject[]): Snapshot {
    return new Snapshot({ ...this.surveyed, objects });
  }

  at(key: string): KubeObject | undefined {
    this.#byKey ??= new Map(this.objects.map((object) => [keyOf(object), object]));
    return this.#byKey.get(key);
  }

  /** A reference may carry its holder's namespace although the kind has none. */
  get(ref: ObjectRef | undefined): KubeObject | undefined {
    return ref && (this.#index.at(ref, ref.namespace ?? '', ref.name) ?? this.#index.at(ref, '', ref.name));
  }

  hasAny(kind: Kind): boolean {
    return this.#index.ofKind(kind).length > 0;
  }

  isHidden(ref: ObjectRef): boolean {
    const { hidden } = this.surveyed;
    return (
      hidden.size > 0 && [ref, { ...ref, namespace: undefined }].some((place) => hidden.has(refKey(place)))
    );
  }

  /** A claim's composite, or what a composite has composed. */
  childrenOf(object: KubeObject): KubeObject[] {
    return [...this.#childrenOf(object)];
  }

  parentOf(object: KubeObject): KubeObject | undefined {
    return this.#parentOf(object);
  }

  /** The composite that composed the object. */
  ownerOf(object: KubeObject): KubeObject | undefined {
    const parent = this.parentOf(object);
    return parent && isComposite(parent) ? parent : undefined;
  }

  /** The composites and composed claims above the object, outermost first, and then the object. */
  lineageOf(object: KubeObject): KubeObject[] {
    const [root = object, ...rest] = [...this.#ancestorsOf(object).toReversed(), object];
    return isClaim(root) && rest.length > 0 ? rest : [root, ...rest];
  }

  /** What a person applied in order to get this object: a claim, an outermost composite, or the object. */
  rootOf(object: KubeObject): KubeObject {
    return this.#ancestorsOf(object).at(-1) ?? object;
  }

  treeOf(object: KubeObject, above?: readonly KubeObject[]): Tree {
    return treeOf(object, this.#find, above);
  }

  namespaceOf({ metadata }: Manifest): KubeObject | undefined {
    return metadata.namespace ? this.get({ ...NAMESPACE, name: metadata.namespace }) : undefined;
  }

  /** What a namespace holds, or an XRD or a CRD defines. */
  contentsOf(object: KubeObject): KubeObject[] {
    return sameKind(object, NAMESPACE)
      ? this.objects.filter(({ metadata }) => metadata.namespace === object.metadata.name)
      : kindsDefinedBy(object).flatMap((kind) => this.#index.ofKind(kind));
  }

  guardsOf(subject: Manifest): readonly KubeObject[] {
    return this.#guards.get(keyOf(subject)) ?? [];
  }

  dependentsOf(guard: KubeObject): KubeObject[] {
    return guardSpecOf(guard).dependents.flatMap((named) =>
      this.#index.ofKind(named).filter((object) => isAmong(object, named)),
    );
  }

  /** The ProviderConfigUsages that name this ProviderConfig. */
  recordsOn(config: Manifest): KubeObject[] {
    const { name, namespace } = config.metadata;
    return (this.#configUsages.get(name) ?? []).filter(
      (record) =>
        groupOf(record) === groupOf(config) &&
        (digString(record, 'providerConfigRef', 'kind') ?? 'ProviderConfig') === config.kind &&
        (!namespace || record.metadata.namespace === namespace),
    );
  }

  recordedUsersOf(config: Manifest): KubeObject[] {
    return this.recordsOn(config).flatMap((record) => this.get(recordedUserOf(record)) ?? []);
  }

  definitionOf(kind: Kind): Definition<KubeObject> | undefined {
    const [xrd] = this.#xrds.get(groupKindOf(kind)) ?? [];
    return xrd && parsedDefinition(xrd);
  }

  /** Whether Leafward, and not Crossplane, would carry out a delete of this. */
  isLeafwards(object: KubeObject): boolean {
    if (!this.surveyed.hasLeafward) return false;
    if (isPackage(object))
      return hasFinalizer(object, FINALIZER.package) || !digString(object, 'status', 'currentRevision');
    if (isXrd(object)) {
      return sameKind(object, TWIN_XRD) || this.contentsOf(object).every((one) => this.isLeafwards(one));
    }
    if (isReleasedComposite(object) || (!isClaim(object) && !isComposite(object))) return true;
    // Only the CRDs that Leafward generates have this field, which a claim's author can see too.
    return dig(object, 'status', 'observedGeneration') !== undefined;
  }

  /** Without Leafward's admission policies, its annotations hold nothing. */
  holdsOn(object: Manifest): Hold[] {
    return holdsOn(object).filter(({ reason }) => this.surveyed.hasLeafward || reason === 'InUse');
  }
}
