import type { Runtime } from '@leafward/core';
import { isDeleting, type KubeObject, parseKey, type Tree, type Wait } from '@leafward/model';
import { demandsOn, type Edge, type Link, orderOf, type UsageIndex } from '@leafward/teardown';
import { removeInOrder } from '@leafward/teardown/remove';

export type RemovalContext = Readonly<{
  runtime: Runtime;
  usagesOf: UsageIndex;
  /** A nested composite's live children, and none for other objects. */
  childrenOf(composite: KubeObject): Promise<readonly KubeObject[]>;
  /** The composites above this one, nearest first. */
  ancestorsOf(composite: KubeObject): Promise<readonly KubeObject[]>;
}>;

export type Removal = Readonly<{
  owner: KubeObject;
  /** All live, controlled children. */
  children: readonly KubeObject[];
  /** Those of them that must go. */
  doomed: readonly KubeObject[];
  foreground: boolean;
}>;

/** `above` guards against owner references that were edited into a loop. */
function treesOf(
  context: RemovalContext,
  objects: readonly KubeObject[],
  above: readonly string[],
): Promise<Tree[]> {
  const treeOf = async (object: KubeObject): Promise<Tree> => ({
    object,
    children: await treesOf(context, await context.childrenOf(object), [...above, object.metadata.uid]),
  });
  return Promise.all(objects.filter(({ metadata }) => !above.includes(metadata.uid)).map(treeOf));
}

/** The members of a tree that lead down to this one, itself the last. */
function pathTo(target: KubeObject, tree: Tree): Tree[] {
  if (tree.object.metadata.uid === target.metadata.uid) return [tree];
  const below = tree.children.flatMap((child) => pathTo(target, child));
  return below.length > 0 ? [tree, ...below] : [];
}

async function demandsFromAbove(
  context: RemovalContext,
  owner: KubeObject,
  usagesOf: UsageIndex,
): Promise<Edge[]> {
  const roots = await treesOf(context, (await context.ancestorsOf(owner)).slice(-1), []);
  const path = roots.flatMap((root) => pathTo(owner, root));
  const orders = path.slice(0, -1).map(({ object, children }) => orderOf(object, children, usagesOf));
  return demandsOn(
    path.map(({ object }) => object),
    orders,
    isDeleting(owner),
  );
}

const describeLink = ({ edge: { from, to, via } }: Link) =>
  `${parseKey(from).name} on ${parseKey(to).name} (${via})`;

/** Removes what may go now, and says why each of the other doomed children is still there. */
export async function removeChildren(context: RemovalContext, removal: Removal): Promise<Wait[]> {
  const { owner, children, doomed, foreground } = removal;
  if (doomed.length === 0) return [];
  const { client, events } = context.runtime;
  const { usagesOf } = context;
  const { waits, dropped } = await removeInOrder(client, {
    owner,
    children: await treesOf(context, children, [owner.metadata.uid]),
    doomed: new Set(doomed.map(({ metadata }) => metadata.uid)),
    // Looking at the whole tree means being woken by all of it, which is needless once every delete is sent.
    demands: doomed.every(isDeleting) ? [] : await demandsFromAbove(context, owner, usagesOf),
    usagesOf,
    foreground,
  });
  if (dropped.length > 0) {
    const links = dropped.map(describeLink).sort().join(', ');
    events.record(
      owner,
      'Warning',
      'InferredOrderDropped',
      `These inferred dependencies lie on a cycle, and are ignored: ${links}`,
    );
  }
  return waits;
}
