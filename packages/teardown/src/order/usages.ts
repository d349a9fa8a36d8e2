import { describe, keyOf, type Manifest, type ObjectRef, refKey, refOf, sameKind } from '@leafward/model';
import {
  DELETION_GUARD,
  type GuardDependents,
  isUsage,
  matchesSelector,
  usageEndRef,
  usageOf,
} from '@leafward/model/api';
import { indexBy, perObject } from '../collections.ts';
import type { Edge } from './edge.ts';

/** Each end is undefined until its selector is resolved. */
export const endsOf = perObject((usage: Manifest) => {
  const { of, by } = usageOf(usage);
  return { of: usageEndRef(of), by: usageEndRef(by) };
});

/** Finds the Usages that hold the object with this key. */
export type UsageIndex = (key: string) => readonly Manifest[];

// A namespaced Usage does not say whether its ends are namespaced too. Only one of the keys can exist.
const possibleKeysOf = (ref: ObjectRef | undefined): string[] =>
  ref ? [...new Set([refKey(ref), refKey({ ...ref, namespace: undefined })])] : [];

export const byUsed = perObject((usage: Manifest) => possibleKeysOf(endsOf(usage).of));

export const byUser = perObject((usage: Manifest) => possibleKeysOf(endsOf(usage).by));

export function indexUsages(usages: Iterable<Manifest>): UsageIndex {
  const index = indexBy(usages, byUsed);
  return (key) => index.get(key) ?? [];
}

/**
 * The edges of every Usage that leads to these objects, also by way of objects elsewhere, since a cycle can
 * close there. A Usage lasts as long as its user and goes before what it holds.
 */
export function usageEdges(keys: Iterable<string>, usagesOf: UsageIndex): Edge[] {
  const edges: Edge[] = [];
  const reached = new Set(keys);
  for (const used of reached) {
    for (const usage of usagesOf(used)) {
      const add = (from: string, to: string) =>
        edges.push({ from, to, source: 'usage', via: describe(usage) });
      const { by } = endsOf(usage);
      add(keyOf(usage), used);
      if (!by) continue;
      const user = byUser(usage).find((key) => reached.has(key)) ?? refKey(by);
      add(user, used);
      add(user, keyOf(usage));
      reached.add(user);
    }
  }
  return edges;
}

export const guardSpecOf = perObject((guard: Manifest) => DELETION_GUARD.parse(guard).spec);

export const bySubject = (guard: Manifest): string[] => [refKey(guardSpecOf(guard).subject)];

export const isAmong = (object: Manifest, dependents: GuardDependents): boolean =>
  sameKind(object, dependents) &&
  (!dependents.namespace || dependents.namespace === object.metadata.namespace) &&
  matchesSelector(object.metadata.labels, dependents.selector);

/** Dependents, then the subject, then the guard, which would let go if it were deleted any earlier. */
export const guardEdges = (guards: Iterable<Manifest>, objects: readonly Manifest[]): Edge[] =>
  [...guards].flatMap((guard) => {
    const { subject, dependents } = guardSpecOf(guard);
    const edge = (from: string, to: string): Edge => ({ from, to, source: 'guard', via: describe(guard) });
    const guarded = objects.filter((object) => dependents.some((named) => isAmong(object, named)));
    return [
      edge(refKey(subject), keyOf(guard)),
      ...guarded.map((object) => edge(keyOf(object), refKey(subject))),
    ];
  });

/** Whether a Usage or a guard can make one of these objects wait for something that is not among them. */
export function isUsedFromOutside(
  objects: readonly Manifest[],
  usagesOf: UsageIndex,
  guards: readonly Manifest[],
): boolean {
  const keys = new Set(objects.map(keyOf));
  return guards.length > 0 || usageEdges(keys, usagesOf).some(({ from }) => !keys.has(from));
}

/** What Usages and guards make wait for these objects. */
export function usedBy(
  objects: readonly Manifest[],
  usagesBy: UsageIndex,
  guards: readonly Manifest[],
): ObjectRef[] {
  const usages = objects.flatMap((object) => (isUsage(object) ? [object] : usagesBy(keyOf(object))));
  const guarded = guards
    .map(guardSpecOf)
    .filter(({ dependents }) => dependents.some((named) => objects.some((object) => isAmong(object, named))));
  return [
    ...usages.flatMap((usage) => [refOf(usage), endsOf(usage).of ?? []].flat()),
    ...guarded.map(({ subject }) => subject),
  ];
}
