import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type PlaneOptions, startPlane } from '../rig/plane.ts';
import { Rig } from '../rig/rig.ts';

/** A rig for a whole file, on a control plane where no controller runs yet. `close()` ends both. */
export async function rigOnOwnPlane(options?: PlaneOptions): Promise<Rig> {
  const dir = await mkdtemp(join(tmpdir(), 'leafward-test-'));
  const plane = await startPlane(dir, options);
  const rig = await Rig.open(plane.state);
  rig.plane = plane;
  rig.defer(() => rm(dir, { recursive: true, force: true }));
  rig.defer(() => plane.close('SIGKILL'));
  return rig;
}
