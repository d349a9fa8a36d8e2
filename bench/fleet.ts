// `leafward status` over a large fleet, beside a listing of the same kinds, and what the record adds to a teardown.
import { WRITE_VERBS } from '@leafward/e2e/rig/audit';
import { blockersOf, refOf, syncFailed, timestamp, withConditions } from '@leafward/model';
import { program } from 'commander';
import { leafward } from './lifecycle/controllers.ts';
import { multiply } from './lifecycle/crowd.ts';
import { APP, claim, RESOURCES_PER_CLAIM, THING, times, XAPP } from './lifecycle/platform.ts';
import { areIdle } from './lifecycle/processes.ts';
import { openStage, type Stage } from './lifecycle/stage.ts';
import { markdown, short } from './lifecycle/table.ts';
import { quantile, secondsOf, tally } from './lifecycle/tally.ts';
import { countOption, listOption } from './options.ts';

/** With the kinds that have to be read: a fault is looked for only beneath a claim that reports one. */
const FLEETS = { healthy: [APP, XAPP], failing: [APP, XAPP, THING] };

const { claims, rounds, fleets } = program
  .name('bench:fleet')
  .addOption(countOption('claims', 'the size of the fleet', 10_000, 2))
  .addOption(countOption('rounds', 'how often each command is timed', 3))
  .addOption(listOption('fleets', Object.keys(FLEETS)))
  .parse()
  .opts();

async function writesOfTeardown(stage: Stage): Promise<string> {
  const { claim: doomed } = await provision(stage, 'doomed');
  await stage.cluster.delete(doomed);
  await tally(stage.things, 0);
  const writes = (await stage.settle()).filter(({ verb }) => WRITE_VERBS.includes(verb));
  const records = writes.filter(({ objectRef }) => objectRef.resource.endsWith('deletionrecords'));
  return `A teardown of ${RESOURCES_PER_CLAIM} resources took ${writes.length} writes, ${records.length} of them for the record.`;
}

async function provision({ cluster, settle }: Stage, name: string) {
  const ready = await cluster.ready(await cluster.apply(claim(name)));
  await settle();
  return { claim: ready, composed: await cluster.composedOf(await cluster.compositeOf(ready)) };
}

/** Every claim has one resource whose provider cannot reach its service. */
async function fail({ cluster, settle }: Stage, { claim, composed }) {
  const thing = await cluster.get(refOf(composed['thing-0']));
  const value = withConditions(thing, [syncFailed('connect ECONNREFUSED')], timestamp());
  await cluster.client.jsonPatch(thing, [{ op: 'replace', path: '/status/conditions', value }], 'status');
  await cluster.until(claim, (live) => blockersOf(live).length > 0);
  await settle();
}

async function measure(fleet: string): Promise<string[]> {
  const stage = await openStage();
  const system = await leafward(stage);
  const { cluster } = stage;
  try {
    await system.install();
    console.log(await writesOfTeardown(stage));
    const original = await provision(stage, 'original');
    if (fleet === 'failing') await fail(stage, original);
    await system.halt();
    await multiply(stage.plane.state, original.claim, claims - 1);
    await tally(stage.things, claims * RESOURCES_PER_CLAIM);
    while (!(await areIdle([...stage.serverPids, stage.plane.pidOf('collector')])));

    const kinds = FLEETS[fleet];
    const commands = [
      async () => {
        const { stdout } = await cluster.leafward('status -A', { reject: true });
        if (!stdout.includes(`${claims} ${fleet === 'failing' ? 'failing' : 'ready'}`))
          throw new Error(stdout);
      },
      () => cluster.kubectl(`get -A ${kinds.map(({ kind }) => kind)}`),
      async () => {
        for (const kind of kinds) await cluster.client.list(kind);
      },
    ];
    const seconds = commands.map((): number[] => []);
    for (const _ of times(rounds))
      for (const [i, command] of commands.entries()) seconds[i].push(await secondsOf(command));
    const [status, kubectl, bare] = seconds.map((it) => quantile(it, 0.5));
    const ratios = [kubectl, bare].map((it) => `${(status / it).toFixed(1)}x`);
    return [`${claims} claims, ${fleet}`, ...[status, kubectl, bare].map(short), ...ratios];
  } finally {
    await system.stop();
    await stage.close();
  }
}

const rows = [];
for (const fleet of fleets) rows.push(await measure(fleet));
const head = [
  'Fleet',
  '`status -A` (s)',
  '`kubectl get -A` (s)',
  'The bare lists (s)',
  '÷ kubectl',
  '÷ bare',
];
console.log(markdown(head, rows));
