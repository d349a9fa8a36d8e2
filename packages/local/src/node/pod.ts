import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Runtime } from '@leafward/core';
import { digString, messageOf, SECRET } from '@leafward/model';
import { RUNTIME_PORT, SERVICE_ACCOUNT } from '@leafward/model/api';
import { type Mount, Sandbox, type Tools } from '@leafward/sandbox';
import { type PulledImage, pullImage, pullSecretLogins, Registries } from '@leafward/xpkg';
import { API_SERVER_NAME, type State } from '../state.ts';
import type { Failure, PodState } from './decide.ts';
import type { PodMount, PodSpec } from './decide-pod.ts';

export type Machine = Readonly<{
  runtime: Runtime;
  state: State;
  plainHttp?: readonly string[];
  tools(): Promise<Tools>;
}>;

/** Under which a package reaches what listens on this machine's loopback. */
const MACHINE_NAMES = [API_SERVER_NAME, 'host.leafward.internal'];
const ACCOUNT_PATH = '/var/run/secrets/kubernetes.io/serviceaccount';
/** As long as the control plane's certificates, which are also made at each start. */
const TOKEN_SECONDS = 365 * 86_400;
const STOP_GRACE_MS = 5_000;
/** A provider without webhooks may never listen. */
const SETTLED_AFTER_MS = 5_000;
/** A failure after so long is not one of a row. */
const STABLE_AFTER_MS = 60_000;

/** One run of a package's program: from the pull of its image until it ends. */
export class Pod {
  state: PodState;
  readonly #registries: Registries;
  readonly #done: Promise<void>;
  #sandbox?: Sandbox;
  #isStopping = false;

  constructor(
    private readonly machine: Machine,
    readonly spec: PodSpec,
    after: Failure | undefined,
    private readonly onChange: () => void,
  ) {
    // In a row of failures, the cause stays in view.
    this.state = { phase: 'Starting', message: after?.message ?? 'it is starting' };
    this.#registries = new Registries({ plainHttp: machine.plainHttp });
    const started = Date.now();
    this.#done = this.#run()
      .catch(messageOf)
      .then(async (message) => {
        await rm(this.#dir, { recursive: true, force: true });
        if (this.#isStopping) return;
        const at = Date.now();
        if (message !== after?.message) machine.runtime.log.warn(`${spec.name}: ${message}`);
        const failures = at - started > STABLE_AFTER_MS ? 1 : (after?.failures ?? 0) + 1;
        this.#set({ phase: 'Failed', message, at, failures });
      });
  }

  /** The port of this machine's loopback that leads to one of the pod's. */
  forward(port: number): Promise<number> | undefined {
    return this.#sandbox?.forward(port);
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    await Promise.allSettled([this.#registries.close(), this.#sandbox?.stop(STOP_GRACE_MS)]);
    await this.#done;
  }

  get #dir(): string {
    return this.machine.state.path('pods', this.spec.namespace, this.spec.name);
  }

  #set(state: PodState): void {
    this.state = state;
    this.onChange();
  }

  /** Gives how it ended. */
  async #run(): Promise<string> {
    const { state, runtime } = this.machine;
    const { name, process, leftOut } = this.spec;
    const tools = await this.machine.tools();
    const image = await this.#pull().finally(() => this.#registries.close());
    const logFile = state.path('logs', 'packages', `${name}.log`);
    await mkdir(dirname(logFile), { recursive: true });
    const apiServer = {
      KUBERNETES_SERVICE_HOST: API_SERVER_NAME,
      KUBERNETES_SERVICE_PORT: String(state.ports.apiserver),
    };
    const sandbox = await Sandbox.start(tools, image, {
      ...process,
      env: { ...apiServer, ...process.env },
      mounts: await this.#writeVolumes(),
      machineNames: MACHINE_NAMES,
      logFile,
    });
    this.#sandbox = sandbox;
    if (this.#isStopping) await sandbox.stop();
    if (leftOut.length > 0) runtime.log.warn(`${name} runs without ${leftOut.join(', ')}`);
    await this.#untilServing(sandbox);
    if (sandbox.isRunning && !this.#isStopping) {
      runtime.log.info(`${name} is running`, { log: logFile });
      this.#set({ phase: 'Ready' });
    }
    return `it stopped (${await sandbox.ended})`;
  }

  async #pull(): Promise<PulledImage> {
    const { runtime } = this.machine;
    const { image, pullPolicy, pullSecrets, namespace, revisionUid } = this.spec;
    const secrets = await Promise.all(
      pullSecrets.map((name) => runtime.client.get({ ...SECRET, namespace, name })),
    );
    return pullImage(this.#registries, image, {
      logins: pullSecretLogins(secrets.flatMap((secret) => secret ?? [])),
      policy: pullPolicy,
      user: revisionUid,
      onProgress: (message) => {
        runtime.log.info(message);
        this.#set({ phase: 'Starting', message });
      },
    });
  }

  async #untilServing(sandbox: Sandbox): Promise<void> {
    const deadline = this.spec.isFunction ? Number.POSITIVE_INFINITY : Date.now() + SETTLED_AFTER_MS;
    while (sandbox.isRunning && Date.now() < deadline) {
      if ((await sandbox.listeningPorts()).includes(RUNTIME_PORT)) return;
      await sleep(50);
    }
  }

  async #writeVolumes(): Promise<Mount[]> {
    await rm(this.#dir, { recursive: true, force: true });
    const volumes = [...this.spec.mounts, ...(await this.#accountVolume())];
    return Promise.all(
      volumes.map(async ({ path, files, subPath = '' }, index) => {
        if (!files) return { path };
        // The API server lets no key, item or subPath leave its volume.
        const folder = join(this.#dir, String(index));
        await mkdir(folder, { recursive: true, mode: 0o700 });
        for (const [name, content] of Object.entries(files)) {
          await mkdir(dirname(join(folder, name)), { recursive: true });
          await writeFile(join(folder, name), content, 'base64');
        }
        return { path, source: join(folder, subPath) };
      }),
    );
  }

  async #accountVolume(): Promise<PodMount[]> {
    const { runtime, state } = this.machine;
    const { account, namespace } = this.spec;
    if (!account) return [];
    const answer = await runtime.client.transport.send({
      method: 'POST',
      path: `${await runtime.client.pathOf({ ...SERVICE_ACCOUNT, namespace, name: account.name })}/token`,
      body: { spec: { expirationSeconds: TOKEN_SECONDS } },
    });
    const files = {
      token: btoa(digString(await answer.json(), 'status', 'token') ?? ''),
      namespace: btoa(namespace),
      'ca.crt': await readFile(state.path('pki', 'ca.crt'), 'base64'),
    };
    return [{ path: ACCOUNT_PATH, files }];
  }
}
