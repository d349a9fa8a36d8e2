import { type Client, hasCode, onLive } from '@leafward/core';
import { releasedFor } from '@leafward/inspect/read/released';
import { managedKindOf, TOMBSTONE } from '@leafward/managed';
import {
  describe,
  isClaim,
  isDeleting,
  type KubeObject,
  type ObjectRef,
  refKey,
  refOf,
  sameKind,
  UserError,
} from '@leafward/model';
import {
  byFormerKey,
  formerCompositeOf,
  formerRefOf,
  formerUidOf,
  isReleasedComposite,
  standsAlone,
} from '@leafward/model/api';
import { awaitOutcomes, failure, success } from './outcomes.ts';
import { resumeKeepers } from './pause.ts';
import { assertOpenNamespace } from './reclaim.ts';
import { copyFrom, latestTombstones } from './tombstones.ts';

/** What a deleted composite has left. `saved` is the Tombstone of a ReleasedComposite that an interrupted run replaced. */
export type Left = Readonly<{ composite: ObjectRef; released?: KubeObject; saved?: KubeObject }>;

const recorded = (tombstone: KubeObject) => copyFrom(tombstone, { alone: true });

/** `ref` names a composite or its ReleasedComposite, and `live` is what has that name. Undefined if nothing is left. */
export async function findLeft(client: Client, ref: ObjectRef, live?: KubeObject): Promise<Left | undefined> {
  if (managedKindOf(ref) || sameKind(ref, TOMBSTONE) || (live && (isClaim(live) || !standsAlone(live))))
    return undefined;
  const released = isReleasedComposite(ref) ? live : await releasedFor(client, ref);
  // It is tearing its own resources down, and an earlier namesake's are another matter.
  if (
    live &&
    live !== released &&
    isDeleting(live) &&
    (!released || formerUidOf(released) !== live.metadata.uid)
  )
    return undefined;
  const key = refKey((released && formerRefOf(released)) ?? ref);
  // Whoever may not list them has written none.
  const all = await latestTombstones(client).catch((error) =>
    hasCode(error, 403) ? [] : Promise.reject(error),
  );
  const saved = all.findLast((tombstone) => {
    const copy = recorded(tombstone);
    return isReleasedComposite(copy) && [refKey(refOf(copy)), ...byFormerKey(copy)].includes(key);
  });
  const record = released ?? (saved && recorded(saved));
  const composite = record && formerRefOf(record);
  return composite && { composite, released, saved };
}

async function awaitHandover(client: Client, composite: KubeObject, timeoutMs: number): Promise<void> {
  const isOver = (live?: KubeObject) => live?.metadata.uid !== composite.metadata.uid;
  const stays = `${describe(composite)} is still handing its resources over; try: leafward why`;
  const outcomeOf = (live?: KubeObject) => (isOver(live) ? success('') : failure(stays));
  const [outcome] = await awaitOutcomes(client, [{ ref: refOf(composite), isOver, outcomeOf }], timeoutMs);
  if (outcome && !outcome.succeeded) throw new UserError(outcome.message);
}

export type Means = Readonly<{ timeoutMs: number; stopDeletion(released: KubeObject): Promise<unknown> }>;

/** Sees to it that the ReleasedComposite is live and that the composite exists. The controller does the rest. */
export async function restoreLeft(
  client: Client,
  left: Left,
  { timeoutMs, stopDeletion }: Means,
): Promise<void> {
  const { composite, saved } = left;
  // It is made with the caller's rights, from what may have been written with a tenant's.
  if (composite.namespace && (await client.discovery.findServed(composite))?.namespaced === false) {
    throw new UserError(
      `a ReleasedComposite in namespace ${composite.namespace} cannot stand for a ${composite.kind}, which is cluster-scoped; nothing was changed`,
    );
  }
  // A tenant may not read the namespace, and needs no check: a composite that is refused costs nothing.
  if (!left.released || isDeleting(left.released)) await assertOpenNamespace(client, composite.namespace);
  const namesake = await client.get(composite);
  const isHandingOver = !!namesake && !!left.released && formerUidOf(left.released) === namesake.metadata.uid;
  if (isHandingOver) await awaitHandover(client, namesake, timeoutMs);

  const released = left.released ?? (saved && (await client.create(recorded(saved))));
  if (!released) return;
  if (isDeleting(released)) await stopDeletion(released);
  else if (saved) await onLive(client, saved, (live) => client.delete(live));
  if (!isDeleting(released)) await resumeKeepers(client, released);
  if (!namesake || isHandingOver) await client.create(formerCompositeOf(released));
}
