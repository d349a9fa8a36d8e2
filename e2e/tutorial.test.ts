import { join } from 'node:path';
import { expect, test } from './rig/index.ts';
import { follow } from './rig/tutorial.ts';
import { startUp } from './rig/up.ts';

test("the tutorial's commands work, and print what it shows", async ({ rig }) => {
  const cwd = await rig.tempDir();
  const { cluster } = await startUp(rig, join(cwd, 'state'), ['--quickstart']);
  expect(await follow('docs/tutorial.md', cluster, cwd)).toBeGreaterThan(5);
});
