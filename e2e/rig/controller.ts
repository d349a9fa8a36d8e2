import { Daemon, type State } from '@leafward/local';
import { CONTROLLER_USER } from './audit.ts';
import { LEAFWARD } from './paths.ts';

export type ControllerOptions = Readonly<{
  /** Further arguments of `leafward run`. */
  args?: readonly string[];
  env?: NodeJS.ProcessEnv;
  /** Talks to this address in place of the API server's, such as a proxy's. */
  server?: string;
}>;

/** A `leafward run` process, which can be stopped and started again. */
export class Controller {
  readonly logFile: string;
  daemon?: Daemon;

  constructor(
    private readonly state: State,
    readonly name: string,
    private readonly options: ControllerOptions = {},
  ) {
    this.logFile = state.path('logs', `${name}.log`);
  }

  /** What the latest run has logged. */
  log(): string {
    return this.daemon?.log() ?? '';
  }

  /** Starts the process, and does not wait for it. */
  async spawn(): Promise<Daemon> {
    const { args = [], env, server } = this.options;
    const kubeconfig = this.state.path('pki', `${this.name}.kubeconfig`);
    const groups = ['system:serviceaccounts', 'system:serviceaccounts:leafward-system'];
    await this.state.writeKubeconfig(kubeconfig, { user: CONTROLLER_USER, groups }, server);
    this.daemon = new Daemon({
      name: 'leafward run',
      command: process.execPath,
      args: [LEAFWARD, 'run', '--kubeconfig', kubeconfig, ...args],
      env: { ...process.env, ...env },
      logFile: this.logFile,
    });
    return this.daemon;
  }

  async start(): Promise<this> {
    const daemon = await this.spawn();
    await daemon.ready(() => daemon.log().includes('leafward is running'));
    return this;
  }

  async stop(): Promise<void> {
    await this.daemon?.stop();
  }

  async kill(): Promise<void> {
    await this.daemon?.stop('SIGKILL');
  }

  /** Kills it first, if it runs. */
  async restart(): Promise<void> {
    await this.kill();
    await this.start();
  }
}
