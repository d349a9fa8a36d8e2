import { mkdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { userCacheDir } from '@leafward/local';
import { findTools } from '@leafward/sandbox';
import { build } from 'esbuild';
import type { TestPackage } from '../rig/registry.ts';

const entryPoints = [fileURLToPath(new URL('program.js', import.meta.url))];
let bundle: Promise<string> | undefined;

/** A package that runs program.js on this machine's Node.js. */
export async function runnable(version: string, objects: readonly unknown[]): Promise<TestPackage> {
  bundle ??= build({ entryPoints, bundle: true, platform: 'node', write: false }).then(
    ({ outputFiles }) => outputFiles[0]?.text ?? '',
  );
  const files = { 'program.cjs': await bundle, version };
  return { objects, binary: process.execPath, args: ['/program.cjs'], files };
}

/** For a command: a cache with no image but with the installed programs, logins from `dir`, and no Docker engine. */
export async function ownMachine(dir: string): Promise<Record<string, string>> {
  await findTools();
  const cache = join(dir, 'cache');
  await mkdir(cache);
  for (const name of ['conda', 'releases']) await symlink(join(userCacheDir(), name), join(cache, name));
  return { DOCKER_CONFIG: dir, DOCKER_HOST: `unix://${dir}/none.sock`, LEAFWARD_CACHE_DIR: cache };
}
