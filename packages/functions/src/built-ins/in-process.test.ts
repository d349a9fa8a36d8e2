import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { InProcess } from './in-process.ts';

test('a function that changes one required resource changes no other, and not the original', async () => {
  const dir = await mkdtemp(join(tmpdir(), 'leafward-test-'));
  onTestFinished(() => rm(dir, { recursive: true }));
  const file = join(dir, 'function.mjs');
  await writeFile(
    file,
    `export default ({ requiredResources }) => {
      const found = requiredResources.get('settings');
      found[0].data.env = 'prod';
      return { context: { found } };
    };`,
  );
  const data = { env: 'test' };
  const request = { context: {}, requiredResources: new Map([['settings', [{ data }, { data }]]]) };
  const { context } = await (await InProcess.load(file)).call(request, 30_000);
  expect([...context.found, { data }].map((it) => it.data.env)).toEqual(['prod', 'test', 'test']);
});
