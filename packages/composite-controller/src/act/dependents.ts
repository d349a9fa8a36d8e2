import {
  type KubeObject,
  keyOf,
  membersOf,
  type ObjectRef,
  type Read,
  readTree,
  refKey,
  refsBeneath,
  type Tree,
} from '@leafward/model';
import { DELETION_GUARD } from '@leafward/model/api';
import { chainAbove } from '@leafward/observation/composite/relatives';
import {
  bySubject,
  byUsed,
  byUser,
  isUsedFromOutside,
  type Surroundings,
  type UsageIndex,
  usedBy,
} from '@leafward/teardown';
import { limitFunction } from 'p-limit';
import { type Context, REQUESTS_PER_COMPOSITE } from '../context.ts';

export const readerOf = ({ lookup }: Context): Read =>
  limitFunction((ref: ObjectRef) => lookup.composed(ref), { concurrency: REQUESTS_PER_COMPOSITE });

export const usageIndexOf =
  ({ lookup, usages }: Context): UsageIndex =>
  (key) => {
    lookup.note(key);
    return usages.flatMap((cache) => cache.find(byUsed, key));
  };

/** The tree that an owner is in, and the other trees through which a cycle could lead back to it. */
export async function surroundingsOf(
  context: Context,
  owner: KubeObject,
  children: readonly Tree[],
): Promise<Surroundings> {
  const guardCache = await context.lookup.cacheOf(DELETION_GUARD);
  const guardsOf = (objects: readonly KubeObject[]) =>
    objects.flatMap((it) => guardCache.find(bySubject, keyOf(it)));
  const usagesBy = (key: string) => context.usages.flatMap((cache) => cache.find(byUser, key));
  const read = readerOf(context);
  // The owner's own resources have been read already.
  const own = new Set(refsBeneath(owner).map(refKey));
  const treeAround = async (object: KubeObject) =>
    readTree((await chainAbove(context, object)).at(-1) ?? object, async (ref) =>
      own.has(refKey(ref)) ? undefined : read(ref),
    );

  const trees = [await treeAround(owner)];
  const members = [...trees, ...children].flatMap(membersOf);
  if (!isUsedFromOutside(members, usageIndexOf(context), guardsOf(members)))
    return { trees, guards: guardsOf(members) };

  // What a tree uses is little, while its users can be thousands, so a cycle is followed in that direction.
  const seen = new Set(members.map(keyOf));
  const pending = usedBy(members, usagesBy, guardCache.list());
  for (const ref of pending) {
    if (seen.has(refKey(ref))) continue;
    seen.add(refKey(ref));
    // A tree that cannot be read shows no cycle, and the order stays as it is.
    const tree = await read(ref)
      .then((object) => object && treeAround(object))
      .catch(() => undefined);
    if (!tree) continue;
    trees.push(tree);
    for (const member of membersOf(tree)) seen.add(keyOf(member));
    pending.push(...usedBy(membersOf(tree), usagesBy, guardCache.list()));
  }
  return { trees, guards: guardsOf([...trees, ...children].flatMap(membersOf)) };
}
