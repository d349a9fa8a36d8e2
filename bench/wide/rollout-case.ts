import { ANNOTATION } from '@leafward/model';
import { APP, appComposition, claim, times, xrds } from '../lifecycle/platform.ts';
import { cpuSeconds } from '../lifecycle/processes.ts';
import { asUser, isReady, secondsOf, tally } from '../lifecycle/tally.ts';
import { onCluster } from './trial.ts';

/** With no soak, all the time that the stages add is Leafward's own. */
const STAGED = { [ANNOTATION.rollout]: '1,10%,100%', [ANNOTATION.rolloutSoak]: '0s' };

/** The same edit of a Composition, all at once and then in stages, and its undo. */
export const stagedRollout = onCluster(async (trial, size, report) => {
  const { cluster, things } = trial;
  const subject = `composition/${appComposition(0).metadata.name}`;
  function edit(edition: number, annotations = {}) {
    const composition = appComposition(edition);
    return cluster.apply({ ...composition, metadata: { ...composition.metadata, annotations } });
  }
  async function measure(step: string, edition: number, begin: () => Promise<unknown>) {
    const cpuBefore = cpuSeconds(trial.system.pids());
    const arrived = tally(things, size, ({ spec }) => spec.forProvider.edition === edition);
    const seconds = await secondsOf(() => Promise.all([begin(), arrived]));
    const requests = (await trial.settle()).length;
    const cpu = cpuSeconds(trial.system.pids()) - cpuBefore;
    report(`${step} (s)`, seconds);
    report(`${step}, requests per claim`, requests / size);
    return { seconds, requests, cpu };
  }

  await edit(0);
  await cluster.condition(await cluster.apply(xrds[0]), 'Offered');
  await asUser(times(size), (index) => cluster.client.create(claim(`app-${index}`)));
  await tally(await trial.watches.synced(APP), size, isReady);
  await trial.settle();
  // The first edit also warms the controller up.
  await measure('A first edit', 1, () => edit(1));
  const plain = await measure('An edit, all at once', 2, () => edit(2));
  const staged = await measure('The same in three stages', 3, () => edit(3, STAGED));
  report('Staged over all at once, time', staged.seconds / plain.seconds);
  report('Staged over all at once, requests', staged.requests / plain.requests);
  report('Staged over all at once, controller CPU', staged.cpu / plain.cpu);
  await trial.command('rollout status', `rollout status ${subject}`);
  await trial.command('rollout history', `rollout history ${subject}`);
  await measure('Undo', 2, () => cluster.leafward(`rollout undo ${subject}`, { reject: true }));
});
