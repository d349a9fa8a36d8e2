import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

export const onPath = (name: string): string | undefined =>
  (process.env.PATH ?? '')
    .split(':')
    .map((folder) => join(folder, name))
    .find(existsSync);

/**
 * The folder with the files of a Debian package, and with `dependencies`, of those that this machine lacks.
 * They are only unpacked, which needs no root, takes no lock and starts no service.
 */
export async function unpackDebian(name: string, { dependencies = false } = {}): Promise<string> {
  const home = join(tmpdir(), `leafward-debian-${process.getuid?.()}`);
  const unpacked = join(home, name);
  if (existsSync(unpacked)) return unpacked;

  console.error(`installing ${name} from Debian in ${unpacked}`);
  await mkdir(home, { recursive: true });
  const cwd = await mkdtemp(join(home, 'download-'));
  await mkdir(join(cwd, 'lists/partial'), { recursive: true });
  const settings = [
    `Dir::State::Lists=${cwd}/lists`,
    `Dir::Cache=${cwd}`,
    `Dir::Cache::Archives=${cwd}`,
    'Debug::NoLocking=true',
  ].flatMap((setting) => ['-o', setting]);
  const apt = (...args: string[]) => execa('apt-get', [...settings, ...args], { cwd, stdin: 'ignore' });
  try {
    await apt('update');
    if (dependencies)
      await apt('install', '--download-only', '--reinstall', '--yes', '--no-install-recommends', name);
    else await apt('download', name);
    for (const file of await readdir(cwd))
      if (file.endsWith('.deb')) await execa('dpkg-deb', ['--extract', file, 'files'], { cwd });
    // Another test may have been faster.
    await rename(join(cwd, 'files'), unpacked).catch(
      (error) => existsSync(unpacked) || Promise.reject(error),
    );
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
  return unpacked;
}

/** The path of a program that conda-forge lacks: from PATH, else from the Debian package of that name. */
export const findDebianProgram = async (name: string): Promise<string> =>
  onPath(name) ?? join(await unpackDebian(name), 'usr/bin', name);
