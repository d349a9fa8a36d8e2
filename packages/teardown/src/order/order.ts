import { ANNOTATION, annotationOf, keyOf, type Manifest, membersOf, type Tree } from '@leafward/model';
import { inferEdges } from '../infer/infer.ts';
import { cyclesOf, liesOnCycle } from './cycles.ts';
import { declaredEdges } from './declared.ts';
import { type Edge, isInferred } from './edge.ts';
import { guardEdges, type UsageIndex, usageEdges } from './usages.ts';

/** An edge as one owner sees it: an end that lies within a nested composite counts as that composite. */
export type Link = Readonly<{ from: string; to: string; edge: Edge }>;

export type Order = Readonly<{
  /** Between the owner's children. */
  links: readonly Link[];
  /** Inferred, and given up because they lay on a cycle. */
  dropped: readonly Link[];
  /** What is left of the cycles, all of it declared. */
  cycles: ReadonlyMap<string, readonly string[]>;
}>;

/** What gives way in a cycle, the least certain first. */
const YIELDING: readonly ((link: Link) => boolean)[] = [
  ({ edge }) => edge.source === 'attachment',
  ({ edge }) => edge.source === 'external-id',
  ({ edge }) => isInferred(edge),
  // Two nested composites may each use a part of the other. The holds on those parts keep the order.
  ({ from, to, edge }) => from !== edge.from || to !== edge.to,
];

function breakCycles(all: readonly Link[]): Order {
  let links = all;
  let cycles = cyclesOf(links);
  for (const yields of YIELDING) {
    if (cycles.size === 0) break;
    links = links.filter((link) => !(yields(link) && liesOnCycle(link, cycles)));
    cycles = cyclesOf(links);
  }
  const kept = new Set(links);
  return { links, cycles, dropped: all.filter((link) => !kept.has(link) && isInferred(link.edge)) };
}

/** The order in which an owner's children have to go. */
export function orderOf(owner: Manifest, children: readonly Tree[], usagesOf: UsageIndex): Order {
  const members = children.flatMap(membersOf);
  const childOf = new Map(
    children.flatMap((child) => membersOf(child).map((member) => [keyOf(member), keyOf(child.object)])),
  );
  const edges = [
    ...usageEdges(childOf.keys(), usagesOf),
    ...guardEdges(members),
    ...declaredEdges(
      owner,
      children.map(({ object }) => object),
    ),
    ...(annotationOf(owner, ANNOTATION.inferOrder) === 'false' ? [] : inferEdges(members)),
  ];
  const lift = (key: string) => childOf.get(key) ?? key;
  const order = breakCycles(
    edges
      .map((edge) => ({ from: lift(edge.from), to: lift(edge.to), edge }))
      .filter(({ from, to }) => from !== to),
  );
  return { ...order, links: order.links.filter(({ from, to }) => childOf.has(from) && childOf.has(to)) };
}

/**
 * What the rest of a tree needs of a nested composite. Its owner deletes it only in its turn, but a person, a
 * namespace's deletion or an XRD's may get there first. `lineage` runs from the root down to the composite, and
 * `orders` holds the order of each but the last. Edges to a composite itself count only if the `whole` is going.
 */
export function demandsOn(lineage: readonly Manifest[], orders: readonly Order[], whole: boolean): Edge[] {
  const keys = lineage.map(keyOf);
  const nested = keys.at(-1) ?? '';
  return orders
    .flatMap(({ links, cycles }, depth) =>
      links.filter((link) => link.to === keys[depth + 1] && !liesOnCycle(link, cycles)),
    )
    .flatMap(({ edge }) => {
      if (!keys.includes(edge.to)) return [edge];
      return whole ? [{ ...edge, to: nested }] : [];
    });
}
