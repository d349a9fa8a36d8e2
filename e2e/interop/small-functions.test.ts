import { join } from 'node:path';
import pMap from 'p-map';
import { test } from 'vitest';
import { builtInFor } from '../../packages/functions/src/built-ins/built-ins.ts';
import { recordingOf } from '../../packages/functions/test/go-templating/run.js';
import { generateInputs, runInput } from '../../packages/functions/test/small-functions.js';
import { ROOT } from '../rig/paths.ts';
import { realFunction, summaryOf, tally } from './compare-functions.ts';

const COUNT = 1500;
const RECORDED = 100;

for (const [name, inputs] of Object.entries(generateInputs(COUNT, 1))) {
  const real = realFunction(name);

  test(`generated inputs give what the real ${name} gives`, async ({ expect }) => {
    const builtIn = await builtInFor({ functionRef: { name } }).load();
    const compare = async (input) => ({
      given: { input },
      ours: await runInput(input, builtIn),
      theirs: await runInput(input, real),
    });
    const results = await pMap(inputs, compare, { concurrency: 16 });
    const having = tally(name, results);
    expect(summaryOf(having('differs', 'refused', 'fails only here', 'fails only there'))).toEqual([]);
    expect(having('same').length).toBeGreaterThan(COUNT / 2);
    await expect(recordingOf(results.slice(0, RECORDED))).toMatchFileSnapshot(
      join(ROOT, `packages/functions/test/recorded/${name}.jsonl`),
    );
  });
}
