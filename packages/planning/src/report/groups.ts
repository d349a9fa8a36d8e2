import { indexBy } from '@leafward/teardown';
import type { Group, TreeChanges } from '../document.ts';
import { signatureOf } from '../names.ts';

/** `names` are those of the claims and composites in the tree, which its fields may repeat. */
export type NamedTree = Readonly<{ tree: TreeChanges; names: readonly string[] }>;

function likenessOf({ tree: { object, engine, changes }, names }: NamedTree): string {
  const all = [object.name, object.namespace ?? '', ...names, ...changes.map((it) => it.object.name)];
  const details = changes.map(({ fields, note }) => [
    fields?.map(({ before, after }) => [before, after]),
    note,
  ]);
  const outline = changes.map(({ outcome, object, resource, later, fields }) => [
    [outcome, object.kind, resource, later],
    fields?.map(({ before, after, ...rest }) => rest),
  ]);
  return JSON.stringify([engine, outline]) + signatureOf(details, all);
}

/** Trees with the same result, but for their names, form a group. */
export const grouped = (trees: readonly NamedTree[]): Group[] =>
  [...indexBy(trees, likenessOf).values()].map((alike) => ({
    count: alike.length,
    composites: alike.map(({ tree }) => tree),
  }));
