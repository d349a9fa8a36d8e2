import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCase } from '../test/run-case.js';

// The differential tests in e2e/interop record these from the real programs, on generated inputs.
test.each([
  ['function-patch-and-transform', false],
  ['resources-mode', true],
])('gives what was recorded from %s', async (name, native) => {
  const lines = readFileSync(new URL(`../test/recorded/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n');
  expect(lines.length).toBeGreaterThan(300);
  for (const line of lines) {
    const { outcome, ...given } = JSON.parse(line);
    expect(await runCase(given, { native }), line).toEqual(outcome);
  }
});
