import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createAuthority, Daemon, freePort, issue, type State } from '@leafward/local';
import { type Kind, NAMESPACE } from '@leafward/model';
import { ACTIVATION_POLICY, DEPLOYMENT_RUNTIME_CONFIG, LOCK, SERVICE_ACCOUNT } from '@leafward/model/api';
import { Cluster } from '../rig/cluster.ts';
import { peer, requirePrivateNetwork, variableOf } from './peers.ts';

export const CROSSPLANE_USER = 'system:serviceaccount:crossplane-system:crossplane';
const PATCH_AND_TRANSFORM = 'function-patch-and-transform';
const PREFIX = { 'v1.17': 'CROSSPLANE_V1_17', v1: 'CROSSPLANE_V1', v2: 'CROSSPLANE' } as const;

export type CrossplaneOptions = Readonly<{
  /** Only v1 has Resources mode. Its ports are fixed, so one runs at a time. */
  version?: keyof typeof PREFIX;
  /** Serves and registers `crossplane-no-usages`. Without it, v2 does not run its Usage controllers. */
  webhooks?: boolean;
  /** The one function that runs. By default, function-patch-and-transform. */
  function?: string;
  /** Runs no function, and has what the package manager needs. For v2, that includes the RBAC manager. */
  packages?: boolean;
  /** Further arguments of `crossplane core start`. */
  args?: readonly string[];
}>;

type Ports = Readonly<{ webhook: number; metrics: number; health: number }>;

const certsOf = (state: State) => state.path('pki', 'crossplane');

/** One certificate serves the function, the webhook and core as a client. Gives the authority's. */
async function writeCertificates(state: State): Promise<string> {
  const authority = await createAuthority('crossplane-root-ca');
  const { cert, key } = await issue(authority, { user: 'crossplane' }, true);
  await mkdir(certsOf(state), { recursive: true });
  for (const [name, text] of Object.entries({ 'ca.crt': authority.cert, 'tls.crt': cert, 'tls.key': key })) {
    await writeFile(join(certsOf(state), name), text, { mode: 0o600 });
  }
  return authority.cert;
}

async function startFunction(state: State, name: string) {
  const [address, certs] = [`127.0.0.1:${await freePort()}`, certsOf(state)];
  const daemon = new Daemon({
    command: peer(variableOf(name)),
    args: ['--address', address, '--tls-certs-dir', certs],
    logFile: state.path('logs', `${name}.log`),
    env: {},
  });
  return { daemon, address, certs };
}

/** A function without Crossplane. */
export async function startFunctionAlone(state: State, name: string) {
  requirePrivateNetwork();
  await writeCertificates(state);
  return startFunction(state, name);
}

/**
 * Real Crossplane and a real function, talking over mTLS. See peers.ts for the variables
 * that name them. Takes the `state` of a rig or of a control plane:
 *
 *     const crossplane = await Crossplane.start(plane.state, { webhooks: true });
 */
export class Crossplane {
  core?: Daemon;
  function?: Daemon;
  rbac?: Daemon;

  private constructor(
    private readonly state: State,
    private readonly options: CrossplaneOptions,
    readonly ports: Ports,
  ) {}

  /** Installs its CRDs and starts both processes. They end with this one. */
  static async start(state: State, options: CrossplaneOptions = {}): Promise<Crossplane> {
    requirePrivateNetwork();
    const ports = options.version?.startsWith('v1')
      ? { webhook: 9443, metrics: 8080, health: 8081 }
      : { webhook: await freePort(), metrics: await freePort(), health: await freePort() };
    const crossplane = new Crossplane(state, options, ports);
    const cluster = new Cluster(state.kubeconfig, 'crossplane-system');
    try {
      const authority = await writeCertificates(state);
      await crossplane.#install(cluster);
      // Core first: the function would take port 8080 for its metrics, and does without.
      await crossplane.startCore();
      await (options.packages ? crossplane.#startRbac() : crossplane.#startFunction(cluster));
      if (options.webhooks) await cluster.apply(noUsagesWebhook(ports.webhook, authority));
      return crossplane;
    } catch (error) {
      await crossplane.stop();
      throw error;
    } finally {
      await cluster.client.close();
    }
  }

  get pids(): number[] {
    return [this.core, this.function, this.rbac].flatMap((daemon) => (daemon?.isRunning && daemon.pid) || []);
  }

  /** Again, after `stopCore`. */
  async startCore(): Promise<void> {
    const { state, ports, options } = this;
    const identity = { user: CROSSPLANE_USER, groups: ['system:masters'] };
    const cache = state.path('crossplane-cache');
    await mkdir(cache, { recursive: true });
    this.core = new Daemon({
      name: 'crossplane',
      command: peer(`${PREFIX[options.version ?? 'v2']}_BIN`),
      args: ['core', 'start', ...(options.args ?? [])],
      logFile: state.path('logs', 'crossplane.log'),
      env: {
        KUBECONFIG: await state.writeKubeconfig(state.path('pki', 'crossplane.kubeconfig'), identity),
        CACHE_DIR: cache,
        TLS_CLIENT_CERTS_DIR: certsOf(state),
        TLS_SERVER_CERTS_DIR: certsOf(state),
        WEBHOOK_ENABLED: String(options.webhooks ?? false),
        WEBHOOK_PORT: String(ports.webhook),
        METRICS_PORT: String(ports.metrics),
        HEALTH_PROBE_PORT: String(ports.health),
      },
    });
    await this.core.ready(async () => (await fetch(`http://127.0.0.1:${ports.health}/readyz`)).ok);
  }

  /** The function carries on, as its Deployment would. */
  async stopCore(signal?: NodeJS.Signals): Promise<void> {
    await this.core?.stop(signal);
  }

  async stop(): Promise<void> {
    await Promise.all([this.core, this.function, this.rbac].map((daemon) => daemon?.stop('SIGKILL')));
  }

  async #install(cluster: Cluster): Promise<void> {
    const folder = peer(`${PREFIX[this.options.version ?? 'v2']}_CRDS`);
    const crds = [];
    for (const file of await readdir(folder)) {
      crds.push(...(await cluster.apply(await readFile(join(folder, file), 'utf8'))));
    }
    for (const crd of crds) await cluster.condition(crd, 'Established');
    await cluster.apply({ ...NAMESPACE, metadata: { name: cluster.namespace } });
    if (!this.options.packages) return;
    // What its chart and its init container make.
    const head = ({ apiVersion, kind }: Kind, name: string) => ({ apiVersion, kind, metadata: { name } });
    await cluster.apply([
      head(SERVICE_ACCOUNT, 'crossplane'),
      head(DEPLOYMENT_RUNTIME_CONFIG, 'default'),
      head(LOCK, 'lock'),
    ]);
    if (this.#isV2) await cluster.apply({ ...head(ACTIVATION_POLICY, 'default'), spec: { activate: ['*'] } });
  }

  get #isV2(): boolean {
    return (this.options.version ?? 'v2') === 'v2';
  }

  /** It takes port 8080, which the core of v1 needs too. */
  async #startRbac(): Promise<void> {
    if (!this.#isV2) return;
    this.rbac = new Daemon({
      command: peer('CROSSPLANE_BIN'),
      args: ['rbac', 'start'],
      logFile: this.state.path('logs', 'crossplane-rbac.log'),
      env: { KUBECONFIG: this.state.path('pki', 'crossplane.kubeconfig') },
    });
    await this.rbac.ready(async () => (await fetch('http://127.0.0.1:8080/metrics')).ok);
  }

  /** A paused revision without a Function, so that the package manager pulls no image. */
  async #startFunction(cluster: Cluster): Promise<void> {
    const name = this.options.function ?? PATCH_AND_TRANSFORM;
    const { daemon, address } = await startFunction(this.state, name);
    this.function = daemon;
    const revision = await cluster.apply({
      apiVersion: 'pkg.crossplane.io/v1',
      kind: 'FunctionRevision',
      metadata: {
        name: `${name}-local`,
        labels: { 'pkg.crossplane.io/package': name },
        annotations: { 'crossplane.io/paused': 'true' },
      },
      spec: { desiredState: 'Active', image: `example.org/crossplane-contrib/${name}:v0`, revision: 1 },
    });
    const status = { endpoint: address, capabilities: ['composition'] };
    const patch = ['--subresource=status', '--type=merge', '-p', JSON.stringify({ status })];
    await cluster.kubectl(['patch', 'functionrevision', revision.metadata.name, ...patch]);
  }
}

const noUsagesWebhook = (port: number, authority: string) => ({
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'ValidatingWebhookConfiguration',
  metadata: { name: 'crossplane-no-usages' },
  webhooks: [
    {
      name: 'nousages.protection.crossplane.io',
      admissionReviewVersions: ['v1'],
      clientConfig: { url: `https://127.0.0.1:${port}/validate-no-usages`, caBundle: btoa(authority) },
      failurePolicy: 'Fail',
      sideEffects: 'None',
      objectSelector: { matchLabels: { 'crossplane.io/in-use': 'true' } },
      rules: [{ apiGroups: ['*'], apiVersions: ['*'], operations: ['DELETE'], resources: ['*'] }],
    },
  ],
});
