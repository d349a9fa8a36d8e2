import {
  anyObject,
  blockerList,
  conditionColumn,
  conditionList,
  type KindOptions,
  nameRef,
  observedGeneration,
  stringMap,
} from '@leafward/model/api';
import * as z from 'zod';
import type { ResourceShape } from '../provider.ts';
import { localSecretKeyRef, localSecretRef, secretKeyRef, secretRef, withLocalSecretRefs } from './scope.ts';

const VERSION = 'v1alpha1';

export type Scope = KindOptions<z.ZodObject>['scope'];

export const selector = z.object({
  matchLabels: stringMap.optional(),
  matchControllerRef: z.boolean().optional().describe('Only resources of the same composite.'),
});

const deletionPolicy = z.enum(['Archive', 'Delete', 'Retain', 'Orphan']);
const action = z.enum(['*', 'Observe', 'Create', 'Update', 'Delete', 'LateInitialize']);
export type DeletionPolicy = Exclude<z.output<typeof deletionPolicy>, 'Orphan'>;
export type Action = z.output<typeof action>;

const typedConfigRef = nameRef
  .extend({ kind: z.enum(['ProviderConfig', 'ClusterProviderConfig']) })
  .default({ kind: 'ClusterProviderConfig', name: 'default' });

/** The default is the schema's, so each object stores its policy and a change of default alters none. */
const managedSpec = (defaultPolicy: DeletionPolicy, scope: Scope) =>
  z.object({
    deletionPolicy: deletionPolicy
      .default(defaultPolicy)
      .describe('What deleting this object does to the external thing. Orphan means Retain.'),
    managementPolicies: z
      .array(action)
      .default(['*'])
      .describe('What Leafward may do to the external thing. An empty list pauses the object.'),
    providerConfigRef: scope === 'Cluster' ? nameRef.default({ name: 'default' }) : typedConfigRef,
    writeConnectionSecretToRef: (scope === 'Cluster' ? secretRef : localSecretRef).optional(),
  });

function parametersOf({ parameters, references = {} }: ResourceShape, scope: Scope): z.ZodType {
  const fields = Object.entries(references).flatMap(([field, { to }]) => [
    [field, z.string().optional()],
    [`${field}Ref`, nameRef.optional().describe(`The ${to.kind} that gives ${field}.`)],
    [`${field}Selector`, selector.optional().describe(`Finds the one ${to.kind} for ${field}Ref.`)],
  ]);
  const own = scope === 'Cluster' ? parameters : withLocalSecretRefs(parameters);
  const all = own.extend(Object.fromEntries(fields));
  return all.safeParse({}).success ? all.prefault({}) : all;
}

export const managedKindOptions = (
  { group, scope }: Readonly<{ group: string; scope: Scope }>,
  shape: ResourceShape & Readonly<{ archive?: unknown }>,
  defaultPolicy: DeletionPolicy,
): KindOptions<z.ZodObject> => ({
  group,
  version: VERSION,
  kind: shape.kind,
  plural: shape.plural,
  scope,
  categories: ['managed', 'leafward'],
  columns: [
    conditionColumn('Synced'),
    conditionColumn('Ready'),
    {
      name: 'EXTERNAL-NAME',
      type: 'string',
      jsonPath: '.metadata.annotations.crossplane\\.io/external-name',
    },
    { name: 'POLICY', type: 'string', jsonPath: '.spec.deletionPolicy' },
  ],
  schema: z
    .object({
      spec: managedSpec(defaultPolicy, scope).extend({ forProvider: parametersOf(shape, scope) }),
      status: z
        .object({
          observedGeneration,
          conditions: conditionList.optional(),
          blockers: blockerList.optional(),
          atProvider: anyObject.optional(),
          canArchive: z
            .boolean()
            .default(shape.archive !== undefined)
            .describe('Whether this kind has an archive. Without one, the policy Archive retains.'),
          lastRetry: z.string().optional().describe('The request of `leafward retry` that was served last.'),
        })
        .prefault({}),
    })
    .describe(shape.description),
});

const sharedConfig = (injectedIdentity = false, scope: Scope = 'Cluster') =>
  z.object({
    credentials: z.object({
      source: z.enum(injectedIdentity && scope === 'Cluster' ? ['Secret', 'InjectedIdentity'] : ['Secret']),
      secretRef: (scope === 'Cluster' ? secretKeyRef : localSecretKeyRef).optional(),
    }),
    adoptUnmarked: z
      .boolean()
      .default(false)
      .describe('Lets a resource take over an existing thing that carries no ownership mark.'),
    adoptFromClusters: z
      .array(z.string().regex(/^([0-9a-f]{12}|legacy)$/, 'expected the cluster ID in a mark, or "legacy"'))
      .optional()
      .describe('Clusters that this one replaces. A resource takes over what its namesake marked there.'),
    clusterName: z
      .string()
      .regex(/^[a-z0-9.-]{1,63}$/)
      .optional()
      .describe('Starts every ownership mark, so that people can tell whose a thing is.'),
  });

/** The fields that every provider's ProviderConfig has, once a tenant's has its namespace filled in. */
export const configSpec = sharedConfig(true).extend({
  credentials: z.object({
    source: z.enum(['Secret', 'InjectedIdentity']),
    secretRef: secretKeyRef.optional(),
  }),
});
export type ConfigSpec = z.output<typeof configSpec>;

export const providerConfigOptions = (
  { group, kind, scope }: Readonly<{ group: string; kind: string; scope: Scope }>,
  config: z.ZodObject,
  injectedIdentity?: boolean,
): KindOptions<z.ZodObject> => ({
  group,
  version: VERSION,
  kind,
  plural: `${kind.toLowerCase()}s`,
  scope,
  categories: ['leafward'],
  schema: z
    .object({ spec: sharedConfig(injectedIdentity, scope).extend(config.shape) })
    .describe(`Where the resources of ${group} live, and the credentials to manage them with.`),
});
