import { messageOf } from '@leafward/model';
import pMap from 'p-map';
import { STEPS_PER_WALK, stepsOf } from './actions.ts';
import { shrink } from './shrink.ts';
import { Walker } from './walker.ts';

const WALKS_AT_ONCE = 32;

async function follow(lab, steps) {
  const walker = new Walker(lab);
  let accepted = 0;
  try {
    await walker.begin();
    for (const step of steps) if (await walker.take(step)) accepted++;
    await walker.end();
    return { accepted };
  } catch (error) {
    return { accepted, failure: [messageOf(error), ...walker.runs.map((run) => run.describe())].join('\n') };
  } finally {
    for (const run of walker.runs) run.close();
  }
}

async function walk(lab, seed, shrinkMs) {
  const steps = stepsOf(seed);
  const { accepted, failure } = await follow(lab, steps);
  const outcome = { taken: steps.length, accepted };
  if (!failure) return outcome;
  const fails = async (fewer) => (await follow(lab, fewer)).failure !== undefined;
  const shortest = await shrink(steps, fails, Date.now() + shrinkMs);
  const lines = [failure, 'after:', ...shortest.map((step) => `  ${JSON.stringify(step)}`)];
  return {
    ...outcome,
    failure: [...lines, `Repeat and shrink it with: pnpm faults --walk ${seed}`].join('\n'),
  };
}

/** Takes at least so many steps, in walks whose seeds count up from `seed`. */
export function walkAll(lab, { seed, steps, shrinkMs = 0 }, report = () => {}) {
  const seeds = Array.from({ length: Math.ceil(steps / STEPS_PER_WALK) }, (_, index) => seed + index);
  let done = 0;
  const walkOne = async (each) => {
    const outcome = await walk(lab, each, shrinkMs);
    report(outcome, ++done);
    return outcome;
  };
  return pMap(seeds, walkOne, { concurrency: WALKS_AT_ONCE });
}
