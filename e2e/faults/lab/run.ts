import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, unlessMissing } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  conditionsOf,
  controllerOf,
  describe,
  finalizersOf,
  isConditionTrue,
  isDeleting,
  keyOf,
  NAMESPACE,
  refOf,
} from '@leafward/model';
import { attribute } from '../../rig/referee/history.ts';
import { judge } from '../../rig/referee/rules.ts';

/** Longer than the controllers' longest back-off. Time for which they are down does not count. */
const PATIENCE_MS = Number(process.env.LEAFWARD_FAULTS_PATIENCE_MS ?? 180_000);
const TICK_MS = 500;

/** What Kubernetes makes by itself, and what a run leaves behind. */
const SCENERY = ['Namespace', 'ServiceAccount', 'DeletionRecord', 'ClusterDeletionRecord'];
/** What a user deletes, to be rid of the rest. */
const ROOTS = /^(App|Loan|XLease|DeletionGuard|Composition|EnvironmentConfig)$/;

/** An edit of the size asks for nothing to go. */
const WISHES = new Map([
  ...['network', 'server', 'cache', 'part', 'link', 'client', 'lease'].map((name) => [name, () => true]),
  ['store', (spec) => spec.store],
]);

export const isCurrent = (object) => object.status?.observedGeneration === object.metadata.generation;

/**
 * One user's doings in the lab, in a namespace of their own. Every name contains the run's ID. It knows its
 * objects from what etcd stored, so that waiting costs the API server nothing.
 */
export class Run {
  readonly changes = [];
  readonly audit = [];
  readonly #objects = new Map();
  readonly #waiting = new Set();
  /** Answers the controllers' requests about this run's objects. */
  intercept = (request, forward) => forward(request);
  /** The controllers count as dead for this run, until they are restarted. */
  isCutOff = false;

  constructor(
    readonly lab,
    readonly id = lab.journal.newId(),
  ) {
    this.user = lab.rig;
    this.namespace = { ...NAMESPACE, metadata: { name: id } };
    lab.journal.follow(this);
  }

  record(change) {
    this.changes.push(change);
    if (change.removed) this.#objects.delete(keyOf(change.object));
    else this.#objects.set(keyOf(change.object), change.object);
    for (const wake of this.#waiting) wake();
  }

  /** Resolves at the run's next change, or after a moment without one. */
  nextChange() {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.#waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, TICK_MS);
      this.#waiting.add(wake);
    });
  }

  get objects() {
    return [...this.#objects.values()].filter(({ kind }) => !SCENERY.includes(kind));
  }

  get records() {
    return [...this.#objects.values()].filter(({ kind }) => kind.endsWith('DeletionRecord'));
  }

  /** Whatever has that name now. */
  live(target) {
    return this.#objects.get(keyOf(target));
  }

  /** The objects of this kind, or with this composition resource name. */
  all(what) {
    return this.objects.filter(
      (it) => it.kind === what || annotationOf(it, ANNOTATION.resourceName) === what,
    );
  }

  claim(
    composition,
    spec = {},
    { name = 'a', kind = 'App', apiVersion = this.user.apiVersion, ...metadata } = {},
  ) {
    return {
      apiVersion,
      kind,
      metadata: { name: `${this.id}-${name}`, namespace: this.id, ...metadata },
      spec: { size: 1, compositionRef: { name: composition }, ...spec },
    };
  }

  /** A namespaced composite without a claim. */
  lease(composition) {
    const spec = { size: 1, crossplane: { compositionRef: { name: composition } } };
    return {
      apiVersion: this.user.apiVersion,
      kind: 'XLease',
      metadata: { name: `${this.id}-lease`, namespace: this.id },
      spec,
    };
  }

  async apply(manifest) {
    return this.#seen(await this.user.apply(manifest));
  }

  /** A merge patch, onto whatever has the name. */
  async patch(target, body) {
    const { client } = this.user;
    const request = { method: 'PATCH', contentType: 'application/merge-patch+json', body };
    return client.transport.json({ ...request, path: await client.pathOf(refOf(target)) });
  }

  async annotate(target, key, value) {
    return this.#seen(await this.patch(target, { metadata: { annotations: { [key]: value } } }));
  }

  delete(target, policy?) {
    return this.user.delete(target, policy);
  }

  /** Resolves once admission refuses the delete. */
  refused(target, policy = 'Background') {
    return this.user.eventually(async () => {
      const body = { propagationPolicy: policy, dryRun: ['All'] };
      const path = await this.user.client.pathOf(refOf(target));
      return this.user.client.transport.json({ method: 'DELETE', path, body }).then(
        () => false,
        (error) => hasCode(error, 403, 422),
      );
    });
  }

  async provision(manifest) {
    return this.ready(await this.apply(manifest));
  }

  /** Gives what the check gave, once that is truthy. */
  async until(what, check) {
    for (let waitedMs = 0; waitedMs < PATIENCE_MS; ) {
      const result = check();
      if (result) return result;
      const began = Date.now();
      await this.nextChange();
      if (!this.isCutOff && this.lab.isUp) waitedMs += Date.now() - began;
    }
    throw new Error(`waited in vain for ${typeof what === 'function' ? what() : what}`);
  }

  ready(target) {
    return this.until(`${describe(target)} to be Ready`, () => {
      const live = this.live(target);
      const isReady = live && !isDeleting(live) && isConditionTrue(live, 'Ready');
      return isReady && (!('observedGeneration' in live.status) || isCurrent(live)) && live;
    });
  }

  gone(...targets) {
    const isThere = (target) => this.live(target)?.metadata.uid === target.metadata.uid;
    return this.until(`${targets.map(describe)} to go`, () => !targets.some(isThere));
  }

  /** Resolves when nothing of the run has changed for so long. */
  async quiet(ms) {
    for (let seen = -1; seen !== this.changes.length; await sleep(ms)) seen = this.changes.length;
  }

  /** One line for each promise that was broken so far. */
  findings() {
    this.lab.journal.read();
    const history = attribute(
      this.changes,
      this.audit.map((line) => JSON.parse(line)),
    );
    const shared = this.lab.compositions.map((object) => ({ actor: 'other', object }));
    return judge([...shared, ...history], [], WISHES).map((it) => `${it.promise}: ${it.message}`);
  }

  check() {
    const findings = this.findings();
    if (findings.length > 0) throw new Error(findings.join('\n'));
  }

  /** Deletes what the user made. Nothing may be left, in the cluster or in the cloud. */
  async clear() {
    for (const object of this.objects.filter(
      (it) => ROOTS.test(it.kind) && !(it.kind === 'XLease' && controllerOf(it)),
    )) {
      await unlessMissing(this.delete(object));
    }
    const isLeftToUser = (it) => it.kind === 'Tombstone' || it.metadata.labels?.['leafward.dev/released'];
    while (this.objects.length > 0) {
      const next = () => this.objects.find((it) => isLeftToUser(it) && !isDeleting(it));
      await this.until('everything to go', () => this.objects.length === 0 || next());
      const object = next();
      if (object) await unlessMissing(this.delete(object)).then(() => this.gone(object));
    }
    const uids = new Set(this.changes.map(({ object }) => object.metadata.uid));
    const leaked = [...this.lab.cloud.external.values()].filter(({ uid }) => uids.has(uid));
    if (leaked.length > 0)
      throw new Error(`P5: left in the cloud: ${leaked.map(({ resource }) => resource)}`);
  }

  close() {
    this.lab.journal.forget(this);
  }

  /** For a failure's report. */
  describe() {
    const brief = (object) =>
      [
        `  ${describe(object)}${isDeleting(object) ? ', deleting' : ''} [${finalizersOf(object)}]`,
        ...conditionsOf(object).flatMap(({ type, message }) => (message ? `    ${type}: ${message}` : [])),
      ].join('\n');
    return [...this.#objects.values()].map(brief).join('\n');
  }

  async #seen(object) {
    const revision = Number(object.metadata.resourceVersion);
    await this.until(`the record of ${describe(object)}`, () => this.changes.at(-1)?.revision >= revision);
    return object;
  }
}
