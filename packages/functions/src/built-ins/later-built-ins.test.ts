import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compose, pipeline, step } from '../../test/compose.js';
import { inline, runCase } from '../../test/go-templating/run.js';
import { runInput } from '../../test/small-functions.js';
import { templateFaults } from '../problems.ts';
import { builtInFor } from './built-ins.ts';
import { FUNCTIONS } from './go-templating/functions.ts';

/** The differential tests in e2e/interop record these from the real functions, on generated inputs. */
const recorded = (name) =>
  readFileSync(new URL(`../../test/recorded/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n');

test('gives what was recorded from function-go-templating, for every function', async () => {
  const lines = recorded('function-go-templating');
  for (const line of lines) {
    const { outcome, ...given } = JSON.parse(line);
    const ours = (await runCase(given)).outcome;
    expect(ours === 'refused' ? 'fails' : ours, line).toEqual(outcome);
  }
  const used = new Set(lines.flatMap((line) => JSON.parse(line).text?.match(/\w+/g) ?? []));
  expect([...FUNCTIONS.keys()].filter((name) => !used.has(name))).toEqual([]);
});

test.each(['function-extra-resources', 'function-cel-filter'])(
  'gives what was recorded from %s',
  async (name) => {
    const builtIn = await builtInFor({ functionRef: { name } }).load();
    const lines = recorded(name);
    expect(lines.length).toBeGreaterThan(50);
    for (const line of lines) {
      const { input, outcome } = JSON.parse(line);
      expect((await runInput(input, builtIn)).outcome, line).toEqual(outcome);
    }
  },
);

describe('which code runs a step', () => {
  const [TEMPLATING, SEQUENCER] = ['function-go-templating', 'function-sequencer'];
  const image = (name) => `registry.example/contrib/${name}:v1`;
  const PACKAGE = undefined;

  test.each([
    ['with no Function, the built-in', TEMPLATING, {}, TEMPLATING],
    [
      'an installed package keeps running',
      TEMPLATING,
      { package: image(TEMPLATING), endpoint: 'fn:9443' },
      PACKAGE,
    ],
    ['also while it has no endpoint', TEMPLATING, { package: image(TEMPLATING) }, PACKAGE],
    ['and while only its revision is there', TEMPLATING, { endpoint: 'fn:9443' }, PACKAGE],
    [
      'the same holds for extra-resources',
      'function-extra-resources',
      { package: image('function-extra-resources') },
      PACKAGE,
    ],
    ['and for cel-filter', 'function-cel-filter', { package: image('function-cel-filter') }, PACKAGE],
    [
      'the annotation asks for the built-in',
      TEMPLATING,
      { package: image(TEMPLATING), builtIn: 'true' },
      TEMPLATING,
    ],
    [
      'also for a mirror under another name',
      TEMPLATING,
      { package: image('mirror'), builtIn: 'true' },
      TEMPLATING,
    ],
    [
      'a Function in a file has nothing running',
      TEMPLATING,
      { package: image(TEMPLATING), isOffline: true },
      TEMPLATING,
    ],
    [
      'but can still refuse the built-in',
      TEMPLATING,
      { package: image(TEMPLATING), builtIn: 'false', isOffline: true },
      PACKAGE,
    ],
    [
      'a first built-in stands in for its package',
      SEQUENCER,
      { package: image(SEQUENCER), endpoint: 'fn:9443' },
      SEQUENCER,
    ],
    ['unless the annotation says no', SEQUENCER, { package: image(SEQUENCER), builtIn: 'false' }, PACKAGE],
  ])('%s', (_, name, installed, expected) => {
    expect(builtInFor({ functionRef: { name } }, installed)?.name).toBe(expected);
  });

  test.each([
    [TEMPLATING, { builtIn: 'yes' }, 'leafward.dev/built-in, which must be "true" or "false"'],
    [
      'function-kcl',
      { package: image('function-kcl'), builtIn: 'true' },
      'but is none of function-patch-and-transform',
    ],
    [
      TEMPLATING,
      { package: image(TEMPLATING) },
      'or use the built-in by annotating the Function with leafward.dev/built-in: "true"',
    ],
  ])('%s with %j is an error', async (name, installed, message) => {
    const surroundings = { installedFunction: async () => installed };
    const composed = await compose(pipeline({ step: 'a', functionRef: { name } }), { surroundings });
    expect(composed.message).toContain(message);
  });

  test('what the built-in lacks is a fault only where it would run', async () => {
    const spec = pipeline(step('go-templating', inline('a\n{{ getHostByName "a" }}')));
    expect(await templateFaults(spec, () => ({}))).toMatchObject([
      { field: 'spec.pipeline[0].input.inline.template', line: 2 },
    ]);
    expect(await templateFaults(spec, () => ({ package: image(TEMPLATING) }))).toEqual([]);
  });
});
