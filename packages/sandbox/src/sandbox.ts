import { statSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '@leafward/model';
import { Daemon } from '@leafward/programs';
import { makeMountPoint, type PulledImage } from '@leafward/xpkg';
import { commandLineOf, type Mount, optionsOf, type Process } from './arguments.ts';
import { ADDRESS, Network } from './network.ts';
import type { Tools } from './tools.ts';

export type SandboxOptions = Process &
  Readonly<{
    mounts?: readonly Mount[];
    /** Names under which it reaches this machine's loopback. Without any, it cannot reach that. */
    machineNames?: readonly string[];
    /** Where its output is appended. Without it, the output goes with the sandbox. */
    logFile?: string;
  }>;

const PIPE = { options: 3, info: 4, go: 5 };
const MAX_WRITABLE_FOLDERS = 50;

/** The files that tell a program about its network. */
async function networkFiles(dir: string, { hostname, machineNames = [] }: SandboxOptions): Promise<Mount[]> {
  const hosts = [
    '127.0.0.1 localhost',
    `${ADDRESS.sandbox} ${hostname}`,
    ...machineNames.map((name) => `${ADDRESS.machine} ${name}`),
  ];
  const files = { hosts: hosts.join('\n'), 'resolv.conf': `nameserver ${ADDRESS.nameServer}` };
  for (const [name, text] of Object.entries(files)) await writeFile(join(dir, name), `${text}\n`);
  return Object.keys(files).map((name) => ({ path: `/etc/${name}`, source: join(dir, name) }));
}

/** With their paths resolved in the image, and outer ones before those that lie in them. */
function placed({ root, writable }: PulledImage, mounts: readonly Mount[]): Mount[] {
  for (const path of ['/proc', '/dev'])
    if (makeMountPoint(root, path, 'folder') !== path) throw new UserError(`${path} of the image is a link`);
  const scratch = ['/tmp', '/var/tmp', ...writable.slice(0, MAX_WRITABLE_FOLDERS)].map(
    (path): Mount => ({ path }),
  );
  return [...scratch, ...mounts]
    .map(({ path, source }) => {
      const type = source && statSync(source).isFile() ? 'file' : 'folder';
      return { path: makeMountPoint(root, path, type), source };
    })
    .filter(({ path, source }) => source || !/^\/((proc|dev)(\/|$)|$)/.test(path))
    .sort((a, b) => a.path.length - b.path.length);
}

/** The ID, on this machine, of the sandbox's first process, once its network namespace is set up. */
async function firstProcessOf(daemon: Daemon): Promise<number | undefined> {
  let info = '';
  daemon.pipe(PIPE.info).on('data', (chunk) => {
    info += chunk;
  });
  for (; daemon.isRunning; await sleep(5)) {
    const pid = /"child-pid": *(\d+)\D/.exec(info)?.[1];
    // Bubblewrap brings up loopback and then maps the user. It fails if another has done the first for it.
    if (pid && (await readFile(`/proc/${pid}/gid_map`, 'utf8').catch(() => ''))) return Number(pid);
  }
  return undefined;
}

/**
 * One program of an image, with the image as its read-only root, and with a user, processes and a network of
 * its own. It sees no file of this machine but those that are mounted, and never outlives this process.
 */
export class Sandbox {
  private constructor(
    private readonly daemon: Daemon,
    private readonly pid: number,
    private readonly network: Network,
    /** Settles when all of it is gone, with how it ended. */
    readonly ended: Promise<string>,
  ) {}

  static async start(tools: Tools, image: PulledImage, options: SandboxOptions): Promise<Sandbox> {
    const dir = await mkdtemp(join(tmpdir(), 'leafward-sandbox-'));
    const removeDir = () => rm(dir, { recursive: true, force: true });
    // What a program prints may be secret, so it is quoted only if the user cannot look it up.
    const causeOf = (daemon: Daemon) => (options.logFile ? `see ${options.logFile}` : daemon.lastLine());
    let daemon: Daemon | undefined;
    let pid: number | undefined;
    try {
      const mounts = placed(image, [...(await networkFiles(dir, options)), ...(options.mounts ?? [])]);
      makeMountPoint(image.root, options.workingDir ?? image.workingDir, 'folder');
      const settings = optionsOf(image, options, mounts);
      const pipes = ['--args', PIPE.options, '--info-fd', PIPE.info, '--block-fd', PIPE.go].map(String);
      const started = new Daemon({
        command: tools.bubblewrap,
        args: [...pipes, '--', ...commandLineOf(image, options)],
        logFile: options.logFile ?? join(dir, 'output.log'),
        env: {},
        pipes: Object.keys(PIPE).length,
      });
      daemon = started;
      started.pipe(PIPE.options).end(settings);
      pid = await firstProcessOf(started);
      if (!pid) throw new UserError(`the sandbox did not start: ${started.lastLine()}`);
      const reachesMachine = Boolean(options.machineNames?.length);
      const network = await Network.attach({ slirp: tools.slirp, pid, dir, reachesMachine }).catch(
        (error) => {
          throw started.isRunning ? error : new UserError(`the sandbox did not start: ${started.lastLine()}`);
        },
      );
      started.pipe(PIPE.go).end('1');

      const ended = started.ended.then(async (outcome) => {
        const cause = causeOf(started);
        await network.close();
        await removeDir();
        return `${outcome}: ${cause}`;
      });
      const sandbox = new Sandbox(started, pid, network, ended);
      // Without its network it is of no use.
      void network.ended.then(() => sandbox.stop());
      return sandbox;
    } catch (error) {
      if (daemon && pid) signal(daemon, pid, 'SIGKILL');
      await daemon?.stop('SIGKILL');
      await removeDir();
      throw error;
    }
  }

  get isRunning(): boolean {
    return this.daemon.isRunning;
  }

  listeningPorts(): Promise<number[]> {
    return this.network.listeningPorts();
  }

  /** The port of this machine's loopback that leads to a port of the sandbox. */
  forward(port: number): Promise<number> {
    return this.network.forward(port).catch(async (error) => {
      throw this.isRunning ? error : new UserError(`it stopped while starting (${await this.ended})`);
    });
  }

  /** Asks the program to end, and kills it after the grace period. */
  async stop(graceMs = 0): Promise<void> {
    if (graceMs > 0) signal(this.daemon, this.pid, 'SIGTERM');
    const timer = setTimeout(() => signal(this.daemon, this.pid, 'SIGKILL'), graceMs);
    await this.ended.finally(() => clearTimeout(timer));
  }
}

/** Bubblewrap passes no signal on. */
function signal(daemon: Daemon, pid: number, name: NodeJS.Signals): void {
  try {
    if (daemon.isRunning) process.kill(pid, name);
  } catch {
    // It has just ended.
  }
}
