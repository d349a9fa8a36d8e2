import { type Client, onLive } from '@leafward/core';
import { each } from '@leafward/inspect/each';
import { holderOf, isHeld } from '@leafward/inspect/leases';
import type { Cluster } from '@leafward/inspect/resolve';
import { describe, isDeleting, type KubeObject, listSome, sameKind, UserError } from '@leafward/model';
import { CLAIM_ANCHOR } from '@leafward/model/api';
import type { Reporter } from '../reporter.ts';
import { ownFinalizers, unmarking } from './marks.ts';
import { type Survey, survey } from './survey.ts';

export type UninstallOptions = Readonly<{ dryRun?: boolean; force?: boolean }>;

/** How many of each an uninstall removes. */
export type Removals = Readonly<{ policies: number; anchors: number; markedObjects: number }>;

export type UninstallReporter = Reporter & Readonly<{ planned(removals: Removals): void }>;

export type UninstallOutcome = 'nothingLeft' | 'dryRun' | 'uninstalled';

const STOP_FIRST = 'stop it first (helm uninstall, or end `leafward run`)';

const isAnchor = (object: KubeObject) => sameKind(object, CLAIM_ANCHOR);

function refuseIfUnsafe({ leases, marked, unlisted }: Survey, force: boolean | undefined): void {
  const held = leases.find(isHeld);
  if (held) throw new UserError(`Leafward is running, as ${holderOf(held)}; ${STOP_FIRST}`);
  if (force) return;
  const unseen = unlisted.find(({ isInvolved }) => isInvolved);
  if (unseen) {
    throw new UserError(
      `nothing was changed: objects of kind ${unseen.kind} may carry Leafward's marks, and cannot be listed (${unseen.cause}). Mend that, or pass --force to leave them as they are`,
    );
  }
  const deleting = marked
    .filter(({ object, isServed }) => isDeleting(object) && ownFinalizers(object, isServed).length > 0)
    .map(({ object }) => describe(object));
  if (deleting.length === 0) return;
  throw new UserError(
    `nothing was changed: deletions are under way (${listSome(deleting)}). Let Leafward finish them, or pass --force to have them end in no particular order`,
  );
}

async function removeAll(client: Client, { policies, leases, marked }: Survey): Promise<void> {
  const remove = (object: KubeObject) => onLive(client, object, (live) => client.delete(live));
  for (const object of [...policies, ...leases]) await remove(object);
  await each(marked, async ({ object, isServed }) => {
    // Deleted first: without its finalizer, a second run would not find it.
    if (isAnchor(object)) await remove(object);
    await onLive(client, object, (live) => {
      const patch = unmarking(live, isServed);
      return patch && client.mergePatch(live, patch);
    });
  });
}

/** Each step stands alone, so a run that is cut short can be repeated. Starting Leafward undoes it all. */
export async function uninstall(
  cluster: Cluster,
  { dryRun, force }: UninstallOptions,
  reporter: UninstallReporter,
): Promise<UninstallOutcome> {
  const found = await survey(cluster);
  const { policies, leases, marked, unlisted } = found;
  if (!dryRun) refuseIfUnsafe(found, force);
  for (const { kind, cause, isInvolved } of unlisted) {
    const risk = isInvolved ? "may keep Leafward's marks" : 'Leafward has no record of marking';
    reporter.warn(`skipped kind ${kind}, which ${risk}, since it cannot be listed: ${cause}`);
  }
  if (policies.length + leases.length + marked.length === 0) return 'nothingLeft';

  const anchors = marked.filter(({ object }) => isAnchor(object)).length;
  reporter.planned({ policies: policies.length, anchors, markedObjects: marked.length - anchors });
  if (dryRun) return 'dryRun';
  await reporter.confirm('Uninstall Leafward?');
  await removeAll(cluster.client, found);

  const left = await survey(cluster);
  const back = [...left.policies, ...left.marked.map(({ object }) => object)].map(describe);
  if (back.length > 0) {
    throw new UserError(`a running Leafward has put ${listSome(back)} back; ${STOP_FIRST}, and try again`);
  }
  return 'uninstalled';
}
