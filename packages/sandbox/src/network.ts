// A sandbox's own network. Packages listen on fixed ports of every interface, so they cannot share the machine's.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { digString, once as remembered, UserError } from '@leafward/model';
import { Daemon, freePort } from '@leafward/programs';

/** slirp4netns' fixed addresses. `machine` leads to this machine's loopback. */
export const ADDRESS = { sandbox: '10.0.2.100', machine: '10.0.2.2', nameServer: '10.0.2.3' } as const;

const READY = 3;
const LISTENING = '0A';

/** The ports in the text of /proc/net/tcp and tcp6 on which something listens. */
export const listeningPortsIn = (table: string): number[] =>
  table.split('\n').flatMap((line) => {
    const [, local = '', , state] = line.trim().split(/\s+/);
    return state === LISTENING ? Number.parseInt(local.split(':')[1] ?? '', 16) : [];
  });

export type NetworkOptions = Readonly<{ slirp: string; pid: number; dir: string; reachesMachine: boolean }>;

export class Network {
  readonly #forwarded = new Map<number, Promise<number>>();

  private constructor(
    private readonly daemon: Daemon,
    private readonly options: NetworkOptions,
  ) {}

  static async attach(options: NetworkOptions): Promise<Network> {
    const { slirp, pid, dir, reachesMachine } = options;
    const args = ['--configure', '--mtu=65520', `--ready-fd=${READY}`, `--api-socket=${join(dir, 'api')}`];
    if (!reachesMachine) args.push('--disable-host-loopback');
    const logFile = join(dir, 'network.log');
    const daemon = new Daemon({
      command: slirp,
      args: [...args, String(pid), 'tap0'],
      logFile,
      env: {},
      pipes: 1,
    });
    const outcome = await Promise.race([daemon.ended, once(daemon.pipe(READY), 'data')]);
    if (typeof outcome !== 'string') return new Network(daemon, options);
    throw new UserError(`slirp4netns stopped (${outcome}): ${daemon.log().trim().replaceAll('\n', '; ')}`);
  }

  get ended(): Promise<string> {
    return this.daemon.ended;
  }

  /** A forwarded port accepts connections whether or not anything is behind it, so this asks the kernel. */
  async listeningPorts(): Promise<number[]> {
    const read = (name: string) => readFile(`/proc/${this.options.pid}/net/${name}`, 'utf8').catch(() => '');
    return listeningPortsIn(`${await read('tcp')}${await read('tcp6')}`);
  }

  forward(port: number): Promise<number> {
    return remembered(this.#forwarded, port, async () => {
      const outer = await freePort();
      const forwarding = { proto: 'tcp', host_addr: '127.0.0.1', host_port: outer, guest_port: port };
      const socket = connect(join(this.options.dir, 'api'));
      socket.end(JSON.stringify({ execute: 'add_hostfwd', arguments: forwarding }));
      const refusal = digString(await json(socket), 'error', 'desc');
      if (refusal) throw new UserError(`cannot forward port ${port} of a sandbox: ${refusal}`);
      return outer;
    }).catch((error) => {
      this.#forwarded.delete(port);
      throw error;
    });
  }

  async close(): Promise<void> {
    await this.daemon.stop('SIGKILL');
  }
}
