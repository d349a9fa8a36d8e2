import { type Client, type ClusterOptions, describeEndpoint, isStale } from '@leafward/core';
import { each } from '@leafward/inspect/each';
import { holderOf, isHeld } from '@leafward/inspect/leases';
import { withCluster } from '@leafward/inspect/resolve';
import { describe, isDeleting, type KubeObject, listSome, refOf, sameKind, UserError } from '@leafward/model';
import { CLAIM_ANCHOR } from '@leafward/model/api';
import { confirm } from '../confirm.ts';
import { ownFinalizers, unmarking } from './marks.ts';
import { type Survey, survey } from './survey.ts';

export type UninstallOptions = ClusterOptions &
  Readonly<{ dryRun?: boolean; force?: boolean; yes?: boolean }>;

const STOP_FIRST = 'stop it first (helm uninstall, or end `leafward run`)';

const isAnchor = (object: KubeObject) => sameKind(object, CLAIM_ANCHOR);

function refuseIfBusy({ leases, marked }: Survey, force: boolean | undefined): void {
  const held = leases.find(isHeld);
  if (held) throw new UserError(`Leafward is running, as ${holderOf(held)}; ${STOP_FIRST}`);
  const deleting = marked
    .filter(({ object, isServed }) => isDeleting(object) && ownFinalizers(object, isServed).length > 0)
    .map(({ object }) => describe(object));
  if (deleting.length === 0 || force) return;
  throw new UserError(
    `nothing was changed: deletions are under way (${listSome(deleting)}). Let Leafward finish them, or pass --force to have them end in no particular order`,
  );
}

/** Writes again to the same object if another write came between. */
async function insist(
  client: Client,
  object: KubeObject,
  write: (live: KubeObject) => unknown,
): Promise<void> {
  try {
    await write(object);
  } catch (error) {
    if (!isStale(error)) throw error;
    const live = await client.get(refOf(object));
    if (live?.metadata.uid === object.metadata.uid) await insist(client, live, write);
  }
}

/** Each step stands alone, so a run that is cut short can be repeated. Starting Leafward undoes it all. */
export const uninstall = (options: UninstallOptions): Promise<void> =>
  withCluster(options, async (cluster) => {
    const { client } = cluster;
    const found = await survey(cluster);
    const { policies, leases, marked } = found;
    if (!options.dryRun) refuseIfBusy(found, options.force);
    if (policies.length + leases.length + marked.length === 0)
      return console.log('Nothing is left to remove.');

    const anchors = marked.filter(({ object }) => isAnchor(object));
    console.log(`In ${describeEndpoint(client.transport.endpoint)}, this removes:
  admission policies and bindings    ${policies.length}
  claim anchors                      ${anchors.length}
  objects' holds and finalizers      ${marked.length - anchors.length}
Deletes are then neither ordered nor refused, and leave external things of Leafward's providers in place.`);
    if (options.dryRun) return;
    await confirm('Uninstall Leafward?', client, options);

    const remove = (object: KubeObject) => insist(client, object, (live) => client.delete(live));
    for (const object of [...policies, ...leases]) await remove(object);
    await each(marked, async ({ object, isServed }) => {
      // Deleted first: without its finalizer, a second run would not find it.
      if (isAnchor(object)) await remove(object);
      await insist(client, object, (live) => {
        const patch = unmarking(live, isServed);
        return patch && client.mergePatch(live, patch);
      });
    });

    const left = await survey(cluster);
    const back = [...left.policies, ...left.marked.map(({ object }) => object)].map(describe);
    if (back.length > 0) {
      throw new UserError(`a running Leafward has put ${listSome(back)} back; ${STOP_FIRST}, and try again`);
    }
    console.log('Leafward is uninstalled. Its CRDs and roles stay, and so does every object of yours.');
  });
