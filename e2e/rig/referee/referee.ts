import { setTimeout as sleep } from 'node:timers/promises';
import { type JsonObject, type KubeObject, NAMESPACE } from '@leafward/model';
import { type Audit, type AuditEvent, Tail } from '../audit.ts';
import { type Cluster, eventually } from '../cluster.ts';
import { attribute, type Change } from './history.ts';
import type { Recorded } from './recorder.ts';
import { type Edge, type Finding, judge, type Promised } from './rules.ts';
import { World } from './world.ts';

/** Longer than a watch backs off, since the work that waits for one is late, and not needless. */
const SETTLE_MS = 6_000;
const AFTER_POKE_MS = 3_000;

/** Checks Leafward's promises from outside, over everything that happened to one test's objects. */
export class Referee {
  readonly #tail: Tail;
  readonly #recorded: Recorded[] = [];
  readonly #edges: Edge[] = [];
  readonly #wishes = new Map<string, (spec: JsonObject) => unknown>();
  readonly #allowed = new Set<Promised>();

  constructor(
    private readonly cluster: Cluster,
    historyFile: string,
    private readonly audit: Audit,
  ) {
    this.#tail = new Tail(historyFile, audit.words);
  }

  /** States that no cascade may delete `dependency` while `dependent` exists. */
  depends(dependent: KubeObject | string, dependency: KubeObject | string): void {
    const idOf = (end: KubeObject | string) => (typeof end === 'string' ? end : end.metadata.uid);
    this.#edges.push([idOf(dependent), idOf(dependency)]);
  }

  /** States which top-level specs ask for a resource. Only an edit that stops asking may then have it pruned. */
  asksFor(resourceName: string, wish: (spec: JsonObject) => unknown): void {
    this.#wishes.set(resourceName, wish);
  }

  allow(...promises: Promised[]): void {
    for (const promise of promises) this.#allowed.add(promise);
  }

  /** Every change up to now, in the order in which it was stored. */
  async history(): Promise<Change[]> {
    // Once a write of ours has been recorded, so has everything before it.
    const mark = `${this.cluster.namespace} ${crypto.randomUUID()}`;
    const metadata = { name: 'kube-public', annotations: { mark } };
    const { client } = this.cluster;
    const written = await eventually(() => client.apply({ ...NAMESPACE, metadata }, 'referee', 'anything'));
    await eventually(() => {
      const lines = this.#tail.read().filter((line) => line.startsWith('{"revision":'));
      for (const line of lines) this.#recorded.push(JSON.parse(line));
      return (this.#recorded.at(-1)?.revision ?? 0) >= Number(written.metadata.resourceVersion);
    });
    const changes = this.#recorded.filter(({ object }) => object.metadata.uid !== written.metadata.uid);
    return attribute(changes, this.audit.events());
  }

  async removals(): Promise<KubeObject[]> {
    return (await this.history()).filter(({ removed }) => removed).map(({ object }) => object);
  }

  async objects(): Promise<KubeObject[]> {
    const world = new World();
    for (const change of await this.history()) world.advance(change);
    return world.objects;
  }

  async findings(): Promise<Finding[]> {
    return judge(await this.history(), this.#edges, this.#wishes);
  }

  async check(): Promise<void> {
    const broken = (await this.findings()).filter(({ promise }) => !this.#allowed.has(promise));
    if (broken.length === 0) return;
    throw new Error(`the referee saw:\n${broken.map((it) => `${it.promise}: ${it.message}`).join('\n')}`);
  }

  /** Waits for a quiet spell, does what should change nothing, such as a restart, and expects no write. */
  async idle(poke?: () => unknown): Promise<void> {
    // On the shared plane these list every test's packages.
    const isOwn = ({ objectRef }: AuditEvent) =>
      'plane' in this.cluster && this.cluster.plane
        ? true
        : !/^(locks|managedresourceactivationpolicies)$/.test(objectRef?.resource ?? '');
    const expectNoWriteDuring = async (ms: number, action?: () => unknown) => {
      const seen = this.audit.writesBy().length;
      await action?.();
      await sleep(ms);
      const writes = this.audit.writesBy().slice(seen).filter(isOwn);
      if (writes.length === 0) return;
      throw new Error(`P8: Leafward wrote:\n${writes.map((it) => `${it.verb} ${it.requestURI}`).join('\n')}`);
    };
    await eventually(() => expectNoWriteDuring(SETTLE_MS));
    if (poke) await expectNoWriteDuring(AFTER_POKE_MS, poke);
  }
}
