import { type Client, retryOnConflict } from '@leafward/core';
import { surveyLive } from '@leafward/inspect/read/survey';
import type { ObjectName } from '@leafward/inspect/resolve';
import { type Cluster, withCluster } from '@leafward/inspect/resolve';
import { counted, lasted, nameOf } from '@leafward/inspect/show/text';
import { spellFor } from '@leafward/inspect/spell';
import { type KubeObject, refOf, UserError } from '@leafward/model';
import {
  explainAll,
  isUndone,
  needsPerson,
  type Plan,
  remainsOf,
  rootCausesOf,
  stagesOf,
} from '@leafward/teardown';
import { confirm } from '../confirm.ts';
import { type PlanOptions, printPlan } from './plan.ts';
import { causeId, type Display, liveDisplay, logDisplay } from './show/progress.ts';
import { print } from './show/screen.ts';
import { isKeptByContents } from './why.ts';

type Options = PlanOptions & Readonly<{ yes?: boolean; wait: boolean; timeout?: number }>;

/** A hold that is about to be lifted, or a finalizer at work, is not worth a mention. */
const PATIENCE_MS = 2000;

/** Deletes the object that was planned for, however it has changed since, and never a namesake. */
async function send(client: Client, planned: KubeObject, { cascade }: Options): Promise<void> {
  const object = await client.get(refOf(planned));
  if (object?.metadata.uid !== planned.metadata.uid) {
    throw new UserError(`nothing was changed: ${nameOf(refOf(planned))} went away after the plan was made`);
  }
  await client.delete(object, cascade === 'foreground' ? 'Foreground' : 'Background');
}

async function follow(
  cluster: Cluster,
  plan: Plan,
  deleted: KubeObject,
  display: Display | undefined,
  timeout = Number.POSITIVE_INFINITY,
) {
  const stages = stagesOf(plan);
  const awaited = stages.flatMap(({ entries }) => entries);
  const all = [...plan.waves.flat(), ...plan.blocked];
  const deadline = Date.now() + timeout;
  let firstSeen = new Map<string, number>();
  for await (const snapshot of surveyLive(cluster, {
    roots: all.map(({ object }) => object),
    opens: isKeptByContents,
  })) {
    const unseen = all.find(({ object }) => snapshot.isHidden(object) && !snapshot.faultOf(object));
    if (unseen)
      throw new UserError(`the delete is under way, but you may not watch ${nameOf(unseen.object)}`);
    const left = all.flatMap((entry) => remainsOf(snapshot, entry));
    if (isUndone(snapshot, deleted, left))
      throw new UserError(`the delete was undone: ${nameOf(plan.object)} is back, and keeps what was left`);
    const done = new Set(awaited.filter(({ isOver }) => isOver(snapshot)).map(({ id }) => id));
    const now = Date.now();
    const found = explainAll(snapshot, left).flatMap(rootCausesOf).filter(needsPerson);
    firstSeen = new Map(found.map((cause) => [causeId(cause), firstSeen.get(causeId(cause)) ?? now]));
    const causes = found.filter(
      (cause) => now >= Math.min(deadline, (firstSeen.get(causeId(cause)) ?? now) + PATIENCE_MS),
    );
    display?.show({ stages, done, causes });
    if (done.size === awaited.length) return;
    if (now >= deadline)
      throw new UserError(
        `timed out with ${counted(awaited.length - done.size, 'object')} left; the delete goes on`,
      );
  }
}

export const deleteObject = (name: ObjectName, options: Options): Promise<void> =>
  withCluster(options, async (cluster) => {
    const [plan, object] = await printPlan(cluster, name, options);
    if (plan.refused) throw new UserError('nothing was changed');
    await confirm(`Delete ${nameOf(plan.object)}?`, cluster.client, options);
    const started = new Date().toISOString();
    await retryOnConflict(() => send(cluster.client, object, options));

    const isText = options.output === 'text';
    if (!options.wait) return isText ? print(['', 'The delete is under way.']) : undefined;
    const spell = spellFor(cluster.catalog, options);
    const display = isText ? (process.stdout.isTTY ? liveDisplay : logDisplay)(spell) : undefined;
    if (isText) print(['']);
    await follow(cluster, plan, object, display, options.timeout).finally(display?.end);
    if (isText) print(['', `Done in ${lasted(started)}.`]);
  });
