import { chown, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Daemon, findProgram, freePort, type Program } from '@leafward/local';
import { execa } from 'execa';
import { fetch } from 'undici';

// Gitea and PostgreSQL refuse to run as root, and nobody else can reach the programs in root's cache.
const isRoot = process.getuid?.() === 0;
const user = isRoot ? { uid: 65534, gid: 65534 } : undefined;
const cache = isRoot ? { LEAFWARD_CACHE_DIR: join(tmpdir(), 'leafward-services') } : {};

/** A folder, a loopback port and an unprivileged user for one service. */
export async function hostFor(program: Program) {
  const command = await findProgram(program, { onInstall: console.error, env: { ...process.env, ...cache } });
  const dir = await mkdtemp(join(tmpdir(), `leafward-${program.name}-`));
  if (user) await chown(dir, user.uid, user.gid);
  const name = isRoot ? 'nobody' : process.env.USER;
  const env = { PATH: `${dirname(await realpath(command))}:${process.env.PATH}`, HOME: dir, USER: name };
  let daemon: Daemon | undefined;
  return {
    dir,
    port: await freePort(),
    run: (file: string, args: string[], more = {}) =>
      execa(file, args, { ...user, cwd: dir, env: { ...env, ...more }, extendEnv: false, stdin: 'ignore' }),
    start(args: string[], isReady: () => unknown) {
      daemon = new Daemon({ command, args, env, user, cwd: dir, logFile: join(dir, 'server.log') });
      return daemon.ready(isReady);
    },
    /** Writes a file that only the service can read, and gives its path. */
    async write(name: string, text: string) {
      await writeFile(join(dir, name), text, { mode: 0o600 });
      if (user) await chown(join(dir, name), user.uid, user.gid);
      return join(dir, name);
    },
    log: () => daemon?.log() ?? '',
    async stop(signal: NodeJS.Signals = 'SIGKILL') {
      await daemon?.stop(signal);
      await rm(dir, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** Calls a JSON API. It gives the body, or undefined for 404, and rejects on any other failure. */
export const jsonApi =
  (base: string, headers: Record<string, string>, dispatcher?) => async (method, path, body?) => {
    const reply = await fetch(base + path, {
      method,
      headers: { 'content-type': 'application/json', ...headers },
      body: body && JSON.stringify(body),
      redirect: 'manual',
      dispatcher,
    });
    const text = await reply.text();
    if (reply.status === 404) return undefined;
    if (!reply.ok) throw new Error(`${method} ${path}: ${reply.status} ${text}`);
    return text ? JSON.parse(text) : {};
  };
