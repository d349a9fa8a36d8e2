import { execaNode } from 'execa';
import { ROOT } from './paths.ts';

/** Tests run the command as users do, so dist/ must match the source. */
export async function setup() {
  await execaNode('scripts/build.js', { cwd: ROOT, stdio: 'inherit' });
}
