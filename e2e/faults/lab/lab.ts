import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SECRET } from '@leafward/model';
import { DEFAULT_PACKAGE_NAMESPACE } from '@leafward/model/api';
import { startVault } from '../../managed/services/vault.ts';
import { CONTROLLER_USER } from '../../rig/audit.ts';
import { WITH_CONDITIONAL } from '../../rig/conditional.ts';
import { startPlane } from '../../rig/plane.ts';
import { crashes, runPods } from '../../rig/pods.ts';
import { startRegistry } from '../../rig/registry.ts';
import { Rig } from '../../rig/rig.ts';
import { installApis } from './apis.ts';
import { Journal } from './journal.ts';
import { ApiProxy, refusal } from './proxy.ts';
import { Run } from './run.ts';
import { SharedApis } from './shared-apis.ts';

export const CONTROLLER = {
  user: CONTROLLER_USER,
  groups: ['system:serviceaccounts', 'system:serviceaccounts:leafward-system'],
};

export const CUT_OFF = refusal(503, 'the controller counts as dead');

/**
 * A control plane, a stand-in provider, and one `leafward run` behind the proxy. Kinds are installed once, and
 * many runs share them at the same time.
 */
export class Lab {
  readonly proxy = new ApiProxy();
  isUp = true;
  plane;
  rig;
  journal;
  controller;
  cloud;
  compositions;
  catalog;
  sharedApis;
  #options;
  #vault;
  #registry;

  /** `dir` is kept, with its logs. */
  static async open({ dir, env } = {}) {
    const lab = new Lab();
    try {
      await lab.#start(dir, env);
      return lab;
    } catch (error) {
      await lab.close();
      throw error;
    }
  }

  async #start(kept, env) {
    const dir = kept ?? (await mkdtemp(join(tmpdir(), 'leafward-faults-')));
    this.plane = await startPlane(dir);
    const { state } = this.plane;
    const rig = await Rig.open(state);
    this.rig = Object.assign(rig, { plane: this.plane });
    if (!kept) rig.defer(() => rm(dir, { recursive: true, force: true }));
    this.journal = new Journal(state);
    this.proxy.intercept = (request, forward) => this.#route(request, forward);
    this.#options = { server: await this.proxy.start(state, CONTROLLER), env, args: WITH_CONDITIONAL };
    this.controller = await rig.controller(this.#options);
    this.cloud = await rig.provider();
    this.compositions = await installApis(rig, this.cloud);
    this.sharedApis = new SharedApis(rig, this.cloud, dir);
    await this.sharedApis.install();
    await rig.collectorKnows();
  }

  #route(request, forward) {
    const run = this.journal.runNamedIn(request.url + (request.method === 'POST' ? request.body : ''));
    // Events are best effort, and no part of the end state.
    if (!run || request.resource === 'events') return forward(request);
    return run.isCutOff ? CUT_OFF : run.intercept(request, forward);
  }

  async newRun() {
    const run = new Run(this);
    await run.apply(run.namespace);
    return run;
  }

  /** A real Vault, with the default ProviderConfig. It starts on first use. */
  vault() {
    this.#vault ??= startVault().then(async (vault) => {
      const { rig } = this;
      rig.defer(() => vault.stop());
      const secretRef = { namespace: rig.namespace, name: 'vault', key: 'token' };
      await rig.apply({ ...SECRET, metadata: { name: 'vault' }, stringData: { token: vault.credential } });
      await rig.apply({
        apiVersion: 'vault.leafward.dev/v1alpha1',
        kind: 'ProviderConfig',
        metadata: { name: 'default' },
        spec: { ...vault.config(), credentials: { source: 'Secret', secretRef } },
      });
      return vault;
    });
    return this.#vault;
  }

  /** A real registry, and nodes on which an image with `crash` in its tag never becomes ready. They start on first use. */
  registry() {
    this.#registry ??= startRegistry().then((registry) => {
      this.rig.defer(() => registry.close());
      this.rig.defer(runPods(this.rig, DEFAULT_PACKAGE_NAMESPACE, { fails: crashes }));
      return registry;
    });
    return this.#registry;
  }

  /** The runs' patience does not wear meanwhile. */
  async outage(action) {
    this.isUp = false;
    await action();
    this.isUp = true;
  }

  /** SIGKILL, and a new process. */
  crash(whileDown = () => {}) {
    return this.outage(async () => {
      await this.controller.kill();
      await whileDown();
      await this.controller.start();
    });
  }

  /** Runs the action with a controller that has these further arguments, in place of the usual one. */
  async withArguments(args, action) {
    const other = this.rig.newController({ ...this.#options, args: [...this.#options.args, ...args] });
    await this.outage(() => this.controller.kill().then(() => other.start()));
    try {
      return await action();
    } finally {
      await this.crash(() => other.kill());
    }
  }

  async close() {
    await this.controller?.kill();
    this.journal?.close();
    this.proxy.close();
    await this.plane?.close('SIGKILL');
    await this.rig?.close();
  }
}
