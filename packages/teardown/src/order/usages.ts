import { describe, keyOf, type Manifest, refKey, sameKind } from '@leafward/model';
import {
  DELETION_GUARD,
  type GuardDependents,
  matchesSelector,
  usageEndRef,
  usageOf,
} from '@leafward/model/api';
import { indexBy, perObject } from '../collections.ts';
import { isGuard } from '../kinds.ts';
import type { Edge } from './edge.ts';

/** Each end is undefined until its selector is resolved. */
export const endsOf = perObject((usage: Manifest) => {
  const { of, by } = usageOf(usage);
  return { of: usageEndRef(of), by: usageEndRef(by) };
});

/** Finds the Usages that hold the object with this key. */
export type UsageIndex = (key: string) => readonly Manifest[];

// A namespaced Usage does not say whether what it holds is namespaced too. Only one of the keys can exist.
export const byUsed = perObject((usage: Manifest): string[] => {
  const { of } = endsOf(usage);
  return of ? [...new Set([refKey(of), refKey({ ...of, namespace: undefined })])] : [];
});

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
      add(refKey(by), used);
      add(refKey(by), keyOf(usage));
      reached.add(refKey(by));
    }
  }
  return edges;
}

export const guardSpecOf = perObject((guard: Manifest) => DELETION_GUARD.parse(guard).spec);

export const isAmong = (object: Manifest, dependents: GuardDependents): boolean =>
  sameKind(object, dependents) &&
  (!dependents.namespace || dependents.namespace === object.metadata.namespace) &&
  matchesSelector(object.metadata.labels, dependents.selector);

/** Dependents, then the subject, then the guard, which would let go if it were deleted any earlier. */
export const guardEdges = (objects: readonly Manifest[]): Edge[] =>
  objects.filter(isGuard).flatMap((guard) => {
    const { subject, dependents } = guardSpecOf(guard);
    const edge = (from: string, to: string): Edge => ({ from, to, source: 'guard', via: describe(guard) });
    const guarded = objects.filter((object) => dependents.some((named) => isAmong(object, named)));
    return [
      edge(refKey(subject), keyOf(guard)),
      ...guarded.map((object) => edge(keyOf(object), refKey(subject))),
    ];
  });
