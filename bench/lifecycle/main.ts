// Leafward beside Crossplane and the API server's own limit. See docs/performance.md.
import { existsSync, writeFileSync } from 'node:fs';
import { peer, variableOf } from '@leafward/e2e/interop/peers';
import { UserError } from '@leafward/model';
import { Option, program } from 'commander';
import { countOption, listOption } from '../options.ts';
import { chart } from './chart.ts';
import { crossplane, leafward } from './controllers.ts';
import { floor } from './floor.ts';
import { measure, PARTS } from './measure.ts';
import { DEFAULT_FUNCTION, FUNCTIONS } from './platform.ts';
import { openResults } from './results.ts';
import { openStage } from './stage.ts';
import type { System } from './system.ts';
import { short, table, titlesOf } from './table.ts';

/** Stands for the binary of the function that is chosen. */
const FUNCTION = 'FUNCTION';
const SYSTEMS = {
  leafward: { name: 'Leafward', start: leafward, needs: [] },
  crossplane: {
    name: 'Crossplane',
    start: crossplane,
    needs: ['CROSSPLANE_BIN', 'CROSSPLANE_CRDS', FUNCTION],
  },
  grpc: {
    name: 'Leafward over gRPC',
    start: (stage, options) => leafward(stage, { ...options, overGrpc: true }),
    needs: [FUNCTION],
  },
  floor: { name: 'Floor', start: floor, needs: [] },
};

const QUICK = {
  rounds: 1,
  claims: 300,
  singles: 30,
  parts: ['latency', 'chain', 'create', 'edit', 'background'],
};

async function compare({
  systems,
  rounds,
  results: resultsFile,
  chart: chartFile,
  function: using,
  quick: _,
  ...plan
}) {
  if (plan.hosted && systems.includes('crossplane'))
    throw new UserError('--hosted is not for Crossplane; add --systems leafward,floor');
  if (plan.secrets && systems.includes('floor'))
    throw new UserError('the floor writes no Secrets; add --systems leafward');
  if (plan.secrets && using !== DEFAULT_FUNCTION)
    throw new UserError(`--secrets works only with ${DEFAULT_FUNCTION}`);
  const chosen = systems.map((key) => SYSTEMS[key]);
  for (const variable of chosen.flatMap(({ needs }) => needs))
    peer(variable === FUNCTION ? variableOf(`function-${using}`) : variable);
  if (rounds === 0 && !existsSync(resultsFile ?? ''))
    throw new UserError('--rounds 0 needs --results with a file from an earlier run');
  const { results, add } = openResults(resultsFile, using === DEFAULT_FUNCTION ? plan : { ...plan, using });
  if (chartFile && !results.Crossplane && !systems.includes('crossplane'))
    throw new UserError('--chart needs figures of Crossplane');
  for (let round = 1; round <= rounds; round++) {
    for (const { name, start } of chosen) {
      console.error(`Round ${round} of ${rounds}: ${name}`);
      const stage = await openStage(plan);
      let system: System | undefined;
      try {
        system = await start(stage, { using });
        await measure(stage, system, plan, (what, value) => {
          console.error(`  ${titlesOf(plan)[what]}: ${short(value)}`);
          add(name, what, value);
        });
      } finally {
        await system?.stop();
        await stage.close();
      }
    }
  }
  console.log(table(results, plan));
  if (chartFile) writeFileSync(chartFile, chart(results, plan));
}

await program
  .name('bench')
  .addOption(
    listOption(
      'systems',
      Object.keys(SYSTEMS),
      process.env.CROSSPLANE_BIN ? undefined : ['leafward', 'floor'],
    ),
  )
  .addOption(listOption('parts', PARTS))
  .addOption(
    new Option('--function <name>', 'what the Compositions are written for')
      .choices(Object.keys(FUNCTIONS))
      .default(DEFAULT_FUNCTION),
  )
  .addOption(countOption('claims', 'how many are created, edited and torn down', 1000))
  .addOption(countOption('crowd', 'how many idle claims the part crowd has', 5000))
  .addOption(countOption('singles', 'how many claims are timed one by one', 100))
  .addOption(countOption('idle-seconds', 'how long the part idle lasts', 600))
  .addOption(
    countOption(
      'rounds',
      'how often each system has its turn; 0 only prints the results file, given its sizes',
      3,
      0,
    ),
  )
  .option(
    '--hosted',
    "20 ms from the API server, and under its priority and fairness, as the chart's service account",
  )
  .option(
    '--secrets',
    'each claim has a connection Secret, and the provider adds its finalizer first; not for the floor',
  )
  .addOption(new Option('--quick', 'one round of the main ratios, with 300 claims').implies(QUICK))
  .option('--results <file>', 'keeps each figure as it comes; a later run adds to them')
  .option('--chart <file>', 'an SVG of the measures that both Leafward and Crossplane have')
  .addHelpText(
    'after',
    '\ngrpc is Leafward calling the real function, and floor a bare client that makes only the writes needed.\ndocs/performance.md describes each part.',
  )
  .action((options) =>
    compare(options).catch((error) =>
      error instanceof UserError ? program.error(`error: ${error.message}`) : Promise.reject(error),
    ),
  )
  .parseAsync();
