import { byLabel, Cache, type Change, type Runtime, type Watches } from '@leafward/core';
import {
  CRD,
  groupKindOf,
  type Kind,
  type KubeObject,
  keyOf,
  type ObjectRef,
  parseKey,
  refKey,
  sameKind,
} from '@leafward/model';
import {
  ACTIVATION_POLICY,
  IMAGE_CONFIG,
  LOCK,
  LOCK_NAME,
  MRD,
  PACKAGE_LABEL,
  PACKAGE_TYPES,
  type PackageType,
  packageTypeOf,
  TWIN_XRD,
  XRD,
} from '@leafward/model/api';
import { filter, merge, type Observable } from 'rxjs';
import { followCrds } from './crds.ts';
import { packageNameOf } from './revision.ts';

const KINDS = PACKAGE_TYPES.flatMap((type) => [type.package, type.revision]);
const byPackage = byLabel(PACKAGE_LABEL.package);

/** A package with its revisions. */
export type Installed = Readonly<{ type: PackageType; pkg: KubeObject; revisions: readonly KubeObject[] }>;

/** All that decides which package stands for a dependency. `packages` has the oldest first. */
export type Graph = Readonly<{ packages: readonly Installed[]; imageConfigs: readonly KubeObject[] }>;

/** The key of a package, given itself or one of its revisions. */
export function packageKeyOf(object: KubeObject): string {
  const type = packageTypeOf(object);
  const isRevision = type && sameKind(object, type.revision);
  return isRevision ? refKey({ ...type.package, name: packageNameOf(object) }) : keyOf(object);
}

/** The caches that the controllers of packages share. Those of installed objects start when they are first needed. */
export class Store {
  /** Of packages and their revisions. */
  readonly packageChanges$: Observable<Change>;
  readonly #watches: Watches;
  readonly #crds = new Cache();
  #followsCrds = false;
  #graph?: Graph;

  private constructor(private readonly runtime: Runtime) {
    this.#watches = runtime.watches();
    this.packageChanges$ = merge(...KINDS.map((kind) => this.cache(kind).changes$));
    merge(this.packageChanges$, this.cache(IMAGE_CONFIG).changes$).subscribe(() => {
      this.#graph = undefined;
    });
  }

  static async open(runtime: Runtime): Promise<Store> {
    const store = new Store(runtime);
    const kinds = [...KINDS, IMAGE_CONFIG, LOCK, MRD, ACTIVATION_POLICY, XRD, TWIN_XRD];
    await Promise.all(kinds.map((kind) => store.synced(kind)));
    return store;
  }

  cache({ apiVersion, kind }: Kind): Cache {
    if (!sameKind({ apiVersion, kind }, CRD)) return this.#watches.cache({ apiVersion, kind });
    if (!this.#followsCrds) followCrds(this.runtime, this.#crds);
    this.#followsCrds = true;
    return this.#crds;
  }

  /** CRDs come without their schemas, and XRDs at one version whichever is asked for. */
  synced(kind: Kind): Promise<Cache> {
    return this.cache(sameKind(kind, XRD) ? XRD : kind).synced();
  }

  /** From now on, and without starting a watch. */
  changesOf(...kinds: readonly Kind[]): Observable<Change> {
    return merge(this.#watches.changes$, this.#crds.changes$).pipe(
      filter(({ object }) => kinds.some((kind) => sameKind(kind, object))),
    );
  }

  async read(ref: ObjectRef): Promise<KubeObject | undefined> {
    return (await this.synced(ref)).get(ref.name);
  }

  /** A ManagedResourceDefinition or an XRD, of whichever version. */
  cachedDefinition(ref: ObjectRef): KubeObject | undefined {
    const kind = [MRD, XRD, TWIN_XRD].find((kind) => sameKind(kind, ref));
    return kind && this.cache(kind).get(ref.name);
  }

  /** A package or a revision. */
  get(key: string): KubeObject | undefined {
    const { groupKind, name } = parseKey(key);
    const kind = KINDS.find((kind) => groupKindOf(kind) === groupKind);
    return kind && this.cache(kind).get(name);
  }

  get lock(): KubeObject | undefined {
    return this.cache(LOCK).get(LOCK_NAME);
  }

  get imageConfigs(): KubeObject[] {
    return this.cache(IMAGE_CONFIG).list();
  }

  /** By label, so that a package finds them again after a restore. */
  revisionsOf(type: PackageType, packageName: string): KubeObject[] {
    return this.cache(type.revision).find(byPackage, packageName);
  }

  installed(key: string): Installed | undefined {
    const pkg = this.get(key);
    const type = pkg && packageTypeOf(pkg);
    return type && { type, pkg, revisions: this.revisionsOf(type, pkg.metadata.name) };
  }

  /** The same object until something in it changes, so that what is worked out from it can be kept. */
  get graph(): Graph {
    this.#graph ??= { packages: this.allInstalled(), imageConfigs: this.imageConfigs };
    return this.#graph;
  }

  /** Oldest first. */
  allInstalled(): Installed[] {
    const age = ({ pkg }: Installed) => `${pkg.metadata.creationTimestamp} ${pkg.metadata.name}`;
    return PACKAGE_TYPES.flatMap((type) => this.cache(type.package).list())
      .flatMap((pkg) => this.installed(keyOf(pkg)) ?? [])
      .sort((a, b) => age(a).localeCompare(age(b)));
  }
}
