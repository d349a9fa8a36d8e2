import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from '../rig/paths.ts';

export const example = (file: string) => join(ROOT, 'examples/function', file);

/** Compiles the example as its README does, and gives the value for `--function`. */
export async function buildExample(dir: string): Promise<string> {
  const outfile = join(dir, 'accounts.mjs');
  await build({ entryPoints: [example('function.ts')], outfile });
  return `function-accounts=${outfile}`;
}
