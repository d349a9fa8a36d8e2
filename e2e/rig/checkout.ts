import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from './paths.ts';
import type { Rig } from './rig.ts';

/** Packing rebuilds dist/, which other tests are running from, so it is done in a copy. */
export async function freshCheckout(rig: Rig) {
  const dir = await rig.tempDir();
  const [checkout, project] = [join(dir, 'checkout'), join(dir, 'project')];
  const filter = (path: string) => !['node_modules', 'dist', '.git', '.leafward'].includes(basename(path));
  cpSync(ROOT, checkout, { recursive: true, filter });
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  const plain = Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_user_agent)/.test(name),
  );
  const runIn = (cwd: string) => execa({ cwd, env: Object.fromEntries(plain), extendEnv: false });
  return { checkout, project, runIn, bin: join(project, 'node_modules/.bin/leafward') };
}
