import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode, isStale, unlessMissing } from '@leafward/core';
import {
  conditionOf,
  controllerOf,
  describe,
  FINALIZER,
  hasFinalizer,
  isDeleting,
  keyOf,
  sha256,
} from '@leafward/model';
import { conditionalSteps, environmentConfig } from '../../rig/conditional.ts';
import { MAY_PRUNE, partsOf } from '../lab/apis.ts';
import { isCurrent } from '../lab/run.ts';
import { ACTIONS, clearTheWay } from './actions.ts';
import { backedUp, movedTo } from './backup.ts';

const AWHILE_MS = 3_000;
const QUIET_MS = 700;
const OF_LEASE = /^(XLease|ReleasedComposite|Piece)$/;

/** The API server may refuse a user's step, or find that its object has changed or gone. */
const isRefusal = (error) => isStale(error) || hasCode(error, 403, 404, 409, 422);

/** A user with one claim and a Composition of their own. */
export class Walker {
  /** A restore moves the user to a new run. The earlier ones are cleared away at the end. */
  readonly runs = [];

  constructor(private readonly lab) {}

  get run() {
    return this.runs.at(-1);
  }

  async begin() {
    this.runs.push(await this.lab.newRun());
    await this.setEnvironment('store');
    await this.revise(['server']);
  }

  /** Whether the API server accepted the step. */
  async take({ do: name, pauseMs, ...args }) {
    const accepted = await ACTIONS[name].act(this, args).then(
      () => true,
      (error) => (isRefusal(error) ? false : Promise.reject(error)),
    );
    await sleep(pauseMs);
    return accepted;
  }

  async apply(spec = {}) {
    const { run } = this;
    const namespace = () => run.live(run.namespace);
    await this.awhile(() => !namespace() || !isDeleting(namespace()));
    if (!namespace()) await run.apply(run.namespace);
    return run.apply(
      run.claim(run.id, { writeConnectionSecretToRef: { name: 'connection' }, store: true, ...spec }),
    );
  }

  revise(names) {
    const { run, lab } = this;
    const parts = partsOf(lab.cloud);
    const resources = Object.fromEntries(['network', ...names].map((name) => [name, parts[name]]));
    const spec = { writeConnectionSecretsToNamespace: run.id };
    const store = {
      base: lab.cloud.thing({}, {}, 'Store'),
      when: ['spec.store', 'environment.store'],
      unless: ['spec.frozen'],
    };
    const { versionFile } = lab.sharedApis;
    const steps = conditionalSteps(run.id, {
      resources: { store },
      brokenFile: this.#brokenFile,
      versionFile,
    });
    return run.apply(
      lab.rig.composition({ resources, steps, spec, metadata: { name: run.id, ...MAY_PRUNE } }),
    );
  }

  /** Any key but `store` is a typo. */
  setEnvironment(key) {
    return this.run.apply(environmentConfig(this.run.id, { [key]: true }));
  }

  get #brokenFile() {
    return join(this.lab.sharedApis.dir, `${this.run.id}.broken`);
  }

  /** Nothing in the cluster shows the change, so a harmless edit of the claim brings the next render. */
  async setFunctionBroken(isBroken) {
    await (isBroken ? writeFile(this.#brokenFile, '') : rm(this.#brokenFile, { force: true }));
    const [claim] = this.run.all('App');
    if (claim) await unlessMissing(this.run.patch(claim, { spec: { isBroken } }));
  }

  /** Waits as a person would: not for ever. */
  async awhile(check) {
    for (const deadline = Date.now() + AWHILE_MS; !check() && Date.now() < deadline; )
      await this.run.nextChange();
  }

  /** Undoes every obstacle and asks for the standard claim, which must then come right, whatever went before. */
  async converge() {
    const { run } = this;
    const hasWaits = () => [run.live(run.namespace), ...run.objects].some((it) => it && isDeleting(it));
    const persist = (action) => run.user.eventually(() => action().then(() => true));
    await this.setEnvironment('store');
    await this.setFunctionBroken(false);
    await this.revise(['server']);
    for (let seen = -1; seen !== run.changes.length; ) {
      await persist(() => clearTheWay(run));
      seen = run.changes.length;
      await this.#passCollector();
      await run.until('the deletes to end', () => !hasWaits() || seen !== run.changes.length);
      await run.quiet(QUIET_MS);
    }
    const claim = await this.apply();
    const wanted = 'network 1,server 1';
    const found = () =>
      ['cache', 'network', 'server']
        .flatMap((name) =>
          run
            .all(name)
            .filter(this.#isInUse)
            .map((it) => `${name} ${it.spec.forProvider.size}`),
        )
        .join();
    await run.until(
      () => `${wanted}, with a Secret; found ${found()}`,
      () => found() === wanted && run.all('Secret').some(({ metadata }) => metadata.name === 'connection'),
    );
    await run.ready(claim);
    const composite = () => run.all('XApp').find(this.#isInUse);
    await run.until(
      'the composite to be in sync',
      () => isCurrent(composite()) && conditionOf(composite(), 'Synced')?.status === 'True',
    );
    if (run.objects.some(({ kind }) => OF_LEASE.test(kind))) await this.#convergeLease();
  }

  /** The collector can miss a foreground delete that follows a namesake's. The user then does as `why` says. */
  async #passCollector() {
    const { run } = this;
    const [claim] = run.all('App');
    if (claim?.metadata.finalizers?.join() !== FINALIZER.foreground || run.all('ClaimAnchor').length > 0)
      return;
    const wasNamesake = ({ object }) =>
      object.kind === 'App' &&
      object.metadata.uid !== claim.metadata.uid &&
      hasFinalizer(object, FINALIZER.foreground);
    if (!run.changes.some(wasNamesake)) return;
    await this.awhile(() => !run.live(claim));
    if (run.live(claim))
      await run.delete(claim, 'Background').catch((error) => isRefusal(error) || Promise.reject(error));
  }

  /** Whatever is left of the composite without a claim goes back to it, and nothing is made beside that. */
  async #convergeLease() {
    const { run } = this;
    const kept = run.all('Piece').map(({ metadata }) => metadata.uid);
    const lease = await run.provision(run.lease('dumped-lease'));
    await run.until('the handover to end', () => run.all('ReleasedComposite').length === 0);
    const pieces = run.all('Piece').filter((it) => controllerOf(it)?.uid === lease.metadata.uid);
    const uids = pieces.map(({ metadata }) => metadata.uid);
    if (run.all('Piece').length !== 2 || uids.length !== 2 || kept.some((uid) => !uids.includes(uid)))
      throw new Error(`P5: ${describe(lease)} came back with ${run.all('Piece').map(describe)}`);
  }

  /** A composite that was released in an earlier namespace of the same name lives on beside the new one. */
  #isInUse = (object) => {
    const [claim] = this.run.all('App');
    return object.metadata.labels?.['crossplane.io/composite'] === claim?.spec.resourceRef?.name;
  };

  /** Restores a copy of all objects, in an order that the number picks. Nothing may be made a second time. */
  async restore(order) {
    await this.converge();
    const old = this.run;
    const leftOut = new Set(old.all('XApp').flatMap((it) => (this.#isInUse(it) ? [] : it.metadata.uid)));
    const objects = old.objects.filter(
      (it) =>
        !leftOut.has(it.metadata.uid) &&
        !leftOut.has(controllerOf(it)?.uid) &&
        (!/^(Thing|Store)$/.test(it.kind) || this.#isInUse(it)),
    );
    const run = await this.lab.newRun();
    this.runs.push(run);
    const copies = movedTo(
      objects.filter(({ kind }) => kind !== 'CompositionRevision').map((it) => backedUp(it, order % 2 === 1)),
      old.id,
      run.id,
    );
    const rank = (object) => sha256(`${order} ${object.kind} ${copies.indexOf(object)}`);
    for (const copy of copies.toSorted((a, b) => rank(a).localeCompare(rank(b)))) {
      // A backup tool skips what exists already.
      await run.user.client.create(copy).catch((error) => hasCode(error.cause, 409) || Promise.reject(error));
      await sleep((order % 3) * 100);
    }
    await this.converge();
    const restored = new Set(copies.map(keyOf));
    const made = run.changes.filter(
      ({ created, object }) => created && /^(XApp|Thing|XLease|Piece)$/.test(object.kind),
    );
    const extra = made.filter(({ object }) => !restored.delete(keyOf(object)));
    if (extra.length > 0)
      throw new Error(`P5: the restore made ${extra.map(({ object }) => describe(object))}`);
  }

  async end() {
    await this.converge();
    for (const run of this.runs) {
      run.check();
      await run.clear();
      run.check();
    }
  }
}
