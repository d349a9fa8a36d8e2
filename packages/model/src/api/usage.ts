import * as z from 'zod';
import { type Kind, type Manifest, type ObjectRef, sameKind } from '../objects/index.ts';
import { conditionColumn, defineKind } from './custom-kind.ts';
import { conditionList, stringMap } from './fields.ts';

const namespace = z.string().optional();
const reference = z.object({ name: z.string() });
const selector = z.object({ matchLabels: stringMap.optional(), matchControllerRef: z.boolean().optional() });

const rule = (rule: string, message: string) => ({ rule, message });

const resource = z.object({
  apiVersion: z.string().optional(),
  kind: z.string().optional(),
  resourceRef: reference.optional(),
  resourceSelector: selector.optional(),
});

const resourceAnywhere = resource.extend({
  resourceRef: reference.extend({ namespace }).optional(),
  resourceSelector: selector.extend({ namespace }).optional(),
});

const named = <Schema extends z.ZodType>(schema: Schema, description: string): Schema =>
  schema.meta({
    description,
    'x-kubernetes-validations': [
      rule('has(self.apiVersion) && has(self.kind)', 'apiVersion and kind must be set'),
      rule(
        'has(self.resourceRef) || has(self.resourceSelector)',
        'either a resource reference or a resource selector should be set.',
      ),
    ],
  });

const usageSchema = (of: typeof resource | typeof resourceAnywhere, ...rules: ReturnType<typeof rule>[]) =>
  z.object({
    spec: z
      .object({
        of: named(of, 'The resource that is in use, and cannot be deleted.'),
        by: named(resource, 'The resource that uses it.').optional(),
        reason: z.string().optional(),
        replayDeletion: z.boolean().optional(),
      })
      .meta({
        'x-kubernetes-validations': [
          rule('has(self.by) || has(self.reason)', 'either "spec.by" or "spec.reason" must be specified.'),
          ...rules,
        ],
      }),
    status: z.object({ conditions: conditionList.optional() }).optional(),
  });

const clusterUsage = usageSchema(resource);

const common = {
  version: 'v1beta1',
  categories: ['crossplane'],
  columns: [
    { name: 'DETAILS', type: 'string', jsonPath: '.metadata.annotations.crossplane\\.io/usage-details' },
    conditionColumn('Ready'),
  ],
};

const LEGACY_USAGE = defineKind({
  ...common,
  group: 'apiextensions.crossplane.io',
  version: 'v1alpha1',
  otherVersions: { v1beta1: clusterUsage },
  kind: 'Usage',
  plural: 'usages',
  scope: 'Cluster',
  schema: clusterUsage,
});

export const CLUSTER_USAGE = defineKind({
  ...common,
  group: 'protection.crossplane.io',
  kind: 'ClusterUsage',
  plural: 'clusterusages',
  scope: 'Cluster',
  schema: clusterUsage,
});

export const USAGE = defineKind({
  ...common,
  group: 'protection.crossplane.io',
  kind: 'Usage',
  plural: 'usages',
  scope: 'Namespaced',
  schema: usageSchema(
    resourceAnywhere,
    rule(
      'has(self.by) || !(has(self.of.resourceRef) && has(self.of.resourceRef.__namespace__) || has(self.of.resourceSelector) && has(self.of.resourceSelector.__namespace__))',
      'cross-namespace "spec.of" is not allowed without "spec.by" resource.',
    ),
  ),
});

export const USAGE_KINDS = [LEGACY_USAGE, CLUSTER_USAGE, USAGE] as const;

export const isUsage = (kind: Kind): boolean => USAGE_KINDS.some((usage) => sameKind(usage, kind));

/** One side of a Usage. `namespace` is where to look if the kind is namespaced. */
export type UsageEnd = Kind &
  Readonly<{ name?: string; namespace?: string; selector?: z.output<typeof selector> }>;

export type Usage = Readonly<{ of: UsageEnd; by?: UsageEnd; reason?: string; replayDeletion: boolean }>;

/** Reads a Usage of any group and version. */
export function usageOf(usage: Manifest): Usage {
  const { of, by, reason, replayDeletion = false } = USAGE.parse(usage).spec;
  const home = usage.metadata.namespace;
  const endOf = (end: z.output<typeof resourceAnywhere>): UsageEnd => ({
    apiVersion: end.apiVersion ?? '',
    kind: end.kind ?? '',
    name: end.resourceRef?.name || undefined,
    namespace: home && (end.resourceRef?.namespace || end.resourceSelector?.namespace || home),
    selector: end.resourceSelector,
  });
  return { of: endOf(of), by: by && endOf(by), reason, replayDeletion };
}

/** Undefined until the selector is resolved. For a cluster-scoped kind, drop the namespace. */
export function usageEndRef(end: UsageEnd | undefined): ObjectRef | undefined {
  if (!end?.name) return undefined;
  const { apiVersion, kind, name, namespace } = end;
  return namespace ? { apiVersion, kind, name, namespace } : { apiVersion, kind, name };
}
