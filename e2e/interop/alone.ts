import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base } from 'vitest';
import { startPlane } from '../rig/plane.ts';
import { Rig } from '../rig/rig.ts';

/** A rig on a control plane of the test's own, since a peer serves a whole cluster. No controller runs yet. */
export const test = base.extend<{ rig: Rig }>({
  rig: async ({ task }, use) => {
    const dir = await mkdtemp(join(tmpdir(), 'leafward-interop-'));
    const plane = await startPlane(dir);
    let hasFailed = true;
    try {
      const rig = Object.assign(await Rig.open(plane.state), { plane });
      await use(rig);
      await rig.close();
      hasFailed = task.result?.state === 'fail';
    } finally {
      await plane.close('SIGKILL');
      if (hasFailed) console.error(`the logs of "${task.name}" are in ${dir}`);
      else await rm(dir, { recursive: true, force: true });
    }
  },
});
