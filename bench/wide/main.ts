// Each feature at a usual size and at ten times that, on a fresh control plane. See docs/performance.md.
import { program } from 'commander';
import { markdown, short } from '../lifecycle/table.ts';
import { listOption } from '../options.ts';
import { manyClaims, manySecrets, manyUsages, manyXrds, oneComposite } from './cluster-cases.ts';
import { fleet } from './fleet-case.ts';
import { firstStart, manyFiles } from './local-cases.ts';
import { planOfFleet } from './plan-case.ts';
import { stagedRollout } from './rollout-case.ts';
import type { Case } from './trial.ts';
import { moves, stuckDelete } from './undo-cases.ts';

const GROWTH = 10;

/** With the large size. */
const CASES: Record<string, [Case, number]> = {
  xrds: [manyXrds, 200],
  resources: [oneComposite, 500],
  claims: [manyClaims, 10_000],
  fleet: [fleet, 10_000],
  rollout: [stagedRollout, 1_000],
  plan: [planOfFleet, 1_000],
  usages: [manyUsages, 2_000],
  secrets: [manySecrets, 20_000],
  stuck: [stuckDelete, 500],
  moves: [moves, 200],
  files: [manyFiles, 10],
  up: [firstStart, 1],
};

/** `moves` needs Crossplane, and a network namespace: see `bench:moves`. */
const WITHOUT_PEER = Object.keys(CASES).filter((name) => name !== 'moves');

const { cases, scale } = program
  .name('bench:wide')
  .addOption(listOption('cases', Object.keys(CASES), WITHOUT_PEER))
  .option('--scale <factor>', 'multiplies every size', Number, 1)
  .parse()
  .opts();

const rows = [];
for (const name of cases) {
  const [run, fullSize] = CASES[name];
  const large = Math.ceil(fullSize * scale);
  const sizes = large < GROWTH ? [large] : [Math.round(large / GROWTH), large];
  const figures: Record<string, number[]> = {};
  for (const size of sizes) {
    await run(size, (step, value) => {
      console.error(`${size} ${name}, ${step}: ${short(value)}`);
      figures[step] = [...(figures[step] ?? []), value];
    });
  }
  rows.push([`**${sizes.join(' and ')} ${name}**`, '', '', '']);
  for (const [step, [small, big]] of Object.entries(figures)) {
    const growth = small && big ? `${(big / small).toFixed(1)}x` : '';
    rows.push([step, short(small), big === undefined ? '' : short(big), growth]);
  }
}
console.log(markdown(['Step', 'Small', 'Large', 'Growth'], rows));
