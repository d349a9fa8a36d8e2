import { execaNode } from 'execa';
import { ROOT } from './paths.ts';

/** Tests run the command as users do, so dist/ must match the source. */
export async function setup() {
  // Once: an earlier project's controller may be running from it already.
  if (process.env.DIST_IS_BUILT) return;
  await execaNode('scripts/build.js', { cwd: ROOT, stdio: 'inherit' });
  process.env.DIST_IS_BUILT = 'true';
}
