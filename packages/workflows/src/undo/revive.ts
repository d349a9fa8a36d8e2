import { type Client, disown, onLive } from '@leafward/core';
import {
  ANNOTATION,
  claimRefOf,
  compositeRefOf,
  connectionSecretOf,
  controllerOf,
  describe,
  describeRef,
  FINALIZER,
  finalizersOf,
  inventoryOf,
  isClaim,
  isComposite,
  isDeleting,
  isOnLeafwardRuntime,
  isOwnedBy,
  isParentOf,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  messageOf,
  ownersOf,
  refKey,
  refsBeneath,
  UserError,
} from '@leafward/model';
import { formerRefOf } from '@leafward/model/api';
import { annotate } from './live.ts';
import { pauseWithKeepers, resumeKeepers } from './pause.ts';
import { recordLettingGo } from './record.ts';
import { copyFrom, isReleased, isTombstoneOf, latestTombstones, recordRelease } from './tombstones.ts';

// A deletionTimestamp cannot be taken back, so a terminating object is let go and made again.

const OURS: readonly string[] = [
  FINALIZER.claim,
  FINALIZER.composite,
  FINALIZER.managed,
  FINALIZER.guard,
  FINALIZER.foreground,
];

const isReplaceable = (object: KubeObject) =>
  isClaim(object) || isComposite(object) || isOnLeafwardRuntime(object);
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

/**
 * The owners, and the claim, that are not being deleted. Each would make the object again once it is gone, as the
 * composite that waits for a ReleasedComposite would make its resources.
 */
async function livingKeepers(client: Client, object: KubeObject): Promise<KubeObject[]> {
  const owners = ownersOf(object).map((owner) => ({ ...owner, namespace: object.metadata.namespace }));
  const namesake = formerRefOf(object);
  const refs = [...owners, claimRefOf(object) ?? namesake ?? []].flat();
  const found = await Promise.all(refs.map((ref) => client.get(ref)));
  const keeps = (keeper: KubeObject) =>
    isOwnedBy(object, keeper) ||
    compositeRefOf(keeper)?.name === object.metadata.name ||
    (!!namesake && refKey(namesake) === keyOf(keeper));
  return found.filter((keeper): keeper is KubeObject => !!keeper && !isDeleting(keeper) && keeps(keeper));
}

/** Its children, and those that were cut loose, by a release or by an interrupted run. */
async function readBeneath(client: Client, object: KubeObject): Promise<KubeObject[]> {
  const found = await Promise.all(refsBeneath(object).map((ref) => client.get(ref)));
  const tree = labelOf(object, LABEL.composite) ?? object.metadata.name;
  function isLoose(child: KubeObject): boolean {
    if (!isClaim(object)) return !controllerOf(child) && labelOf(child, LABEL.composite) === tree;
    const claim = claimRefOf(child);
    return claim !== undefined && refKey(claim) === keyOf(object);
  }
  return found.filter(
    (child): child is KubeObject => !!child && (isParentOf(object, child) || isLoose(child)),
  );
}

/** The Tombstone comes first, so that nothing is lost if the copy is never made. */
async function replace(client: Client, object: KubeObject, keepers: readonly KubeObject[] | undefined) {
  const tombstone = await onLive(client, object, async (live) => {
    assertRevivable(live);
    const written = await recordRelease(client, live);
    if (isOnLeafwardRuntime(live))
      await recordLettingGo(client, live, '"leafward restore" handed its thing to a copy');
    const target = connectionSecretOf(live);
    const secret = target && (await client.get(target));
    if (secret && isOwnedBy(secret, live)) await disown(client, secret, live);
    await client.mergePatch(live, { metadata: { finalizers: null } });
    return written;
  });
  if (!tombstone) return false;
  const ownerReferences = ownersOf(object).filter(({ uid }) =>
    keepers?.some((it) => it.metadata.uid === uid),
  );
  const copy = copyFrom(tombstone, { alone: keepers?.length === 0 });
  await client.create({ ...copy, metadata: { ...copy.metadata, ownerReferences } }).catch((cause) => {
    const wayOut = `leafward restore tombstone/${tombstone.metadata.name}`;
    throw new UserError(
      `the copy of ${describe(object)} was not made: ${messageOf(cause)}; mend that, and run: ${wayOut}`,
      { cause },
    );
  });
  await onLive(client, tombstone, (live) => client.delete(live));
  return true;
}

/** An interrupted run may have let one of the object's children go, and not got as far as its copy. */
async function finishReplacements(client: Client, object: KubeObject): Promise<void> {
  const all = await latestTombstones(client);
  for (const ref of refsBeneath(object)) {
    const tombstone = all.find(isTombstoneOf(ref));
    const tree = isClaim(object) ? ref.name : labelOf(object, LABEL.composite);
    if (!tombstone || !isReleased(tombstone) || labelOf(tombstone, LABEL.composite) !== tree) continue;
    const live = (await client.get(ref)) ?? (await client.create(copyFrom(tombstone, { alone: false })));
    if (!isDeleting(live)) await onLive(client, tombstone, (it) => client.delete(it));
  }
}

/** `keepers` are given for the object at the top. What is beneath it is adopted by its copy. */
async function reviveTree(
  client: Client,
  object: KubeObject,
  revival: Revival,
  keepers?: readonly KubeObject[],
) {
  if (!isOnLeafwardRuntime(object)) {
    // Stops the teardown where it is. The copy is not paused.
    const paused = await annotate(client, object, { [ANNOTATION.paused]: 'true' });
    if (paused) await finishReplacements(client, paused);
    const children = paused ? await readBeneath(client, paused) : [];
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
        await reviveTree(client, live, revival);
      else revival.lost.push(describe(child));
    }
  }
  if (await replace(client, object, keepers)) revival.replaced.push(object);
  else if (keepers)
    throw new UserError(`the delete of ${describe(object)} finished meanwhile; run restore again`);
  else revival.lost.push(describe(object));
}

/** Replaces a terminating object, and those beneath it, with live copies that adopt what still exists. */
export async function revive(client: Client, object: KubeObject): Promise<Revival> {
  const revival: Revival = { replaced: [], lost: [] };
  const keepers = await livingKeepers(client, object);
  const paused = await pauseWithKeepers(client, object, keepers);
  if (!paused) throw new UserError(`the delete of ${describe(object)} finished meanwhile; run restore again`);
  await reviveTree(client, paused, revival, keepers).finally(() => resumeKeepers(client, paused));
  return revival;
}
