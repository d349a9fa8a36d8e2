import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

/**
 * The path of a program that conda-forge lacks: from PATH, else from the Debian package of that name. The
 * package is only unpacked, since installing it would start a service. That needs no root.
 */
export async function findDebianProgram(name: string): Promise<string> {
  const home = join(tmpdir(), `leafward-debian-${process.getuid?.()}`);
  const unpacked = join(home, name);
  const folders = [...(process.env.PATH ?? '').split(':'), join(unpacked, 'usr/bin')];
  const found = folders.map((folder) => join(folder, name)).find(existsSync);
  if (found) return found;

  console.error(`installing ${name} from Debian in ${unpacked}`);
  await mkdir(home, { recursive: true });
  const cwd = await mkdtemp(join(home, 'download-'));
  await mkdir(join(cwd, 'lists/partial'), { recursive: true });
  const apt = (...args: string[]) =>
    execa('apt-get', ['-o', `Dir::State::Lists=${cwd}/lists`, '-o', `Dir::Cache=${cwd}`, ...args], { cwd });
  try {
    await apt('update');
    await apt('download', name);
    const [file = ''] = (await readdir(cwd)).filter((it) => it.endsWith('.deb'));
    await execa('dpkg-deb', ['--extract', file, 'files'], { cwd });
    // Another test may have been faster.
    await rename(join(cwd, 'files'), unpacked).catch(
      (error) => existsSync(unpacked) || Promise.reject(error),
    );
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
  return join(unpacked, 'usr/bin', name);
}
