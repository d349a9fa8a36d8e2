import { alg, Graph } from '@dagrejs/graphlib';
import { indexBy } from '../collections.ts';

export type Arc = Readonly<{ from: string; to: string }>;

/** Peels off the arcs that no cycle leads to. That is nearly always all of them, and far cheaper than a search. */
function arcsFromCycles(arcs: readonly Arc[]): Arc[] {
  const leaving = indexBy(arcs, ({ from }) => from);
  const entering = new Map<string, number>();
  for (const { to } of arcs) entering.set(to, (entering.get(to) ?? 0) + 1);
  const free = [...leaving.keys()].filter((node) => !entering.has(node));
  for (const node of free) {
    for (const { to } of leaving.get(node) ?? []) {
      const left = (entering.get(to) ?? 0) - 1;
      entering.set(to, left);
      if (left === 0) free.push(to);
    }
    leaving.delete(node);
  }
  return [...leaving.values()].flat();
}

/** For each node that lies on a cycle, all the nodes that it shares cycles with, itself among them. */
export function cyclesOf(arcs: readonly Arc[]): Map<string, readonly string[]> {
  const graph = new Graph();
  for (const { from, to } of arcsFromCycles(arcs)) graph.setEdge(from, to);
  return new Map(alg.findCycles(graph).flatMap((cycle) => cycle.map((node) => [node, cycle] as const)));
}

export const liesOnCycle = ({ from, to }: Arc, cycles: ReadonlyMap<string, readonly string[]>): boolean =>
  cycles.has(from) && cycles.get(from) === cycles.get(to);
