import { type Arc, cyclesOf, liesOnCycle } from './cycles.ts';
import { type Edge, isInferred } from './edge.ts';
import type { Forest, Place } from './forest.ts';

// A teardown deadlocks if its events wait for each other in a circle. The events are "this object is gone", named
// by the object's key, and "this owner is deleted", which comes before anything beneath it is deleted.

export type Constraint = Readonly<{
  edge: Edge;
  /** Absent for an edge between two trees, which only a hold keeps. */
  place?: Place;
  /** The dependency outlasts its dependent even if the edge is dropped. */
  enforced?: boolean;
  /** The owner has turned inference off. */
  ignored?: boolean;
}>;

export type Resolution = Readonly<{
  kept: readonly Constraint[];
  dropped: readonly Constraint[];
  /** Those of the kept that order only their two ends, and not the nested composites that these are in. */
  nested: ReadonlySet<Constraint>;
  /** The suspected waits that would never end. */
  contradicted: readonly Arc[];
  /** The declared cycles, under the key of each member. */
  cycles: ReadonlyMap<string, readonly string[]>;
}>;

type Test = (constraint: Constraint) => boolean;

const LEAST_CERTAIN_FIRST: readonly Test[] = [
  ({ edge }) => edge.source === 'attachment',
  ({ edge }) => edge.source === 'external-id',
  ({ edge, enforced }) => isInferred(edge) && !enforced,
];

/** Outer edges go first: a cycle through a nested composite takes in every edge inside it, needed or not. */
function fromOutsideIn(constraints: readonly Constraint[], tests: readonly Test[]): Test[] {
  const depths = [...new Set(constraints.map(({ place }) => place?.depth ?? 0))].sort((a, b) => a - b);
  return depths.flatMap((depth) =>
    tests.map(
      (test): Test =>
        (it) =>
          it.place?.depth === depth && test(it),
    ),
  );
}

/** A guard that is deleted ahead of its subject lets go, so its place in the order is given up last. */
const GUARDS_LAST: readonly Test[] = [({ edge }) => edge.source !== 'guard', () => true];

const isLifted = ({ edge, place }: Constraint) =>
  place !== undefined && (place.link.from !== edge.from || place.link.to !== edge.to);

/** Takes out the constraints that lie on a cycle, those that pass the first test first, until none is left. */
function withoutCycles(
  constraints: readonly Constraint[],
  arcOf: (constraint: Constraint) => Arc,
  fixed: readonly Arc[],
  tests: readonly Test[],
): Readonly<{ kept: readonly Constraint[]; dropped: readonly Constraint[]; hasCycles: boolean }> {
  let kept = constraints;
  let dropped: readonly Constraint[] = [];
  let cycles = cyclesOf([...fixed, ...kept.map(arcOf)]);
  for (const test of tests) {
    if (cycles.size === 0) break;
    const yielding = new Set(kept.filter((it) => test(it) && liesOnCycle(arcOf(it), cycles)));
    if (yielding.size === 0) continue;
    dropped = [...dropped, ...yielding];
    kept = kept.filter((it) => !yielding.has(it));
    cycles = cyclesOf([...fixed, ...kept.map(arcOf)]);
  }
  return { kept, dropped, hasCycles: cycles.size > 0 };
}

/**
 * Gives up as much of the order as it takes for the teardown to end. Declared edges always stay. `suspected` waits
 * may or may not exist, so they cost no edge: they make nested composites go together, or else give way.
 */
export function breakDeadlocks(
  forest: Forest,
  all: readonly Constraint[],
  suspected: readonly Arc[],
): Resolution {
  const deleted = (key: string) => (forest.isOwner(key) ? `deleted ${key}` : key);
  const beforeDelete = ({ from, to }: Arc): Arc => ({ from, to: deleted(to) });
  const exact = ({ edge }: Constraint) => beforeDelete(edge);
  const lifted = ({ edge, place }: Constraint) => beforeDelete(place?.link ?? edge);

  const ends = new Set<string>();
  for (const { edge } of all) ends.add(edge.from).add(edge.to);
  for (const { from, to } of suspected) ends.add(from).add(to);
  const involved = new Set([...ends].flatMap((key) => forest.pathTo(key)));
  const ownership = [...involved].flatMap((key): Arc[] => {
    const owner = forest.pathTo(key).at(-2);
    return [
      ...(forest.isOwner(key) ? [{ from: deleted(key), to: key }] : []),
      ...(owner ? [beforeDelete({ from: deleted(owner), to: key }), { from: key, to: owner }] : []),
    ];
  });
  const fixed = [...ownership, ...all.flatMap(({ edge, enforced }) => (enforced ? [edge] : []))];

  const wanted = all.filter(({ ignored }) => !ignored);
  const { kept, dropped, hasCycles } = withoutCycles(wanted, exact, fixed, [
    ...fromOutsideIn(wanted, LEAST_CERTAIN_FIRST),
    ({ edge }) => isInferred(edge),
  ]);
  const liftable = kept.filter(isLifted);
  const nested =
    liftable.length > 0
      ? withoutCycles(
          liftable,
          lifted,
          [...fixed, ...suspected, ...kept.map(exact)],
          fromOutsideIn(liftable, GUARDS_LAST),
        ).dropped
      : [];

  const withSuspected = cyclesOf(suspected.length > 0 ? [...fixed, ...suspected, ...kept.map(exact)] : []);

  const declared = kept.filter(({ edge }) => !isInferred(edge));
  const circles = cyclesOf(hasCycles ? [...ownership, ...declared.map(exact)] : []);
  const members = new Map<readonly string[] | undefined, Set<string>>();
  for (const { edge } of declared.filter((it) => liesOnCycle(exact(it), circles))) {
    const circle = circles.get(edge.from);
    members.set(circle, (members.get(circle) ?? new Set()).add(edge.from).add(edge.to));
  }

  return {
    kept,
    dropped,
    nested: new Set(nested),
    contradicted: suspected.filter((arc) => liesOnCycle(arc, withSuspected)),
    cycles: new Map(
      [...members.values()].map((keys) => [...keys]).flatMap((keys) => keys.map((key) => [key, keys])),
    ),
  };
}
