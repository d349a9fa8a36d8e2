import { parseArgs } from 'node:util';
import { explore, surveyAll } from './explore/explorer.ts';
import { sabotageEach } from './explore/safeguards.ts';
import { sampleOf } from './explore/sample.ts';
import { SCENARIOS } from './explore/scenarios.ts';
import { Lab } from './lab/lab.ts';
import { churn, probe, WITH_PROBE } from './memory/churn.ts';
import { walkAll } from './walk/walk.ts';

// The `pnpm faults` command. See docs/faults.md.

const text = { type: 'string' };
const { values } = parseArgs({
  options: {
    position: text,
    positions: text,
    walk: text,
    steps: text,
    cycles: text,
    seed: text,
    dir: text,
    prune: text,
  },
});
const seed = Number(values.walk ?? values.seed ?? 1);
const doesAll = !['position', 'positions', 'walk', 'steps', 'cycles'].some((name) => name in values);
const count = Number(values.positions ?? (doesAll || values.position ? Number.POSITIVE_INFINITY : 0));
const steps = Number(values.steps ?? (doesAll ? 5_000 : values.walk ? 1 : 0));
const cycles = Number(values.cycles ?? 0);

async function explorePositions(lab) {
  const prefix = values.position ?? '';
  const names = Object.keys(SCENARIOS).filter(
    (name) => `${name}:`.startsWith(prefix) || prefix.startsWith(`${name}:`),
  );
  const all = (await surveyAll(lab, names)).filter(({ id }) => id.startsWith(prefix));
  if (all.length === 0) return [{ failure: `the healthy run has no position ${prefix}` }];
  const mutants = prefix ? [] : await sabotageEach(lab, all);
  for (const { name, found, failure } of mutants) console.log(`without ${name}: ${found ?? failure}`);
  console.log(`the healthy runs have ${all.length} positions`);
  const chosen = sampleOf(all, count, seed);
  const outcomes = await explore(lab, chosen, ({ id, failure }, done) => {
    if (failure) console.log(`\n${id}\n${failure}\n`);
    if (done % 100 === 0) console.log(`${done} of ${chosen.length} positions`);
  });
  const struck = outcomes.filter((outcome) => outcome.struck);
  const table = {};
  for (const [scenario, fault] of struck.map(({ id }) => id.split(':'))) {
    table[scenario] = { ...table[scenario], [fault]: (table[scenario]?.[fault] ?? 0) + 1 };
  }
  console.table(table);
  console.log(
    `${struck.length} positions struck, and ${outcomes.length - struck.length} did not come up again`,
  );
  return [...mutants, ...outcomes];
}

async function walk(lab) {
  const outcomes = await walkAll(
    lab,
    { seed, steps, shrinkMs: values.walk ? 600_000 : 0 },
    ({ failure }, done) => {
      if (failure) console.log(`\n${failure}\n`);
      if (done % 25 === 0) console.log(`${done} walks`);
    },
  );
  const sum = (field) => outcomes.reduce((total, outcome) => total + outcome[field], 0);
  console.log(
    `${sum('taken')} steps in ${outcomes.length} walks, of which the API server accepted ${sum('accepted')}`,
  );
  return outcomes;
}

async function measureMemory(lab) {
  const tenth = Math.ceil(cycles / 10);
  for (let done = tenth; done <= 10 * tenth; done += tenth) {
    await churn(lab, tenth);
    const { heap, timers } = await probe(lab);
    const watches = lab.proxy.watches.open.length;
    console.log(
      `${done} cycles: ${(heap / 2 ** 20).toFixed(1)} MiB of heap, ${timers} timers, ${watches} watches`,
    );
  }
}

const lab = await Lab.open({ dir: values.dir, env: WITH_PROBE });
try {
  if (cycles > 0) await measureMemory(lab);
  const play = async () => [
    ...(count > 0 ? await explorePositions(lab) : []),
    ...(steps > 0 ? await walk(lab) : []),
  ];
  const outcomes = await (values.prune ? lab.withArguments(['--prune', values.prune], play) : play());
  const failed = outcomes.filter(({ failure }) => failure);
  for (const { failure } of failed) console.log(failure.split('\n').at(-1));
  console.log(`${failed.length} failed, in ${Math.round(process.uptime())} s`);
  process.exitCode = failed.length > 0 ? 1 : 0;
} finally {
  await lab.close();
}
