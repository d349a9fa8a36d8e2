import * as z from 'zod';
import { conditionColumn, defineKind } from './custom-kind.ts';
import { anyObject, conditionList, immutable } from './fields.ts';

const common = {
  group: 'apiextensions.crossplane.io',
  version: 'v1alpha1',
  scope: 'Cluster',
  categories: ['crossplane'],
} as const;

// The rest of the spec is a CRD's, which the API server checks when the CRD is made.
const spec = z.object({
  group: immutable(z.string()),
  names: z.looseObject({ kind: z.string(), plural: z.string() }),
  scope: immutable(z.enum(['Namespaced', 'Cluster']).default('Namespaced')),
  versions: z.array(anyObject),
  conversion: anyObject.optional(),
  preserveUnknownFields: z.boolean().optional(),
  connectionDetails: z.array(z.object({ name: z.string(), description: z.string() })).optional(),
  state: z
    .enum(['Active', 'Inactive'])
    .default('Inactive')
    .meta({
      'x-kubernetes-validations': [
        {
          rule: "self == oldSelf || oldSelf != 'Active'",
          message: 'state cannot be changed once it becomes Active',
        },
      ],
    }),
});

export const MRD = defineKind({
  ...common,
  kind: 'ManagedResourceDefinition',
  plural: 'managedresourcedefinitions',
  shortNames: ['mrd', 'mrds'],
  columns: [{ name: 'STATE', type: 'string', jsonPath: '.spec.state' }, conditionColumn('Established')],
  schema: z
    .object({ spec, status: z.object({ conditions: conditionList.optional() }).optional() })
    .describe("One of a provider's kinds. It has a CRD once it is Active."),
});

export const ACTIVATION_POLICY = defineKind({
  ...common,
  kind: 'ManagedResourceActivationPolicy',
  plural: 'managedresourceactivationpolicies',
  shortNames: ['mrap'],
  schema: z
    .object({
      spec: z.object({ activate: z.array(z.string()).min(1) }).optional(),
      status: z
        .object({ conditions: conditionList.optional(), activated: z.array(z.string()).optional() })
        .optional(),
    })
    .describe('Activates the ManagedResourceDefinitions whose names match its patterns.'),
});
