import { leafward } from '../lifecycle/controllers.ts';
import { multiply } from '../lifecycle/crowd.ts';
import { APP, NAMESPACE, RESOURCES_PER_CLAIM, times } from '../lifecycle/platform.ts';
import { areIdle, peakMegabytes } from '../lifecycle/processes.ts';
import { isReady, tally } from '../lifecycle/tally.ts';
import { installApp, provision, thing } from './cluster-cases.ts';
import { onCluster } from './trial.ts';

const pairs = (count: number, prefix: string) =>
  Object.fromEntries(times(count).map((index) => [`${prefix}-${index}`, `value of ${prefix} ${index}`]));

/** About 6 KB as it is stored, which is usual for a cloud's resource. */
const realistic = (index: number) => ({
  base: thing({
    index,
    tags: pairs(15, 'tag'),
    parameters: pairs(25, 'parameter'),
    policy: JSON.stringify(pairs(40, 'statement')),
  }),
  patches: [{ fromFieldPath: 'metadata.uid', toFieldPath: 'spec.forProvider.tags.owner' }],
});

/** Idle claims, which are copies of one, and two replicas. */
export const fleet = onCluster(
  async (trial, size, report) => {
    const { system, things, watches, plane, serverPids } = trial;
    const idle = async (...more: number[]) => {
      while (!(await areIdle([...serverPids, ...system.pids(), ...more])));
    };
    await installApp(
      trial,
      Object.fromEntries(times(RESOURCES_PER_CLAIM).map((it) => [`thing-${it}`, realistic(it)])),
    );
    await provision(trial, 'original');
    await trial.settle();
    const claims = await watches.synced(APP);
    const start = await system.halt();
    await multiply(plane.state, claims.get('original', NAMESPACE), size - 1);
    await tally(things, size * RESOURCES_PER_CLAIM, isReady);
    await idle(plane.pidOf('collector'));

    await trial.time('Start, until a new claim is Ready', () =>
      Promise.all([start(), provision(trial, 'new')]),
    );
    await idle();
    report('Peak memory of the first leader (MB)', peakMegabytes(system.pids()));
    const standby = await system.standBy();
    await idle(standby.pid);
    await standby.failOver();
    await trial.time('Failover, from the Lease until a new claim is Ready', () => provision(trial, 'next'));
  },
  (stage) => leafward(stage, { args: ['--leader-elect'] }),
);
