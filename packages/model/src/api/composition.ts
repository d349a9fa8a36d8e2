import * as z from 'zod';
import { defineKind } from './custom-kind.ts';
import { anyObject, conditionList, immutable, nameRef, stringMap, typeRef } from './fields.ts';

const pipelineStep = z.object({
  step: z.string(),
  functionRef: nameRef,
  input: anyObject.optional(),
  credentials: z
    .array(
      z.object({
        name: z.string(),
        source: z.enum(['None', 'Secret']),
        secretRef: z.object({ namespace: z.string(), name: z.string() }).optional(),
      }),
    )
    .optional(),
  requirements: z
    .object({
      requiredResources: z
        .array(
          typeRef.extend({
            requirementName: z.string(),
            namespace: z.string().optional(),
            name: z.string().optional(),
            matchLabels: stringMap.optional(),
          }),
        )
        .optional(),
      requiredSchemas: z.array(typeRef.extend({ requirementName: z.string() })).optional(),
    })
    .optional(),
});

// Crossplane 1.x and 2.x default `mode` differently, so it has no default: a pipeline means Pipeline.
// The composition package checks what is inside templates, the same way for both modes.
const compositionSpec = z.object({
  compositeTypeRef: immutable(typeRef),
  mode: z.enum(['Resources', 'Pipeline']).optional(),
  pipeline: z
    .array(pipelineStep)
    .max(99)
    .meta({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['step'] })
    .optional(),
  resources: z.array(anyObject).optional(),
  patchSets: z.array(anyObject).optional(),
  environment: anyObject.optional(),
  writeConnectionSecretsToNamespace: z.string().optional(),
  publishConnectionDetailsWithStoreConfigRef: nameRef.optional(),
});

export type CompositionSpec = z.output<typeof compositionSpec>;
export type PipelineStep = z.output<typeof pipelineStep>;

const common = {
  group: 'apiextensions.crossplane.io',
  scope: 'Cluster',
  categories: ['crossplane'],
} as const;

const typeColumns = [
  { name: 'XR-KIND', type: 'string', jsonPath: '.spec.compositeTypeRef.kind' },
  { name: 'XR-APIVERSION', type: 'string', jsonPath: '.spec.compositeTypeRef.apiVersion' },
];

export const COMPOSITION = defineKind({
  ...common,
  version: 'v1',
  kind: 'Composition',
  plural: 'compositions',
  shortNames: ['comp'],
  columns: typeColumns,
  schema: z.object({ spec: compositionSpec }),
});

export const COMPOSITION_REVISION = defineKind({
  ...common,
  version: 'v1',
  kind: 'CompositionRevision',
  plural: 'compositionrevisions',
  shortNames: ['comprev'],
  columns: [{ name: 'REVISION', type: 'string', jsonPath: '.spec.revision' }, ...typeColumns],
  schema: z.object({
    spec: compositionSpec.extend({ revision: z.int() }),
    status: z.object({ conditions: conditionList.optional() }).optional(),
  }),
});

const environmentConfig = z.object({ data: anyObject.optional() });

export const ENVIRONMENT_CONFIG = defineKind({
  ...common,
  version: 'v1beta1',
  otherVersions: { v1alpha1: environmentConfig },
  kind: 'EnvironmentConfig',
  plural: 'environmentconfigs',
  shortNames: ['envcfg'],
  schema: environmentConfig,
});
