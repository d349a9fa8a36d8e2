import {
  ANNOTATION,
  connectionSecretOf,
  describe,
  describeRef,
  FINALIZER,
  finalizersOf,
  inventoryOf,
  isDeleting,
  isOwnedBy,
  type KubeObject,
  keyOf,
  type OwnerReference,
  ownersOf,
  refKey,
  UserError,
} from '@leafward/core/objects';
import { type Client, disown, isStale } from '@leafward/core/runtime';
import { managedKindOf } from '@leafward/managed';
import { isClaim, isComposite } from '@leafward/teardown';
import { annotate, beneath, onLive } from './live.ts';
import { copyFrom, recordRelease } from './tombstones.ts';

// A deletionTimestamp cannot be taken back, so a terminating object is let go and made again.

const OURS: readonly string[] = [
  FINALIZER.claim,
  FINALIZER.composite,
  FINALIZER.managed,
  FINALIZER.guard,
  FINALIZER.foreground,
];

const isReplaceable = (object: KubeObject) =>
  isClaim(object) || isComposite(object) || !!managedKindOf(object);
const othersFinalizers = (object: KubeObject) => finalizersOf(object).filter((name) => !OURS.includes(name));

export function assertRevivable(object: KubeObject): void {
  if (!isReplaceable(object)) {
    throw new UserError(
      `${describe(object)} is being deleted by its own controller, which Leafward cannot undo`,
    );
  }
  const others = othersFinalizers(object);
  if (others.length > 0) {
    throw new UserError(
      `${describe(object)} still has the finalizer ${others.join(', ')}, which only its owner may remove`,
    );
  }
}

export type Revival = {
  /** Each as it was before it was replaced. */
  replaced: KubeObject[];
  /** What the delete had already taken, or is still taking. */
  lost: string[];
};

async function livingOwners(client: Client, object: KubeObject): Promise<OwnerReference[]> {
  const living = [];
  for (const ref of ownersOf(object)) {
    const owner = await client.get({ ...ref, namespace: object.metadata.namespace });
    if (owner?.metadata.uid === ref.uid && !isDeleting(owner)) living.push(ref);
  }
  return living;
}

/** The Tombstone comes first, so that a run that is cut short can be finished by another. */
async function replace(client: Client, object: KubeObject, isRoot: boolean): Promise<boolean> {
  const ownerReferences = await livingOwners(client, object);
  const tombstone = await onLive(client, object, async (live) => {
    const written = await recordRelease(client, live);
    const target = connectionSecretOf(live);
    const secret = target && (await client.get(target));
    if (secret && isOwnedBy(secret, live)) await disown(client, secret, live);
    assertRevivable(live);
    await client.mergePatch(live, { metadata: { finalizers: null } });
    return written;
  });
  if (!tombstone) return false;
  const copy = copyFrom(tombstone, { alone: isRoot && ownerReferences.length === 0 });
  await client.create({ ...copy, metadata: { ...copy.metadata, ownerReferences } }).catch((error) => {
    // A living composite has made it again already.
    if (!isStale(error)) throw error;
  });
  await onLive(client, tombstone, (live) => client.delete(live));
  return true;
}

async function reviveTree(client: Client, object: KubeObject, revival: Revival, isRoot: boolean) {
  if (!managedKindOf(object)) {
    // Stops the teardown where it is. The copy is not paused.
    const paused = await annotate(client, object, { [ANNOTATION.paused]: 'true' });
    const children = paused ? await beneath(client, paused) : [];
    const present = new Set(children.map(keyOf));
    revival.lost.push(
      ...inventoryOf(object)
        .filter((ref) => !present.has(refKey(ref)))
        .map(describeRef),
    );
    for (const child of children) {
      // Cut loose, it is safe from the collector, and the copy adopts it. A delete that is on its way is seen here.
      const live = await onLive(client, child, (it) =>
        isClaim(object) ? Promise.resolve(it) : disown(client, it, object),
      );
      if (live && !isDeleting(live)) continue;
      if (live && isReplaceable(live) && othersFinalizers(live).length === 0)
        await reviveTree(client, live, revival, false);
      else revival.lost.push(describe(child));
    }
  }
  if (await replace(client, object, isRoot)) revival.replaced.push(object);
  else if (isRoot)
    throw new UserError(`the delete of ${describe(object)} finished meanwhile; run restore again`);
  else revival.lost.push(describe(object));
}

/** Replaces a terminating object, and those beneath it, with live copies that adopt what still exists. */
export async function revive(client: Client, object: KubeObject): Promise<Revival> {
  const revival: Revival = { replaced: [], lost: [] };
  await reviveTree(client, object, revival, true);
  return revival;
}
