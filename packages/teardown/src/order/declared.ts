import {
  ANNOTATION,
  annotationList,
  keyOf,
  listSome,
  type Manifest,
  recordedOrder,
  type SequenceOrder,
} from '@leafward/model';
import { indexBy } from '../collections.ts';
import { resourceNameOf } from '../tree.ts';
import { cyclesOf } from './cycles.ts';
import type { Edge } from './edge.ts';

/** Past this, a rule's two groups are not linked pair by pair. A thousand after a thousand would be a million edges. */
const MAX_PAIRS = 2_500;

/**
 * Which of `targets` the member at `index` of a group is linked to. In a large rule the members share them out. That
 * keeps the order, since the edges are drawn anew from those that are left: each target waits while any member does.
 */
function shareOf(targets: readonly string[], index: number, members: number): readonly string[] {
  if (targets.length * members <= MAX_PAIRS) return targets;
  const stride = Math.min(members, targets.length);
  return targets.filter((_, i) => i % stride === index % stride);
}

/** Edges among siblings, from the sequencer rules recorded on their owner and from `depends-on`. */
export function declaredEdges(owner: Manifest, children: readonly Manifest[]): Edge[] {
  const byName = indexBy(
    children.map((child) => ({ name: resourceNameOf(child), key: keyOf(child) })),
    ({ name }) => name,
  );
  const sequence = recordedOrder(owner, children);

  // A sequence holds across a member that is absent.
  const presentAmong = (names: readonly string[]) => {
    const earlier = new Set(names);
    for (const other of earlier) {
      if (!byName.has(other)) for (const next of sequence.get(other) ?? []) earlier.add(next);
    }
    return [...earlier].filter((name) => byName.has(name));
  };
  const earlierThan = new Map<string, readonly string[]>();
  const sequenced = [...sequence].filter(([name]) => byName.has(name));
  for (const group of indexBy(sequenced, ([, earlier]) => JSON.stringify(earlier)).values()) {
    const targets = presentAmong(group[0]?.[1] ?? []);
    for (const [index, [name]] of group.entries())
      earlierThan.set(name, shareOf(targets, index, group.length));
  }

  return children.flatMap((child) => {
    const from = keyOf(child);
    const edgesTo = (names: readonly string[], source: Edge['source'], via: string) =>
      names.flatMap((name) => byName.get(name) ?? []).map(({ key: to }): Edge => ({ from, to, source, via }));
    return [
      ...edgesTo(earlierThan.get(resourceNameOf(child) ?? '') ?? [], 'sequence', 'a sequencer rule'),
      ...edgesTo(annotationList(child, ANNOTATION.dependsOn), 'depends-on', ANNOTATION.dependsOn),
    ];
  });
}

/**
 * One message for each `depends-on` that names none of these resources, nor one that is `expected` later. It
 * may be a typing error, but a function may also leave a resource out, so it cannot fail the render.
 */
export function unknownDependencies(
  resources: ReadonlyMap<string, Manifest>,
  expected: readonly string[],
): string[] {
  const known = new Set([...resources.keys(), ...expected]);
  return [...resources].flatMap(([name, object]) =>
    annotationList(object, ANNOTATION.dependsOn)
      .filter((other) => !known.has(other))
      .map(
        (other) =>
          `resource "${name}": ${ANNOTATION.dependsOn} names "${other}", which is not composed, so it orders nothing`,
      ),
  );
}

/** Why the declared order of these resources, by composition resource name, could never be kept. */
export function declaredCycle(
  resources: ReadonlyMap<string, Manifest>,
  order: SequenceOrder,
): string | undefined {
  const dependencies = [
    ...Object.entries(order),
    ...[...resources].map(([name, object]) => [name, annotationList(object, ANNOTATION.dependsOn)] as const),
  ];
  // The members of a sequencer's group share one list. A node for each list keeps the arcs from multiplying.
  const lists = [...new Set(dependencies.map(([, names]) => names))];
  const listNodes = new Map(lists.map((names, index) => [names, `\0${index}`]));
  const arcs = [
    ...dependencies.map(([from, names]) => ({ from, to: listNodes.get(names) ?? '' })),
    ...[...listNodes].flatMap(([names, from]) => names.map((to) => ({ from, to }))),
  ];
  const [nodes] = cyclesOf(arcs).values();
  const cycle = nodes?.filter((node) => !node.startsWith('\0'));
  if (!cycle) return undefined;
  const fault =
    cycle.length === 1
      ? `resource ${cycle[0]} depends on itself`
      : `resources ${listSome(cycle)} depend on each other in a cycle`;
  return `${fault}, so there is no order to delete in; change ${ANNOTATION.dependsOn} or the sequencer rules`;
}
