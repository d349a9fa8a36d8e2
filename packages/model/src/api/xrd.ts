import * as z from 'zod';
import { conditionColumn, defineKind } from './custom-kind.ts';
import {
  anyObject,
  conditionList,
  deletePolicy,
  immutable,
  labelSelector,
  nameRef,
  stringMap,
  typeRef,
  updatePolicy,
} from './fields.ts';

const names = z.object({
  kind: z.string(),
  plural: z.string(),
  singular: z.string().optional(),
  listKind: z.string().optional(),
  shortNames: z.array(z.string()).optional(),
  categories: z.array(z.string()).optional(),
});

const version = z.object({
  name: z.string(),
  served: z.boolean(),
  referenceable: z.boolean(),
  deprecated: z.boolean().optional(),
  deprecationWarning: z.string().max(256).optional(),
  schema: z.object({ openAPIV3Schema: anyObject.optional() }).optional(),
  additionalPrinterColumns: z
    .array(
      z.object({
        name: z.string(),
        type: z.string(),
        jsonPath: z.string(),
        description: z.string().optional(),
        format: z.string().optional(),
        priority: z.int().optional(),
      }),
    )
    .optional(),
  subresources: z.object({ scale: anyObject.optional() }).optional(),
});

const scope = z.enum(['LegacyCluster', 'Namespaced', 'Cluster']);

const legacyOnly = (field: string) => ({
  rule: `self.scope == 'LegacyCluster' || !has(self.${field})`,
  message: `Only LegacyCluster composite resources support ${field}`,
});

const xrdSchema = (defaultScope: z.output<typeof scope>) =>
  z.object({
    spec: z
      .object({
        group: immutable(z.string()),
        names: immutable(names),
        scope: immutable(scope).default(defaultScope),
        claimNames: immutable(names).optional(),
        connectionSecretKeys: z.array(z.string()).optional(),
        defaultCompositeDeletePolicy: deletePolicy.default('Background'),
        defaultCompositionUpdatePolicy: updatePolicy.default('Automatic'),
        defaultCompositionRef: nameRef.optional(),
        enforcedCompositionRef: immutable(nameRef).optional(),
        defaultCompositionRevisionSelector: labelSelector.optional(),
        versions: z.array(version),
        conversion: anyObject.optional(),
        metadata: z.object({ labels: stringMap.optional(), annotations: stringMap.optional() }).optional(),
      })
      .meta({
        'x-kubernetes-validations': [
          legacyOnly('claimNames'),
          legacyOnly('connectionSecretKeys'),
          {
            rule: '!has(oldSelf.claimNames) || has(self.claimNames)',
            message: 'claimNames cannot be removed once set',
          },
        ],
      }),
    status: z
      .object({
        conditions: conditionList.optional(),
        controllers: z
          .object({
            compositeResourceType: typeRef.optional(),
            compositeResourceClaimType: typeRef.optional(),
          })
          .optional(),
      })
      .optional(),
  });

const v1 = xrdSchema('LegacyCluster');
const v2 = xrdSchema('Namespaced');

const xrdKind = (group: string, shortNames: readonly string[], category: string) =>
  defineKind({
    group,
    version: 'v1',
    otherVersions: { v2 },
    kind: 'CompositeResourceDefinition',
    plural: 'compositeresourcedefinitions',
    scope: 'Cluster',
    shortNames,
    categories: [category],
    columns: [conditionColumn('Established'), conditionColumn('Offered')],
    schema: v1,
  });

export const XRD = xrdKind('apiextensions.crossplane.io', ['xrd', 'xrds'], 'crossplane');

/** The same schema in a group that Crossplane does not watch. */
export const TWIN_XRD = xrdKind('apiextensions.leafward.dev', ['lxrd', 'lxrds'], 'leafward');

export type XrdSpec = z.output<typeof v1>['spec'];
export type XrdVersion = z.output<typeof version>;

/** Also for an XRD from a file, where the API version decides the default scope. */
export const xrdSchemaFor = (apiVersion: string) => (apiVersion.endsWith('/v2') ? v2 : v1);
