import type { Part, Picture } from '../../documents.ts';
import { titleOf } from '../words.ts';

type Edge = Picture['edges'][number];

/** What is drawn. It holds no state, so a change of state never moves anything. */
export type Item =
  /** One object. What lies beneath it, if anything, is drawn as dots. */
  | Readonly<{ type: 'card'; id: string; dots: readonly string[] }>
  /** Siblings that are drawn as one, with a dot each. */
  | Readonly<{ type: 'stack'; id: string; dots: readonly string[] }>
  /** An owner, around what it owns. */
  | Readonly<{ type: 'box'; id: string; items: readonly Item[]; arrows: readonly Arrow[] }>;

/** Between two items of one box. It stands for all the edges between what is in them. */
export type Arrow = Readonly<{ from: string; to: string; edges: readonly Edge[] }>;

/** Which siblings make one stack: none, those of one kind and one place in the order, or those of one place. */
type Stacking = 'none' | 'kind' | 'rank';

/** About as many as can be read on a laptop's screen. */
export const MAX_CARDS = 24;
const MIN_STACK = 3;
const NATURAL = new Intl.Collator('en', { numeric: true });

export const partsIn = (part: Part): Part[] => [part, ...part.children.flatMap(partsIn)];

/** A dot in a stack also stands for what lies beneath its object. */
export const standsFor = ({ type }: Item, dot: Part): Part[] => (type === 'stack' ? partsIn(dot) : [dot]);

function groupBy<Value>(values: Iterable<Value>, keyOf: (value: Value) => string): Map<string, Value[]> {
  const groups = new Map<string, Value[]>();
  for (const value of values) {
    const group = groups.get(keyOf(value));
    if (group) group.push(value);
    else groups.set(keyOf(value), [value]);
  }
  return groups;
}

/** The edges that lead from one item to another, given the item that each object is in. */
function arrowsBetween(homeOf: ReadonlyMap<string, string>, edges: readonly Edge[]): Arrow[] {
  const links = edges.flatMap((edge) => {
    const [from, to] = [homeOf.get(edge.from), homeOf.get(edge.to)];
    return from && to && from !== to ? [{ from, to, edge }] : [];
  });
  return [...groupBy(links, ({ from, to }) => `${from}\n${to}`).values()].flatMap(([first, ...rest]) =>
    first ? [{ from: first.from, to: first.to, edges: [first, ...rest].map(({ edge }) => edge) }] : [],
  );
}

const homesOf = (groups: Iterable<readonly [string, readonly Part[]]>) =>
  new Map([...groups].flatMap(([id, group]) => group.flatMap(partsIn).map(({ key }) => [key, id] as const)));

/** How long the longest chain of dependents above each sibling is. A cycle is cut where it is met. */
function ranker(siblings: readonly Part[], edges: readonly Edge[]): (key: string) => number {
  const arrows = arrowsBetween(homesOf(siblings.map((sibling) => [sibling.key, [sibling]])), edges);
  const arrowsTo = groupBy(arrows, ({ to }) => to);
  const ranks = new Map<string, number>();
  return function rankOf(key): number {
    if (!ranks.has(key)) {
      ranks.set(key, 0);
      ranks.set(key, Math.max(0, ...(arrowsTo.get(key) ?? []).map(({ from }) => rankOf(from) + 1)));
    }
    return ranks.get(key) ?? 0;
  };
}

function foldTo(part: Part, edges: readonly Edge[], stacking: Stacking, depth: number): Item {
  const id = part.key;
  // Not by their generated names, so that every claim of one Composition looks the same.
  const children = part.children.toSorted((a, b) => NATURAL.compare(titleOf(a), titleOf(b)));
  if (children.length === 0 || depth === 0)
    return { type: 'card', id, dots: children.flatMap(partsIn).map(({ key }) => key) };
  const rankOf = ranker(children, edges);
  const alike = groupBy(children, ({ key, object }) =>
    stacking === 'none' ? key : `stack ${id} ${rankOf(key)} ${stacking === 'kind' ? object.kind : ''}`,
  );
  const groups = [...alike].flatMap(([stack, group]): [string, Part[]][] =>
    group.length >= MIN_STACK ? [[stack, group]] : group.map((child) => [child.key, [child]]),
  );
  const items = groups.map(([stack, group]): Item => {
    const only = group.length === 1 && group[0];
    // An owner with one child, such as a claim, takes no room worth saving.
    if (only) return foldTo(only, edges, stacking, children.length === 1 ? depth : depth - 1);
    return { type: 'stack', id: stack, dots: group.map(({ key }) => key) };
  });
  const places = new Map(groups.map(([key], i) => [key, i]));
  const placeOf = ({ from, to }: Arrow) => (places.get(from) ?? 0) * groups.length + (places.get(to) ?? 0);
  const byPlace = (a: Arrow, b: Arrow) => placeOf(a) - placeOf(b);
  return { type: 'box', id, items, arrows: arrowsBetween(homesOf(groups), edges).sort(byPlace) };
}

export const cardsIn = (item: Item): Item[] => (item.type === 'box' ? item.items.flatMap(cardsIn) : [item]);

/** Folds a tree no more than it takes to make it legible. */
export function fold({ root, edges }: Picture): Item {
  const whole = Number.POSITIVE_INFINITY;
  const attempts: [Stacking, number][] = [
    ['none', whole],
    ['kind', whole],
    ['kind', 2],
    ['kind', 1],
  ];
  for (const [stacking, depth] of attempts) {
    const item = foldTo(root, edges, stacking, depth);
    if (cardsIn(item).length <= MAX_CARDS) return item;
  }
  return foldTo(root, edges, 'rank', 1);
}
