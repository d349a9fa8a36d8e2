import * as z from 'zod';
import { conditionColumn, defineKind } from './custom-kind.ts';
import { blockerList, conditionList, immutable, stringMap, typeRef } from './fields.ts';

const requirement = z.object({
  key: z.string(),
  operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']),
  values: z.array(z.string()).optional(),
});

const dependents = typeRef.extend({
  namespace: z.string().optional(),
  selector: z
    .object({ matchLabels: stringMap.optional(), matchExpressions: z.array(requirement).optional() })
    .optional(),
});

const spec = z.object({
  subject: immutable(typeRef.extend({ namespace: z.string().optional(), name: z.string().min(1) })),
  dependents: z.array(dependents).min(1).max(64),
  strategy: z
    .enum(['Blocking', 'Cascading'])
    .default('Blocking')
    .describe('Blocking waits until users have deleted the dependents. Cascading deletes them.'),
});

export type GuardDependents = z.output<typeof dependents>;

export const DELETION_GUARD = defineKind({
  group: 'leafward.dev',
  version: 'v1alpha1',
  kind: 'DeletionGuard',
  plural: 'deletionguards',
  shortNames: ['guard'],
  scope: 'Cluster',
  categories: ['leafward'],
  columns: [
    { name: 'KIND', type: 'string', jsonPath: '.spec.subject.kind' },
    { name: 'SUBJECT', type: 'string', jsonPath: '.spec.subject.name' },
    { name: 'STRATEGY', type: 'string', jsonPath: '.spec.strategy' },
    conditionColumn('Ready'),
  ],
  schema: z
    .object({
      spec,
      status: z.object({ conditions: conditionList.optional(), blockers: blockerList.optional() }).optional(),
    })
    .describe('Keeps a subject until the objects that depend on it, which it does not own, are gone.'),
});

/** Whether an object with these labels is among the dependents that a selector names. */
export function matchesSelector(
  labels: Readonly<Record<string, string>> = {},
  { matchLabels = {}, matchExpressions = [] }: GuardDependents['selector'] = {},
): boolean {
  const meets = ({ key, operator, values = [] }: z.output<typeof requirement>) => {
    const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
    if (operator === 'Exists' || operator === 'DoesNotExist') {
      return (value !== undefined) === (operator === 'Exists');
    }
    return (value !== undefined && values.includes(value)) === (operator === 'In');
  };
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(meets)
  );
}
