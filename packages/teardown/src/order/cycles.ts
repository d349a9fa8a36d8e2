import { alg, Graph } from '@dagrejs/graphlib';

export type Arc = Readonly<{ from: string; to: string }>;

/** For each node that lies on a cycle, all the nodes that it shares cycles with, itself among them. */
export function cyclesOf(arcs: readonly Arc[]): Map<string, readonly string[]> {
  const graph = new Graph();
  for (const { from, to } of arcs) graph.setEdge(from, to);
  return new Map(alg.findCycles(graph).flatMap((cycle) => cycle.map((node) => [node, cycle] as const)));
}

export const liesOnCycle = ({ from, to }: Arc, cycles: ReadonlyMap<string, readonly string[]>): boolean =>
  cycles.has(from) && cycles.get(from) === cycles.get(to);
