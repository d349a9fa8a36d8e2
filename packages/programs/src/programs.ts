import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '@leafward/model';
import { execa } from 'execa';
import which from 'which';
import { userCacheDir } from './cache.ts';
import { tryLock } from './lock.ts';
import { type Download, downloadRelease } from './releases.ts';

export type Program = Readonly<{
  /** The executable's name. */
  name: string;
  /** The conda-forge package that has it, with a version if that matters: `postgresql=17`. */
  conda: string;
  /** Its makers' build for this machine, for when there is no conda client. */
  release?: Download;
}>;

export type FindOptions = Readonly<{
  /** Told before an install, which may take a minute. */
  onInstall?(message: string): void;
  env?: NodeJS.ProcessEnv;
}>;

type Source = Readonly<{ name: string; prefix: string; install(prefix: string): Promise<void> }>;

const CONDA_CLIENTS = ['micromamba', 'mamba', 'conda'];
const COMPLETE = '.complete';

/**
 * The path of a program: from PATH, else from the user's cache, where it is installed from conda-forge if
 * there is a conda client, else from its official release. `LEAFWARD_INSTALL=false` forbids installing.
 */
export async function findProgram(program: Program, options: FindOptions = {}): Promise<string> {
  const { env = process.env, onInstall } = options;
  const onPath = (name: string) => which.sync(name, { path: env.PATH, nothrow: true });
  const found = onPath(program.name);
  if (found) return found;

  const cache = userCacheDir(env);
  const folder = (kind: string, id: string) => join(cache, kind, id.replace(/[^\w.-]+/g, '-'));
  const { name, conda, release } = program;
  const condaPrefix = folder('conda', conda);
  const releasePrefix = release && folder('releases', `${name}-${release.version}`);
  const cached = [condaPrefix, releasePrefix].find((prefix) => prefix && existsSync(join(prefix, COMPLETE)));
  if (cached) return join(cached, 'bin', name);

  const client = CONDA_CLIENTS.map(onPath).find(Boolean);
  const source: Source | undefined = client
    ? { name: 'conda-forge', prefix: condaPrefix, install: (to) => condaCreate(client, conda, to) }
    : releasePrefix
      ? {
          name: new URL(release.url).host,
          prefix: releasePrefix,
          install: (to) => downloadRelease(release, join(to, 'bin', name)),
        }
      : undefined;
  const advice = `put it on PATH (conda-forge has it as ${conda})`;
  if (!source || env.LEAFWARD_INSTALL === 'false') throw new UserError(`${name} was not found; ${advice}`);
  try {
    await installOnce(source, () =>
      onInstall?.(`installing ${name} from ${source.name} in ${source.prefix}`),
    );
  } catch (cause) {
    const failure = `installing it from ${source.name} failed (${messageOf(cause)})`;
    throw new UserError(`${name} was not found, and ${failure}; ${advice}`, { cause });
  }
  return join(source.prefix, 'bin', name);
}

/** In place and under a lock: a conda prefix cannot be moved, and parallel tests want the same programs. */
async function installOnce({ prefix, install }: Source, announce: () => void): Promise<void> {
  await mkdir(join(prefix, '..'), { recursive: true });
  let release = await tryLock(`${prefix}.lock`);
  for (; !release; release = await tryLock(`${prefix}.lock`)) await sleep(250);
  try {
    if (existsSync(join(prefix, COMPLETE))) return;
    announce();
    await rm(prefix, { recursive: true, force: true });
    await install(prefix);
    await writeFile(join(prefix, COMPLETE), '');
  } finally {
    await release();
  }
}

async function condaCreate(client: string, spec: string, prefix: string): Promise<void> {
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '-c', 'conda-forge'];
  const { failed, stderr, shortMessage } = await execa(client, [...args, spec], { reject: false });
  if (failed) throw new Error(stderr.trim().split('\n').at(-1) || shortMessage);
}
