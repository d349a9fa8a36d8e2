import type { Client } from '@leafward/core';
import { each } from '@leafward/inspect/each';
import type { ObjectName } from '@leafward/inspect/resolve';
import { type Cluster, type ObjectOptions, resolveRef, withCluster } from '@leafward/inspect/resolve';
import { managedKindOf, readableExternalOf, TOMBSTONE } from '@leafward/managed';
import {
  claimRefOf,
  compositeRefOf,
  describe,
  describeRef,
  isConditionTrue,
  isDeleting,
  type KubeObject,
  LABEL,
  labelOf,
  type Manifest,
  messageOf,
  type ObjectRef,
  refKey,
  refOf,
  sameKind,
  UserError,
} from '@leafward/model';
import { confirm } from '../confirm.ts';
import { onLive } from './live.ts';
import { type Awaited, awaitOutcomes, troubleOf } from './outcomes.ts';
import { assertOpenNamespace, compositeLeftBy, definitionFor, reclaim } from './reclaim.ts';
import { assertRevivable, revive } from './revive.ts';
import { copyFrom, isTombstoneOf, latestTombstones, tombstonesBeneath, withNeeded } from './tombstones.ts';

type Options = ObjectOptions &
  Readonly<{ claim?: Readonly<{ namespace: string; name: string }>; timeout: number; yes?: boolean }>;

/** An object that was made again, and the ID that its external thing had before. */
type Restored = Readonly<{ ref: ObjectRef; id?: string }>;

const restoredFrom = (object: Manifest): Restored => ({
  ref: refOf(object),
  id: readableExternalOf(object)?.id,
});

export const restore = (name: ObjectName, options: Options) =>
  withCluster(options, async (cluster) => {
    const { client } = cluster;
    const ref = resolveRef(cluster, name, options.namespace);
    const object = await client.get(ref);
    const restored = await (object
      ? restoreLive(client, object, options)
      : restoreGone(cluster, ref, options));
    await awaitOutcomes(client, restored.map(readinessOf), options.timeout);
  });

async function restoreLive(client: Client, object: KubeObject, options: Options): Promise<Restored[]> {
  const former = claimRefOf(object);
  const claim = former && (await client.get(former));
  const isBound = claim !== undefined && compositeRefOf(claim)?.name === object.metadata.name;
  // A composite that was deleted with its claim is restored with it, or the claim would delete it again.
  if (claim && isBound && isDeleting(claim)) return restoreLive(client, claim, options);
  const claimRef =
    former && (!isBound || labelOf(object, LABEL.released)) ? { ...former, ...options.claim } : undefined;
  if (options.claim && !claimRef) throw new UserError('--claim is for a composite that has lost its claim');
  if (sameKind(object, TOMBSTONE)) return recreate(client, [object], await latestTombstones(client));
  if (!isDeleting(object) && !claimRef) throw new UserError(`${describe(object)} has not been deleted`);

  await assertOpenNamespace(client, (claimRef ?? object.metadata).namespace);
  if (former && claimRef && refKey(former) !== refKey(claimRef)) {
    await confirm(
      `Give ${describe(object)}, which was ${describeRef(former)}'s, to ${describeRef(claimRef)}?`,
      client,
      options,
    );
  }
  const restored = isDeleting(object) ? await stopDeletion(client, object, options) : [];
  const composite = claimRef && (await client.get(refOf(object)));
  if (!claimRef || !composite) return restored;
  await reclaim(client, composite, claimRef);
  return [...restored, { ref: claimRef }];
}

async function stopDeletion(client: Client, object: KubeObject, options: Options): Promise<Restored[]> {
  assertRevivable(object);
  await confirm(`Replace ${describe(object)}, which is being deleted, with a live copy?`, client, options);
  const { replaced, lost } = await revive(client, object);
  for (const what of lost) console.log(`${what}: too late to stop its delete; it is composed again`);
  return replaced.map(restoredFrom);
}

async function restoreGone(cluster: Cluster, ref: ObjectRef, options: Options): Promise<Restored[]> {
  const { client } = cluster;
  const definition = managedKindOf(ref) ? undefined : await definitionFor(cluster, ref);
  const isClaimKind = definition && !sameKind(definition.composite, ref);
  const all = await latestTombstones(client);
  const own = all.filter(isTombstoneOf(ref));
  const composite =
    isClaimKind && own.length === 0 && (await compositeLeftBy(client, definition.composite, ref));
  if (composite) return restoreLive(client, composite, options);
  if (options.claim) throw new UserError('--claim is for a composite that has lost its claim');

  const tombstones = own.length > 0 || !definition ? own : tombstonesBeneath(ref, all);
  if (tombstones.length === 0) {
    throw new UserError(
      `${describeRef(ref)} was not found, and left no Tombstone; list them with: kubectl get tombstones`,
    );
  }
  if (own.length === 0) {
    console.log(
      `${describeRef(ref)}: nothing records its spec. Apply its manifest again, and it takes over these:`,
    );
  }
  return recreate(client, tombstones, all);
}

async function recreate(client: Client, wanted: readonly KubeObject[], all: readonly KubeObject[]) {
  const tombstones = await withNeeded(client, wanted, all);
  const copies = tombstones.map((tombstone) => ({ tombstone, copy: copyFrom(tombstone, { alone: true }) }));
  await each(copies, async ({ copy }) => {
    if (await client.get(refOf(copy))) throw new UserError(`nothing was changed: ${describe(copy)} exists`);
  });
  const failures: string[] = [];
  await each(copies, async ({ tombstone, copy }) => {
    try {
      await client.create(copy);
      // A managed resource clears its own, once it has taken the thing up.
      if (!managedKindOf(copy)) await onLive(client, tombstone, (live) => client.delete(live));
    } catch (error) {
      failures.push(`${describe(copy)}: ${messageOf(error)}`);
    }
  });
  if (failures.length > 0) {
    const count = `${copies.length - failures.length} of ${copies.length} were made again`;
    throw new UserError(`${count}; mend these, and run restore again:\n${failures.join('\n')}`);
  }
  return copies.map(({ copy }) => restoredFrom(copy));
}

function readinessOf({ ref, id }: Restored): Awaited {
  const isOver = (live?: KubeObject) => isConditionTrue(live, 'Ready');
  function conclude(live?: KubeObject) {
    if (!live || !isOver(live)) {
      return `${describeRef(ref)} is back, but not ready yet: ${troubleOf(live) ?? 'is Leafward running?'}`;
    }
    const isNew = id !== undefined && readableExternalOf(live)?.id !== id;
    const outcome = isNew ? 'its external thing no longer existed; a new, empty one was made' : 'restored';
    return void console.log(`${describeRef(ref)}: ${outcome}`);
  }
  return { ref, isOver, conclude };
}
