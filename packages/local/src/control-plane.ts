import { mkdir, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Client } from '@leafward/core';
import { type JsonObject, messageOf, UserError } from '@leafward/model';
import { Daemon, type FindOptions, findProgram, type Release, tryLock } from '@leafward/programs';
import { Subject } from 'rxjs';
import { COMPONENTS, type Component, type Flags, RECIPES } from './components.ts';
import { lockOf, State } from './state.ts';

export type ControlPlaneOptions = FindOptions &
  Readonly<{
    /** Where its state is kept, and found again. */
    dir: string;
    /** False leaves the garbage collector off until `start('collector')`. */
    collector?: boolean;
    /** The rules of an audit policy. Matching requests go to `audit.log` in the folder, as lines of JSON. */
    audit?: readonly JsonObject[];
    /** Further flags, or other values for ours. */
    flags?: Readonly<Partial<Record<Component, Flags>>>;
  }>;

/** Real etcd, kube-apiserver and kube-controller-manager, on loopback. They end with this process. */
export class ControlPlane {
  /** A component that stopped without having been told to. */
  readonly crashed$ = new Subject<UserError>();
  readonly #closing = new AbortController();
  /** Aborted when `close` begins. */
  readonly closed = this.#closing.signal;
  readonly #daemons = new Map<Component, Daemon>();

  private constructor(
    readonly state: State,
    private readonly options: ControlPlaneOptions,
    private readonly release: Release,
  ) {}

  static async start(options: ControlPlaneOptions): Promise<ControlPlane> {
    for (const { program } of Object.values(RECIPES)) await findProgram(program, options);
    const dir = resolve(options.dir);
    const release = await mkdir(dir, { recursive: true, mode: 0o700 })
      .then(() => tryLock(lockOf(dir)))
      .catch((cause) => {
        throw new UserError(`cannot keep state in ${dir}: ${messageOf(cause)}`, { cause });
      });
    if (!release) {
      throw new UserError(`a control plane is already running in ${dir}; stop it, or pass another --dir`);
    }
    let plane: ControlPlane | undefined;
    try {
      plane = new ControlPlane(await State.prepare(dir), options, release);
      for (const component of COMPONENTS) {
        if (component !== 'collector' || options.collector !== false) await plane.start(component);
      }
      return plane;
    } catch (error) {
      await (plane ? plane.close() : release());
      throw error;
    }
  }

  /** The administrator's. */
  get kubeconfig(): string {
    return this.state.kubeconfig;
  }

  isRunning(component: Component): boolean {
    return this.#daemons.get(component)?.isRunning ?? false;
  }

  pidOf(component: Component): number | undefined {
    return this.#daemons.get(component)?.pid;
  }

  async start(component: Component): Promise<void> {
    const { program, flags } = RECIPES[component];
    const command = await findProgram(program, this.options);
    const audit = component === 'apiserver' ? await this.#auditFlags() : {};
    if (this.isRunning(component) || this.closed.aborted) return;
    const args = Object.entries({ ...flags(this.state), ...audit, ...this.options.flags?.[component] }).map(
      ([name, value]) => `--${name}=${value}`,
    );
    const logFile = this.state.path('logs', `${component}.log`);
    // No more of the environment: etcd would take ETCD_* variables for settings.
    const daemon = new Daemon({ command, args, logFile, env: {} });
    this.#daemons.set(component, daemon);
    if (component === 'etcd') await daemon.ready(() => /ready to serve client requests/.test(daemon.log()));
    if (component === 'apiserver') await this.#apiserverReady(daemon);
    daemon.onCrash((error) => this.crashed$.next(error));
  }

  async stop(component: Component, signal?: NodeJS.Signals): Promise<void> {
    await this.#daemons.get(component)?.stop(signal);
  }

  /** A collector that starts learns every CRD at once. One that runs looks only every 30 s. */
  async restart(component: Component, signal?: NodeJS.Signals): Promise<void> {
    await this.stop(component, signal);
    await this.start(component);
  }

  /** Stops every process. The state stays. */
  async close(signal?: NodeJS.Signals): Promise<void> {
    this.#closing.abort();
    for (const component of COMPONENTS.toReversed()) await this.stop(component, signal);
    await this.release();
  }

  async #apiserverReady(daemon: Daemon): Promise<void> {
    const client = Client.connect({ kubeconfig: this.kubeconfig });
    const readyz = () =>
      client.transport.send({ method: 'GET', path: '/readyz', signal: AbortSignal.timeout(5_000) });
    await daemon.ready(async () => (await readyz()).text()).finally(() => client.close());
  }

  async #auditFlags(): Promise<Flags> {
    const { audit: rules } = this.options;
    if (!rules) return {};
    const policy = { apiVersion: 'audit.k8s.io/v1', kind: 'Policy', omitStages: ['RequestReceived'], rules };
    const file = this.state.path('audit-policy.json');
    await writeFile(file, JSON.stringify({ ...policy, omitManagedFields: true }));
    // In megabytes. Readers follow one file, so it is not to be rotated.
    const size = 100_000;
    return {
      'audit-policy-file': file,
      'audit-log-path': this.state.path('audit.log'),
      'audit-log-maxsize': size,
    };
  }
}
