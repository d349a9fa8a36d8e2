import {
  CRD,
  controllerRefTo,
  dig,
  digRecord,
  filterEntries,
  type JsonObject,
  type Manifest,
  ownedLabel,
  STATE_FIELD,
  withoutHolds,
} from '@leafward/model';
import { AGE_COLUMN, type Column, conditionColumn, type XrdSpec, type XrdVersion } from '@leafward/model/api';
import { claimMachinery, compositeMachinery, type Machinery } from './machinery-schema.ts';

/** The name of a claim or composite goes into labels. */
const MAX_NAME_LENGTH = 63;

// Crossplane keeps only these keywords of a user's schema. Keeping more would change what is valid.
const KEPT_AT_ROOT = ['description', 'x-kubernetes-validations'];
const KEPT_IN_STATUS = [...KEPT_AT_ROOT, 'required', 'oneOf'];
const KEPT_IN_SPEC = [...KEPT_IN_STATUS, 'x-kubernetes-preserve-unknown-fields'];

const keep = (schema: JsonObject | undefined, keywords: readonly string[]) =>
  filterEntries(schema, (keyword, value) => keywords.includes(keyword) && value !== null);

function schemaOf(version: XrdVersion, machinery: Machinery): JsonObject {
  const root = version.schema?.openAPIV3Schema;
  const section = (name: keyof Machinery, keywords: readonly string[]) => ({
    ...keep(digRecord(root, 'properties', name), keywords),
    type: 'object',
    properties: { ...digRecord(root, 'properties', name, 'properties'), ...machinery[name] },
  });
  const status = section('status', KEPT_IN_STATUS);
  // The default is what gives a new object its observedGeneration. It has to be a valid status itself.
  const mayBeEmpty = !['required', 'oneOf', 'x-kubernetes-validations'].some((keyword) => keyword in status);
  const nameLimit = dig(root, 'properties', 'metadata', 'properties', 'name', 'maxLength');
  const maxLength = Math.min(typeof nameLimit === 'number' ? nameLimit : MAX_NAME_LENGTH, MAX_NAME_LENGTH);
  return {
    ...keep(root, KEPT_AT_ROOT),
    type: 'object',
    required: ['spec'],
    properties: {
      apiVersion: { type: 'string' },
      kind: { type: 'string' },
      metadata: { type: 'object', properties: { name: { type: 'string', maxLength } } },
      spec: section('spec', KEPT_IN_SPEC),
      status: mayBeEmpty ? { ...status, default: {} } : status,
    },
  };
}

type Flavour = Readonly<{
  names: XrdSpec['names'];
  category: string;
  namespaced: boolean;
  machinery: Machinery;
  columns: readonly Column[];
}>;

export const crdMetadataOf = (xrd: Manifest, spec: XrdSpec) => ({
  labels: { ...withoutHolds(xrd.metadata.labels, 'labels'), ...spec.metadata?.labels, ...ownedLabel(xrd) },
  annotations: spec.metadata?.annotations,
});

/** A CRD is written by merge patch, so each setting that is absent is a null. `caBundle` may be an injector's. */
function conversionOf({ conversion }: XrdSpec): JsonObject {
  const webhook = digRecord(conversion, 'webhook');
  if (!webhook) return { strategy: 'None', ...conversion, webhook: null };
  const config = digRecord(webhook, 'clientConfig');
  const service = digRecord(config, 'service');
  const clientConfig = {
    url: null,
    ...config,
    service: service ? { path: null, port: 443, ...service } : null,
  };
  return { ...conversion, webhook: { ...webhook, clientConfig } };
}

function crdOf(
  xrd: Manifest,
  spec: XrdSpec,
  { names, category, namespaced, machinery, columns }: Flavour,
): Manifest {
  return {
    ...CRD,
    metadata: {
      name: `${names.plural}.${spec.group}`,
      ...crdMetadataOf(xrd, spec),
      ownerReferences: [controllerRefTo(xrd)],
    },
    spec: {
      group: spec.group,
      scope: namespaced ? 'Namespaced' : 'Cluster',
      names: { ...names, categories: [...(names.categories ?? []), category] },
      conversion: conversionOf(spec),
      versions: spec.versions.map((version) => ({
        name: version.name,
        served: version.served,
        storage: version.referenceable,
        deprecated: version.deprecated || undefined,
        deprecationWarning: version.deprecationWarning,
        schema: { openAPIV3Schema: schemaOf(version, machinery) },
        subresources: { status: {}, scale: version.subresources?.scale },
        additionalPrinterColumns: [
          ...(version.additionalPrinterColumns ?? []),
          conditionColumn('Synced'),
          conditionColumn('Ready'),
          { name: 'STATE', type: 'string', jsonPath: `.status.${STATE_FIELD}` },
          ...columns,
          AGE_COLUMN,
        ],
      })),
    },
  };
}

export function compositeCrdOf(xrd: Manifest, spec: XrdSpec): Manifest {
  const machinery = spec.scope === 'LegacyCluster' ? '.spec' : '.spec.crossplane';
  return crdOf(xrd, spec, {
    names: spec.names,
    category: 'composite',
    namespaced: spec.scope === 'Namespaced',
    machinery: compositeMachinery(spec),
    columns: [
      { name: 'COMPOSITION', type: 'string', jsonPath: `${machinery}.compositionRef.name` },
      {
        name: 'COMPOSITIONREVISION',
        type: 'string',
        jsonPath: `${machinery}.compositionRevisionRef.name`,
        priority: 1,
      },
    ],
  });
}

export const claimCrdOf = (xrd: Manifest, spec: XrdSpec): Manifest | undefined =>
  spec.claimNames &&
  crdOf(xrd, spec, {
    names: spec.claimNames,
    category: 'claim',
    namespaced: true,
    machinery: claimMachinery(spec),
    columns: [
      { name: 'CONNECTION-SECRET', type: 'string', jsonPath: '.spec.writeConnectionSecretToRef.name' },
    ],
  });
