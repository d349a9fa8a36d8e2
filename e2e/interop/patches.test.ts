import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createComposer } from '@leafward/functions';
import pMap from 'p-map';
import { beforeAll, test } from 'vitest';
import { base, compose, live, pipeline, templates } from '../../packages/functions/test/compose.js';
import { generateCases } from '../../packages/functions/test/generate.js';
import { differencesFrom, FAILS, recordingOf, runCase } from '../../packages/functions/test/run-case.js';
import { ROOT } from '../rig/paths.ts';
import { startFunction } from './real-function.ts';

const NAME = 'function-patch-and-transform';
const CASES = 8_000;
const RECORDED = 500;

let composer;

beforeAll(async () => {
  const dir = await mkdtemp(join(tmpdir(), 'leafward-interop-'));
  const real = await startFunction(NAME, dir);
  composer = await createComposer({ functions: new Map([[NAME, real.address]]), timeoutMs: 300_000 });
  return async () => {
    composer.close();
    await real.stop();
    await rm(dir, { recursive: true });
  };
});

test('generated patches give what the real function-patch-and-transform gives', async ({ expect }) => {
  const cases = generateCases(CASES);
  const outcomes = await pMap(cases, (given) => runCase(given, { composer }), { concurrency: 50 });
  const differences = await differencesFrom(cases, outcomes);
  expect(differences.slice(0, 25), `${differences.length} differ`).toEqual([]);
  expect(outcomes.filter((outcome) => outcome !== FAILS).length).toBeGreaterThan(CASES * 0.6);
  await expect(recordingOf(cases, outcomes.slice(0, RECORDED))).toMatchFileSnapshot(
    join(ROOT, `packages/functions/test/recorded/${NAME}.jsonl`),
  );
});

test('MatchInteger passes here, and never in the real function', async ({ expect }) => {
  const readinessChecks = [{ type: 'MatchInteger', fieldPath: 'status.count', matchInteger: 3 }];
  const spec = pipeline(templates([{ name: 'a', base: base(), readinessChecks }]));
  const observed = [live('a', { status: { count: 3 } })];
  const isReady = async (using) =>
    (await compose(spec, { observed, composer: using })).resources.get('a').ready;
  expect([await isReady(), await isReady(composer)]).toEqual([true, false]);
});
