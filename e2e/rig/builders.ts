import { groupOf, type JsonObject, type Kind, LABEL, type Manifest, versionOf } from '@leafward/model';

type Meta = Partial<Manifest['metadata']>;
/** A resource's `base`, or a whole entry of function-patch-and-transform, with `base` and `patches`. */
export type Resources = Readonly<Record<string, JsonObject>>;

export type XrdOptions = Readonly<{
  /** The claim's kind. The composite's has an X in front. */
  kind?: string;
  /** False offers no claim. */
  claim?: boolean;
  shard?: string;
  annotations?: Record<string, string>;
  schema?: JsonObject;
  /** Further fields of the XRD's spec. */
  spec?: JsonObject;
}>;

export type CompositionOptions = Readonly<{
  kind?: string;
  resources?: Resources;
  /** Steps after function-patch-and-transform. */
  steps?: readonly JsonObject[];
  metadata?: Meta;
  /** Further fields of the Composition's spec. */
  spec?: JsonObject;
}>;

const API_VERSION = 'apiextensions.crossplane.io/v1';
const ANYTHING = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const OPEN_SCHEMA = { type: 'object', properties: { spec: ANYTHING, status: ANYTHING } };

export const pluralOf = (kind: string) =>
  `${kind
    .toLowerCase()
    .replace(/s$/, 'se')
    .replace(/([^aeiou])y$/, '$1ie')}s`;

const names = (kind: string) => ({ kind, plural: pluralOf(kind) });

export function xrd(group: string, options: XrdOptions = {}): Manifest {
  const { kind = 'App', claim = true, shard, annotations, schema = OPEN_SCHEMA, spec } = options;
  return {
    apiVersion: API_VERSION,
    kind: 'CompositeResourceDefinition',
    metadata: {
      name: `${pluralOf(`X${kind}`)}.${group}`,
      labels: shard ? { [LABEL.shard]: shard } : undefined,
      annotations,
    },
    spec: {
      group,
      names: names(`X${kind}`),
      claimNames: claim ? names(kind) : undefined,
      versions: [{ name: 'v1', served: true, referenceable: true, schema: { openAPIV3Schema: schema } }],
      ...spec,
    },
  };
}

function entry([name, resource]: [string, JsonObject]): JsonObject {
  const { base, ...rest } = 'base' in resource ? resource : { base: resource };
  const { apiVersion, kind } = base as Kind;
  const hasNoConditions = apiVersion === 'v1' || kind === 'ProviderConfig';
  return { name, base, ...(hasNoConditions && { readinessChecks: [{ type: 'None' }] }), ...rest };
}

export function composition(group: string, options: CompositionOptions = {}): Manifest {
  const { kind = 'App', resources = {}, steps = [], metadata, spec } = options;
  const input = {
    apiVersion: 'pt.fn.crossplane.io/v1beta1',
    kind: 'Resources',
    resources: Object.entries(resources).map(entry),
  };
  return {
    apiVersion: API_VERSION,
    kind: 'Composition',
    metadata: { name: `${pluralOf(`X${kind}`)}.${group}`, ...metadata },
    spec: {
      compositeTypeRef: { apiVersion: `${group}/v1`, kind: `X${kind}` },
      mode: 'Pipeline',
      pipeline: [
        { step: 'resources', functionRef: { name: 'function-patch-and-transform' }, input },
        ...steps,
      ],
      ...spec,
    },
  };
}

export type CrdOptions = Kind & Readonly<{ plural?: string; namespaced?: boolean }>;

/** A CRD that takes any fields. */
export function crd(options: CrdOptions): Manifest {
  const { kind, plural = pluralOf(kind), namespaced } = options;
  const version = { name: versionOf(options), served: true, storage: true, subresources: { status: {} } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${groupOf(options)}` },
    spec: {
      group: groupOf(options),
      names: { kind, plural },
      scope: namespaced ? 'Namespaced' : 'Cluster',
      versions: [{ ...version, schema: { openAPIV3Schema: ANYTHING } }],
    },
  };
}

/** Makes objects of a kind: `make('orders', { size: 1 }, { finalizers: ['example.org/x'] })`. */
export const maker =
  (kind: Kind, defaults: Meta = {}) =>
  (name: string, spec: JsonObject = {}, metadata: Meta = {}): Manifest => ({
    ...kind,
    metadata: { name, ...defaults, ...metadata },
    spec,
  });
