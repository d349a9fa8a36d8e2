import type { Client } from '@leafward/core';
import { onLive } from '@leafward/core';
import { each } from '@leafward/inspect/each';
import { type Cluster, twinHint } from '@leafward/inspect/resolve';
import { managedKindOf, readableExternalOf, TOMBSTONE, tombstoneNameOf } from '@leafward/managed';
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
  listSome,
  type Manifest,
  membersOf,
  messageOf,
  type ObjectRef,
  readTree,
  refKey,
  refOf,
  sameKind,
  UserError,
} from '@leafward/model';
import { isReleasedComposite } from '@leafward/model/api';
import type { Reporter } from '../reporter.ts';
import { compositeTombstoneOf, deletedComposites, withDescendants } from './deleted-tree.ts';
import { dryRun } from './dry-run.ts';
import { findHandovers, handOver, isSuccessor } from './handover.ts';
import { type Awaited, awaitOutcomes, failure, success, troubleOf, type UndoOutcome } from './outcomes.ts';
import { resumeKeepers } from './pause.ts';
import { assertOpenNamespace, compositeLeftBy, definitionFor, reclaim } from './reclaim.ts';
import { findLeft, type Left, restoreLeft } from './released.ts';
import { assertRevivable, revive } from './revive.ts';
import {
  copyFrom,
  isCopyMadeFrom,
  isManagedResource,
  isTombstoneOf,
  latestTombstones,
  recordRelease,
  tombstonesBeneath,
  withNeeded,
} from './tombstones.ts';

export type RestoreOptions = Readonly<{
  claim?: Readonly<{ namespace: string; name: string }>;
  timeout: number;
  dryRun?: boolean;
}>;

type Options = RestoreOptions & Readonly<{ reporter: Reporter }>;

const ONLY_WITHOUT_CLAIM = '--claim is for a composite that has lost its claim';

/** An object that was made again, and the ID that its external thing had before. */
type Restored = Readonly<{ ref: ObjectRef; id?: string }>;

const restoredFrom = (object: Manifest): Restored => ({
  ref: refOf(object),
  id: readableExternalOf(object)?.id,
});

/** Undoes the delete of what `ref` names, as far as it can be undone, and waits until that is ready again. */
export async function restore(
  cluster: Cluster,
  ref: ObjectRef,
  given: RestoreOptions,
  reporter: Reporter,
): Promise<UndoOutcome[]> {
  async function write(target: Cluster, reporter: Reporter): Promise<Restored[]> {
    const options = { ...given, reporter };
    const object = await target.client.get(ref);
    return object ? restoreLive(target.client, object, options) : restoreGone(target, ref, options);
  }
  if (given.dryRun) return dryRun(cluster, reporter, write);
  return awaitOutcomes(cluster.client, (await write(cluster, reporter)).map(readinessOf), given.timeout);
}

async function restoreLive(client: Client, object: KubeObject, options: Options): Promise<Restored[]> {
  const left = await findLeft(client, refOf(object), object);
  if (left) return restoreComposite(client, left, options);
  const former = claimRefOf(object);
  const claim = former && (await client.get(former));
  const isBound = claim !== undefined && compositeRefOf(claim)?.name === object.metadata.name;
  // A composite that was deleted with its claim is restored with it, or the claim would delete it again.
  if (claim && isBound && isDeleting(claim)) return restoreLive(client, claim, options);
  const claimRef =
    former && (!isBound || labelOf(object, LABEL.released)) ? { ...former, ...options.claim } : undefined;
  if (options.claim && !claimRef) throw new UserError(ONLY_WITHOUT_CLAIM);
  if (sameKind(object, TOMBSTONE)) return recreate(client, [object], await latestTombstones(client), options);
  if (!isDeleting(object) && !claimRef) return restoreUndeleted(client, object, options);

  await assertOpenNamespace(client, (claimRef ?? object.metadata).namespace);
  if (former && claimRef && refKey(former) !== refKey(claimRef)) {
    await options.reporter.confirm(
      `Give ${describe(object)}, which was ${describeRef(former)}'s, to ${describeRef(claimRef)}?`,
    );
  }
  const restored = isDeleting(object) ? await stopDeletion(client, object, options) : [];
  const composite = claimRef && (await client.get(refOf(object)));
  if (!claimRef || !composite) return restored;
  await reclaim(client, composite, claimRef);
  return [...restored, { ref: claimRef }];
}

async function restoreComposite(client: Client, left: Left, options: Options): Promise<Restored[]> {
  if (options.claim) throw new UserError(ONLY_WITHOUT_CLAIM);
  const restored: Restored[] = [];
  await restoreLeft(client, left, {
    timeoutMs: options.timeout,
    stopDeletion: async (released) => restored.push(...(await stopDeletion(client, released, options))),
  });
  // The copy of the ReleasedComposite goes as soon as the composite is back.
  return [...restored.filter(({ ref }) => !isReleasedComposite(ref)), { ref: left.composite }];
}

/** A live object may be the copy that an interrupted run made, or be refused what its namesake left. */
async function restoreUndeleted(client: Client, object: KubeObject, options: Options): Promise<Restored[]> {
  const hadPaused = await resumeKeepers(client, object);
  const members = membersOf(await readTree(object, (ref) => client.get(ref)));
  const all = await latestTombstones(client);
  const left = new Set(members.flatMap((member) => all.findLast((it) => isSuccessor(member, it)) ?? []));
  if (left.size > 0 && !hadPaused) return recreate(client, [...left], all, options);
  const spent = all.find((it) => isCopyMadeFrom(object, it));
  if (spent) await onLive(client, spent, (live) => client.delete(live));
  if (!spent && !hadPaused) throw new UserError(`${describe(object)} has not been deleted`);
  return [restoredFrom(object)];
}

async function stopDeletion(client: Client, object: KubeObject, options: Options): Promise<Restored[]> {
  assertRevivable(object);
  await options.reporter.confirm(`Replace ${describe(object)}, which is being deleted, with a live copy?`);
  const { replaced, lost } = await revive(client, object);
  for (const what of lost) options.reporter.say(`${what}: too late to stop its delete; it is composed again`);
  return replaced.map(restoredFrom);
}

async function restoreGone(cluster: Cluster, ref: ObjectRef, options: Options): Promise<Restored[]> {
  const { client } = cluster;
  const left = await findLeft(client, ref);
  if (left) return restoreComposite(client, left, options);
  const definition = managedKindOf(ref) ? undefined : await definitionFor(cluster, ref);
  const all = await latestTombstones(client);
  const own = all.filter(isTombstoneOf(ref));
  const composite = own.length === 0 && (await compositeLeftBy(client, definition, ref));
  if (composite) return restoreLive(client, composite, options);
  if (options.claim) throw new UserError(ONLY_WITHOUT_CLAIM);

  const isClaimSaved = own.length > 0 && !!definition && !sameKind(definition.composite, ref);
  const beneath =
    definition && !isClaimSaved ? tombstonesBeneath(ref, all, !sameKind(definition.composite, ref)) : [];
  const saved = definition && !isClaimSaved ? (own[0] ?? compositeTombstoneOf(ref, all)) : undefined;
  // A Tombstone of the composite that is the latest of its tree comes from an interrupted run.
  const isResumed = saved && all.findLast((it) => it === saved || beneath.includes(it)) === saved;
  const top = isResumed ? saved : ((await saveComposites(client, deletedComposites(beneath), all)) ?? saved);
  if (top) return restoreTree(client, top, options);

  const tombstones = own.length > 0 ? own : beneath;
  if (tombstones.length === 0) {
    throw new UserError(
      `${describeRef(ref)} was not found, and left no Tombstone; list them with: kubectl get tombstones${twinHint(cluster.catalog, ref)}`,
    );
  }
  if (own.length === 0) {
    options.reporter.say(
      `${describeRef(ref)}: nothing records its spec. Apply its manifest again, and it takes over these:`,
    );
  }
  return recreate(client, tombstones, all, options);
}

/** Gives each composite a Tombstone, and returns the top one's. Nothing is done if the claim has another composite. */
async function saveComposites(client: Client, composites: readonly KubeObject[], all: readonly KubeObject[]) {
  const top = composites.at(-1);
  if (!top) return undefined;
  // That of an earlier run lists more than is left to bring back.
  const earlier = all.find(({ metadata }) => metadata.name === tombstoneNameOf(top));
  const claim = claimRefOf(top);
  if (earlier || (claim && (await client.get(claim)))) return earlier;
  await assertOpenNamespace(client, claim?.namespace ?? top.metadata.namespace);
  await each(composites.slice(0, -1), (composite) => recordRelease(client, composite));
  return recordRelease(client, top);
}

/** From the leaves up, so that each composite finds its resources there, and composes no new ones in their place. */
async function restoreTree(client: Client, top: KubeObject, options: Options): Promise<Restored[]> {
  const all = await latestTombstones(client);
  const tree = withDescendants(top, all);
  const restored: Restored[] = [];
  // An interrupted run has made some of them already.
  async function isBack(tombstone: KubeObject): Promise<boolean> {
    const live = await client.get(refOf(copyFrom(tombstone, { alone: true })));
    const isOfTree = !!live && labelOf(live, LABEL.composite) === labelOf(top, LABEL.composite);
    if (isOfTree && !isDeleting(live)) restored.push(restoredFrom(live));
    return isOfTree;
  }
  const missing: KubeObject[] = [];
  await each(tree.filter(isManagedResource), async (it) => (await isBack(it)) || missing.push(it));
  restored.push(...(await recreate(client, missing, all, options)));
  for (const tombstone of tree.filter((it) => !isManagedResource(it))) {
    if (await isBack(tombstone)) await onLive(client, tombstone, (live) => client.delete(live));
    else restored.push(restoredFrom(await createCopy(client, tombstone)));
  }

  const composite = await client.get(refOf(copyFrom(top, { alone: true })));
  const claim = composite && claimRefOf(composite);
  if (!composite || !claim || (await client.get(claim))) return restored;
  return [...restored, ...(await restoreLive(client, composite, options))];
}

async function recreate(
  client: Client,
  wanted: readonly KubeObject[],
  all: readonly KubeObject[],
  { reporter }: Options,
): Promise<Restored[]> {
  const tombstones = await withNeeded(client, wanted, all);
  const handovers = await findHandovers(client, tombstones);
  const copied = tombstones.filter(
    (tombstone) => !handovers.some(({ successor }) => isSuccessor(successor, tombstone)),
  );
  await each(copied, async (tombstone) => {
    const copy = copyFrom(tombstone, { alone: true });
    if (await client.get(refOf(copy))) throw new UserError(`nothing was changed: ${describe(copy)} exists`);
  });
  if (handovers.length > 0) {
    const what = listSome(handovers.map(({ tombstone }) => describe(tombstone)));
    const whom = listSome(handovers.map(({ successor }) => describe(successor)));
    await reporter.confirm(`Give what was left in ${what} to ${whom}, which may be someone else's now?`);
  }

  const restored: Restored[] = [];
  const failures: string[] = [];
  const attempt = (subject: KubeObject, work: Promise<KubeObject>) =>
    work.then(
      (object) => void restored.push(restoredFrom(object)),
      (error) => void failures.push(`${describe(subject)}: ${messageOf(error)}`),
    );
  await each(handovers, (handover) => attempt(handover.tombstone, handOver(client, handover)));
  await each(copied, (tombstone) => attempt(tombstone, createCopy(client, tombstone)));
  if (failures.length > 0) {
    const count = `${restored.length} of ${restored.length + failures.length} were made again`;
    throw new UserError(`${count}; mend these, and run restore again:\n${failures.join('\n')}`);
  }
  return restored;
}

async function createCopy(client: Client, tombstone: KubeObject): Promise<KubeObject> {
  const copy = await client.create(copyFrom(tombstone, { alone: true }));
  // A managed resource clears its own, once it has taken the thing up.
  if (!isManagedResource(tombstone)) await onLive(client, tombstone, (live) => client.delete(live));
  await resumeKeepers(client, copy);
  return copy;
}

function readinessOf({ ref, id }: Restored): Awaited {
  const isOver = (live?: KubeObject) => isConditionTrue(live, 'Ready');
  function outcomeOf(live?: KubeObject) {
    if (!live || !isOver(live)) {
      return failure(
        `${describeRef(ref)} is back, but not ready yet: ${troubleOf(live) ?? 'is Leafward running?'}`,
      );
    }
    const isNew = id !== undefined && readableExternalOf(live)?.id !== id;
    const outcome = isNew ? 'its external thing no longer existed; a new, empty one was made' : 'restored';
    return success(`${describeRef(ref)}: ${outcome}`);
  }
  return { ref, isOver, outcomeOf };
}
