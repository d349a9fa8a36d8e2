import { describe, isDeleting, type KubeObject } from '@leafward/model';
import type { LockEntry } from '@leafward/model/api';
import { parseReference, sourceOf } from '@leafward/xpkg/reference';
import { resolve } from '../revisions/decide/dependencies.ts';
import { imageOf, inChargeOf, stateOf } from '../state/revision.ts';
import type { Graph } from '../state/store.ts';

export type Plan = Readonly<{
  entries: readonly LockEntry[];
  /** The packages whose dependencies are not met. */
  unresolved: readonly string[];
}>;

/** One entry for each revision in charge. Those that are there keep their place, and what only Crossplane knew. */
export function decide(graph: Graph, locked: readonly LockEntry[]): Plan {
  const active = graph.packages.flatMap(({ pkg, revisions }): [KubeObject, KubeObject][] => {
    const revision = inChargeOf(revisions);
    return revision && !isDeleting(revision) ? [[pkg, revision]] : [];
  });
  const entries = active.flatMap(([{ apiVersion, kind }, revision]) => {
    const { name } = revision.metadata;
    const reference = parseReference(imageOf(revision));
    const old = locked.find((entry) => entry.name === name);
    if (!reference) return old ?? [];
    const dependencies = stateOf(revision).dependencies ?? old?.dependencies ?? [];
    return {
      ...(old ?? { apiVersion, kind }),
      name,
      source: sourceOf(reference),
      version: reference.tagOrDigest,
      dependencies,
    };
  });
  const placeOf = ({ name }: LockEntry) =>
    locked.findIndex((entry) => entry.name === name) + 1 || locked.length + 1;
  const unresolved = active.filter(([pkg, revision]) => {
    const { missing, problems } = resolve(graph, pkg, revision);
    return missing.length + problems.length > 0;
  });
  return {
    entries: entries.sort((a, b) => placeOf(a) - placeOf(b)),
    unresolved: unresolved.map(([pkg]) => describe(pkg)),
  };
}
