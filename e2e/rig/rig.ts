import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@leafward/core';
import type { ControlPlane, State } from '@leafward/local';
import {
  digArray,
  digString,
  type JsonObject,
  type KubeObject,
  type Manifest,
  NAMESPACE,
} from '@leafward/model';
import { Audit, MANAGER_USER, Tail } from './audit.ts';
import * as build from './builders.ts';
import { Cluster, eventually } from './cluster.ts';
import { Controller, type ControllerOptions } from './controller.ts';
import { COLLECTOR_SOCKET, type PlaneOptions, startPlane } from './plane.ts';
import { type Behaviour, Provider } from './provider.ts';
import { HISTORY_FILE } from './referee/recorder.ts';
import { Referee } from './referee/referee.ts';
import { crdRightsArrive, rightsArrive } from './rights.ts';
import type { resolveSelectors } from './selectors.ts';

export type ApiOptions = build.XrdOptions &
  Readonly<{ resources?: build.Resources; composition?: build.CompositionOptions }>;

export type ProviderOptions = Readonly<{
  /** Besides Thing and ProviderConfig. A bare name is a kind of the provider's own group. */
  kinds?: readonly (string | build.CrdOptions)[];
  behaviour?(object: KubeObject): Behaviour;
  /** For kinds whose fields do not give away what they refer to. */
  resolve?: typeof resolveSelectors;
}>;

const RBAC = 'rbac.authorization.k8s.io';

/** One test's corner of a control plane. See index.ts. */
export class Rig extends Cluster {
  readonly id: string;
  readonly group: string;
  readonly apiVersion: string;
  readonly audit: Audit;
  readonly referee: Referee;
  /** Only on a private control plane. */
  plane?: ControlPlane;
  readonly #crds = new Set<string>();
  readonly #logs: Tail[] = [];
  readonly #logLines: string[] = [];
  readonly #cleanups: (() => unknown)[] = [];
  readonly #children: Rig[] = [];
  #shard?: string;

  private constructor(readonly state: State) {
    super(state.kubeconfig, `t${randomBytes(4).toString('hex')}`);
    this.id = this.namespace;
    this.group = `${this.id}.example.org`;
    this.apiVersion = `${this.group}/v1`;
    this.audit = new Audit(state.path('audit.log'));
    this.audit.words.add(this.id);
    this.referee = new Referee(this, state.path(HISTORY_FILE), this.audit);
    this.#follow(state.path('logs', 'leafward.log'), this.id);
  }

  static async open(state: State): Promise<Rig> {
    const rig = new Rig(state);
    await rig.apply({ ...NAMESPACE, metadata: { name: rig.namespace } });
    return rig;
  }

  /** Runs when the test ends, the last added first. */
  defer(cleanup: () => unknown): void {
    this.#cleanups.push(cleanup);
  }

  /** Rejects if a promise was broken. */
  async close(): Promise<void> {
    const isUp = this.plane?.isRunning('apiserver') !== false && this.plane?.isRunning('etcd') !== false;
    const checks = [...this.#children.map((child) => child.close()), isUp && this.referee.check()];
    await Promise.allSettled(checks);
    for (const cleanup of this.#cleanups.splice(0).reverse()) await cleanup();
    await this.client.close();
    await Promise.all(checks);
  }

  xrd(options: build.XrdOptions = {}): Manifest {
    return build.xrd(this.group, { shard: this.#shard, ...options });
  }

  composition(options: build.CompositionOptions = {}): Manifest {
    return build.composition(this.group, options);
  }

  /** Applies an XRD and its Composition, and waits until they are served. */
  async api({ resources, composition: rest, ...options }: ApiOptions = {}) {
    const { kind = 'App' } = options;
    const composition = await this.apply(this.composition({ kind, resources, ...rest }));
    const applied = await this.apply(this.xrd(options));
    const xrd = await this.condition(applied, options.claim === false ? 'Established' : 'Offered');
    await rightsArrive(this.client, xrd);
    const claimKind = { apiVersion: this.apiVersion, kind };
    const compositeKind = { apiVersion: this.apiVersion, kind: `X${kind}` };
    const claim = build.maker(claimKind, { namespace: this.namespace });
    return { xrd, composition, claimKind, compositeKind, claim, composite: build.maker(compositeKind) };
  }

  /** Applies a claim or a composite, waits until it is Ready, and gives it with what is beneath it. */
  async provision(manifest: Manifest) {
    const object = await this.ready(await this.apply(manifest));
    const claim = digString(object, 'spec', 'resourceRef', 'name') ? object : undefined;
    const composite = claim ? await this.compositeOf(claim) : object;
    return { claim, composite, composed: await this.composedOf(composite) };
  }

  /** Installs a CRD that takes any fields. A bare name is a cluster-scoped kind of the test's group. */
  async crd(kind: string | build.CrdOptions) {
    const options = typeof kind === 'string' ? { apiVersion: this.apiVersion, kind } : kind;
    await this.condition(await this.apply(build.crd(options)), 'Established');
    await eventually(() => this.client.discovery.resolve(options));
    return { apiVersion: options.apiVersion, kind: options.kind };
  }

  async provider({ kinds = [], behaviour, resolve }: ProviderOptions = {}): Promise<Provider> {
    const apiVersion = `cloud.${this.apiVersion}`;
    const kubeconfig = await this.#kubeconfigOf('stand-in', ['system:masters']);
    const provider = new Provider(Client.connect({ kubeconfig }), apiVersion, behaviour, resolve);
    this.defer(() => provider.stop());
    const all = ['Thing', 'ProviderConfig', ...kinds].map((kind) =>
      this.crd(typeof kind === 'string' ? { apiVersion, kind } : kind),
    );
    for (const kind of await Promise.all(all)) await provider.serve(kind);
    return provider;
  }

  /** Someone who may do anything with the test's kinds, and read Secrets and events, in its namespace only. */
  async user(name = 'author', rules?: readonly JsonObject[], namespace = this.namespace): Promise<Cluster> {
    const usual = [
      { apiGroups: [this.group], resources: ['*'], verbs: ['*'] },
      { apiGroups: [''], resources: ['secrets', 'events'], verbs: ['get', 'list', 'watch'] },
    ];
    const head = { apiVersion: `${RBAC}/v1`, metadata: { name, namespace } };
    const subjects = [{ apiGroup: RBAC, kind: 'User', name: `${name}-${this.id}` }];
    await this.apply([
      { ...head, kind: 'Role', rules: rules ?? usual },
      { ...head, kind: 'RoleBinding', roleRef: { apiGroup: RBAC, kind: 'Role', name }, subjects },
    ]);
    const user = new Cluster(await this.#kubeconfigOf(name), namespace);
    this.defer(() => user.client.close());
    const review = { apiVersion: 'authorization.k8s.io/v1', kind: 'SelfSubjectRulesReview' };
    await eventually(async () => {
      const path = await user.client.collectionPath(review);
      const reply = await user.client.transport.json({ method: 'POST', path, body: { spec: { namespace } } });
      // Everyone has two rules, to ask about themselves.
      return digArray(reply, 'status', 'resourceRules').length >= 2 + (rules ?? usual).length;
    });
    return user;
  }

  /** A controller of the test's own, not yet started. XRDs that the rig builds from now on are its alone. */
  newController(options: ControllerOptions = {}): Controller {
    this.#shard = this.plane ? undefined : this.id;
    const args = [...(this.#shard ? ['--shard', this.#shard] : []), ...(options.args ?? [])];
    if (/--prune[ =]always/.test(args.join(' '))) this.referee.allow('P9');
    const controller = new Controller(this.state, `${this.id}-${this.#logs.length}`, { ...options, args });
    this.#follow(controller.logFile, ' ');
    this.defer(() => controller.kill());
    return controller;
  }

  controller(options?: ControllerOptions): Promise<Controller> {
    return this.newController(options).start();
  }

  /** A rig on a control plane of its own, where no controller runs until `controller()`. */
  async privatePlane(options?: PlaneOptions): Promise<Rig> {
    const dir = await this.tempDir();
    const plane = await startPlane(dir, options);
    this.defer(() => plane.close('SIGKILL'));
    const rig = await Rig.open(plane.state);
    rig.plane = plane;
    this.#children.push(rig);
    return rig;
  }

  async tempDir(): Promise<string> {
    const dir = await mkdtemp(join(tmpdir(), 'leafward-test-'));
    this.defer(() => rm(dir, { recursive: true, force: true }));
    return dir;
  }

  /** Waits until the garbage collector knows the kinds that this test has applied so far, and these XRDs'. */
  async collectorKnows(...appliedByOthers: readonly Manifest[]): Promise<void> {
    for (const xrd of appliedByOthers) this.#noteKinds(xrd);
    const socket = connect(this.state.path(COLLECTOR_SOCKET)).on('error', () => {});
    this.defer(() => socket.destroy());
    await eventually(() => {
      const watches = this.audit.events().filter(({ user }) => user.username === MANAGER_USER);
      const watched = new Set(
        watches.map(({ objectRef }) => `${objectRef?.resource}.${objectRef?.apiGroup}`),
      );
      const unknown = [...this.#crds].filter((name) => !watched.has(name));
      if (unknown.length > 0) throw new Error(`the collector does not watch ${unknown}`);
    });
    socket.write('relying');
    // A canary whose owner does not exist shows that the collector is at work, too.
    const owner = { apiVersion: 'v1', kind: 'ConfigMap', name: 'nobody', uid: crypto.randomUUID() };
    const metadata = { name: `canary-${owner.uid}`, ownerReferences: [owner] };
    await this.gone(await this.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata }));
  }

  /** What controllers have logged about this test. */
  logs(): string {
    this.#logLines.push(...this.#logs.flatMap((tail) => tail.read()));
    return this.#logLines.join('\n');
  }

  /** For a test that failed. */
  async describe(): Promise<string> {
    const objects = await this.referee.objects();
    const brief = ({
      metadata: { managedFields: _, ...metadata },
      ...rest
    }: KubeObject & { metadata: JsonObject }) => JSON.stringify({ ...rest, metadata }).slice(0, 2_500);
    const children = await Promise.all(this.#children.map((child) => child.describe()));
    const shown = objects
      .filter(({ kind }) => !/Role|Revision|ServiceAccount|Namespace/.test(kind))
      .slice(-40);
    return [...shown.map(brief), this.logs().slice(-10_000), ...children].join('\n');
  }

  protected override async applyOne(manifest: Manifest): Promise<KubeObject> {
    const object = await super.applyOne(manifest);
    this.#noteKinds(manifest);
    if (object.kind === 'CustomResourceDefinition') await crdRightsArrive(this.client, object);
    return object;
  }

  #noteKinds(manifest: Manifest): void {
    if (/^(Custom|Composite)ResourceDefinition$/.test(manifest.kind)) {
      const group = digString(manifest, 'spec', 'group') ?? this.group;
      this.audit.words.add(group.includes(this.id) ? this.id : group);
      for (const field of ['names', 'claimNames']) {
        const plural = digString(manifest, 'spec', field, 'plural');
        if (plural) this.#crds.add(`${plural}.${group}`);
      }
    }
  }

  #kubeconfigOf(name: string, groups?: string[]): Promise<string> {
    const user = `${name}-${this.id}`;
    return this.state.writeKubeconfig(this.state.path('pki', `${user}.kubeconfig`), { user, groups });
  }

  #follow(logFile: string, word: string): void {
    this.#logs.push(new Tail(logFile, new Set([word])));
  }
}
