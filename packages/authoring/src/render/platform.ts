import { claimCrdOf, compositeCrdOf } from '@leafward/definition';
import { asStored, servedSchema } from '@leafward/functions';
import {
  claimRefOf,
  compositeRefOf,
  dig,
  digRecord,
  filterEntries,
  groupKindOf,
  inheritedFrom,
  type JsonObject,
  type Kind,
  type Manifest,
  machineryOf,
  messageOf,
  sameKind,
  UserError,
} from '@leafward/model';
import { type CompositionSpec, machineryIn, selectComposition, type XrdSpec } from '@leafward/model/api';
import type { Located } from '../files/manifests.ts';
import { compositionSpecOf, isComposition, isXrd, xrdSpecOf } from '../files/typed.ts';

export type Composition = Located & Readonly<{ spec: CompositionSpec }>;
export type Xrd = Located & Readonly<{ spec: XrdSpec }>;

/** A claim or composite kind that an XRD defines. */
export type Api = Readonly<{ xrd: Xrd; crd: Manifest; isClaim: boolean; compositeType: Kind }>;

/** The XRDs and Compositions among some files, which stand for those of a cluster. */
export class Platform {
  readonly #apis = new Map<string, Api>();

  constructor(
    readonly xrds: readonly Xrd[],
    readonly compositions: readonly Composition[],
  ) {
    for (const xrd of xrds) {
      const { object } = xrd;
      // `crossplane render` gives a composite this default only if the XRD spells it out.
      const defaultCompositionUpdatePolicy = dig(object, 'spec', 'defaultCompositionUpdatePolicy');
      const spec = { ...xrd.spec, defaultCompositionUpdatePolicy } as XrdSpec;
      const version = spec.versions.find(({ referenceable }) => referenceable)?.name;
      const compositeType = { apiVersion: `${spec.group}/${version}`, kind: spec.names.kind };
      const claimCrd = claimCrdOf(object, spec);
      this.#apis.set(groupKindOf(compositeType), {
        xrd,
        crd: compositeCrdOf(object, spec),
        isClaim: false,
        compositeType,
      });
      if (claimCrd)
        this.#apis.set(`${spec.claimNames?.kind}.${spec.group}`, {
          xrd,
          crd: claimCrd,
          isClaim: true,
          compositeType,
        });
    }
  }

  static of(objects: readonly Located[]): Platform {
    return new Platform(
      objects.filter(({ object }) => isXrd(object)).map((at) => ({ ...at, spec: xrdSpecOf(at) })),
      objects
        .filter(({ object }) => isComposition(object))
        .map((at) => ({ ...at, spec: compositionSpecOf(at) })),
    );
  }

  apiOf(kind: Kind): Api | undefined {
    return this.#apis.get(groupKindOf(kind));
  }

  schemaOf(kind: Kind): JsonObject | undefined {
    return servedSchema(this.apiOf(kind)?.crd, kind);
  }

  /** Without its XRD, a claim is known by the custom that XDatabase or CompositeDatabase stands behind Database. */
  compositeTypeOf(kind: Kind): Kind | undefined {
    const types = this.compositions.map(({ spec }) => spec.compositeTypeRef);
    const isClaimOf = (type: Kind) =>
      !this.apiOf(type) &&
      groupKindOf(type)
        .replace(/^(X|Composite)/, '')
        .toLowerCase() === groupKindOf(kind).toLowerCase();
    return (
      this.apiOf(kind)?.compositeType ?? types.find((type) => sameKind(type, kind)) ?? types.find(isClaimOf)
    );
  }

  compositionsOf(type: Kind): Composition[] {
    return this.compositions.filter(({ spec }) => sameKind(spec.compositeTypeRef, type));
  }

  /** With the XRD's defaults, and without the fields that it lacks. */
  stored(object: Manifest): Manifest {
    const schema = this.schemaOf(object);
    if (!schema) return object;
    const { stored } = asStored(object, schema);
    // Leafward's CRDs default a status that Crossplane's do not.
    const observedGeneration = dig(object, 'status', 'observedGeneration');
    const status =
      object.status &&
      filterEntries(
        { ...digRecord(stored, 'status'), observedGeneration },
        (_, value) => value !== undefined,
      );
    return filterEntries({ ...stored, status }, (_, value) => value !== undefined) as Manifest;
  }

  /** The composite that a cluster would hold for a composite or a claim, before a controller has seen it. */
  compositeOf(given: Manifest, type: Kind): Manifest {
    const object = this.stored(given);
    if (sameKind(object, type)) return { ...object, ...type };
    const { name, namespace = 'default' } = object.metadata;
    const { spec, ...marks } = inheritedFrom({ ...object, metadata: { ...object.metadata, namespace } });
    return { ...type, metadata: { name: compositeRefOf(object)?.name ?? name, ...marks }, spec };
  }

  /** The Composition that the controller would choose, or why it would find none. */
  select(composite: Manifest): Composition | string {
    const candidates = this.compositionsOf(composite);
    const spec = this.apiOf(composite)?.xrd.spec;
    const fields = spec ? machineryIn({ spec }, composite) : machineryOf(composite);
    try {
      const name = selectComposition({ spec: spec ?? {}, composite }, fields, {
        compositions: () => candidates.map(({ object }) => object),
      });
      return (
        candidates.findLast(({ object }) => object.metadata.name === name) ??
        `a cluster would use the Composition ${name}`
      );
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return messageOf(error);
    }
  }

  /** Whether Crossplane's own fields are in `spec`, and not in `spec.crossplane`. */
  isLegacy(composite: Manifest): boolean {
    const scope = this.apiOf(composite)?.xrd.spec.scope;
    return scope ? scope === 'LegacyCluster' : !!claimRefOf(composite);
  }
}
