import { join } from 'node:path';
import pMap from 'p-map';
import { describe, test } from 'vitest';
import { generateCases } from '../../packages/functions/test/go-templating/generate.js';
import { recordingOf, runCase } from '../../packages/functions/test/go-templating/run.js';
import { ROOT } from '../rig/paths.ts';
import { realFunction, summaryOf, tally, verdictOf } from './compare-functions.ts';

const COUNT = 2000;
const SEED = Number(process.env.SEED ?? 1);
const RECORDED = 150;

const real = realFunction('function-go-templating');

const compare = (cases) =>
  pMap(cases, async (given) => ({ given, theirs: await runCase(given, real), ours: await runCase(given) }), {
    concurrency: 16,
  });

describe.sequential('generated templates give what the real function-go-templating gives', () => {
  test.for(Object.entries(generateCases(COUNT, SEED)))('%s', async ([group, cases], { expect }) => {
    const having = tally(group, await compare(cases));
    expect(summaryOf(having('differs'))).toEqual([]);
    expect(having('same').length).toBeGreaterThan(cases.length * 0.3);
    expect(having('refused').length).toBeLessThan(cases.length * (group === 'fromYaml' ? 0.1 : 0.01));
    // The two YAML parsers disagree about some text that is not valid YAML, mostly for its tabs.
    const onesided = having('fails only here', 'fails only there');
    if (/YAML|fromYaml|documents/.test(group)) expect(onesided.length).toBeLessThan(cases.length * 0.02);
    else expect(summaryOf(onesided)).toEqual([]);
  });

  test("the unit tests' recording is what the real function gives", async ({ expect }) => {
    const results = await compare(Object.values(generateCases(RECORDED, 0)).flat());
    const agreed = results.filter((it) => ['same', 'fails in both'].includes(verdictOf(it)));
    await expect(recordingOf(agreed)).toMatchFileSnapshot(
      join(ROOT, 'packages/functions/test/recorded/function-go-templating.jsonl'),
    );
  });
});
