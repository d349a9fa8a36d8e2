import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll } from 'vitest';
import { Endpoint } from '../../packages/functions/src/remote/endpoint.ts';
import { FAILS, isSame, REFUSED } from '../../packages/functions/test/go-templating/run.js';
import { startFunction } from './real-function.ts';

/** Runs a real function for a whole file. The result takes a built-in's place in `runStep` and `runCase`. */
export function realFunction(name) {
  let endpoint;
  beforeAll(async () => {
    const dir = await mkdtemp(join(tmpdir(), 'leafward-interop-'));
    const real = await startFunction(name, dir);
    endpoint = new Endpoint(real.address);
    return async () => {
      endpoint.close();
      await real.stop();
      await rm(dir, { recursive: true });
    };
  });
  return () => (request) => endpoint.call(request, 120_000);
}

export function verdictOf({ ours, theirs }) {
  if (theirs.outcome === FAILS) return ours.message === undefined ? 'fails only there' : 'fails in both';
  if (ours.outcome === REFUSED) return 'refused';
  if (ours.outcome === FAILS) return 'fails only here';
  return isSame(ours, theirs) ? 'same' : 'differs';
}

/** Prints how many results have each verdict, and gives a function that picks them by it. */
export function tally(title, results) {
  const having = (...verdicts) => results.filter((it) => verdicts.includes(verdictOf(it)));
  const counts = [...new Set(results.map(verdictOf))]
    .sort()
    .map((verdict) => `${having(verdict).length} ${verdict}`);
  console.log(`${title}: ${counts.join(', ')}`);
  return having;
}

/** The first few results, a line each. */
export const summaryOf = (results) =>
  results.slice(0, 20).map(({ ours, theirs, ...what }) => {
    const [here, there] = [ours, theirs].map(({ outcome, message }) => message ?? outcome);
    return JSON.stringify({ ...what, here, there });
  });
