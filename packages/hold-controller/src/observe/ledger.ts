import { composedFilter, type Indexer, type Runtime, type ServedApis } from '@leafward/core';
import { groupKindOf, inventoryOf, type Kind, type KubeObject, LABEL, labelOf, refOf } from '@leafward/model';
import { defineKind, typeRef } from '@leafward/model/api';
import * as z from 'zod';
import { shardSuffix } from '../engine/marks.ts';
import { HELD, type Observer } from './observer.ts';

const entry = typeRef.extend({ mark: z.enum(['owned', 'held']) });
type Entry = Readonly<z.output<typeof entry>>;

export const HOLD_LEDGER = defineKind({
  group: 'leafward.dev',
  version: 'v1alpha1',
  kind: 'HoldLedger',
  plural: 'holdledgers',
  scope: 'Cluster',
  schema: z
    .object({ spec: z.object({ kinds: z.array(entry) }) })
    .describe(
      'The kinds on which Leafward has put holds, so that after a restart it finds those whose reason has vanished. Leafward keeps it.',
    ),
});

const idOf = (entry: Entry) => `${entry.mark} ${groupKindOf(entry)}`;

const byMark: Indexer = (object) =>
  (['owned', 'held'] as const).filter((mark) => labelOf(object, LABEL[mark]));

const CHECK_FAILING_MS = 30_000;

/** Watches every kind that may carry a hold, and remembers those kinds across restarts. */
export class Ledger {
  readonly #entries = new Map<string, Entry>();
  /** Entries from before a restart, or the end of an API, that nothing has asked for since. */
  readonly #unclaimed = new Set<string>();
  #stored: KubeObject | undefined;
  #storedIds = new Set<string>();
  #saving: Promise<void> = Promise.resolve();

  private constructor(
    private readonly runtime: Runtime,
    private readonly observer: Observer,
    private readonly name: string,
  ) {}

  static async load(
    runtime: Runtime,
    observer: Observer,
    { serving: { shard } }: ServedApis,
  ): Promise<Ledger> {
    const ledger = new Ledger(runtime, observer, `leafward${shardSuffix(shard)}`);
    const { apiVersion, kind } = HOLD_LEDGER;
    ledger.#accept(await runtime.client.get({ apiVersion, kind, name: ledger.name }));
    return ledger;
  }

  /** Follows what these APIs' composites compose, and resumes the watches from before a restart. */
  start(apis: ServedApis): void {
    const { runtime, observer } = this;
    const saves = runtime.controller('hold-ledger', { reconcile: () => this.#save() });
    observer.changes$.subscribe(({ object, deleted }) => {
      if (deleted || !apis.find(groupKindOf(object))) return;
      for (const ref of inventoryOf(object)) if (!this.#follow(ref, 'owned')) saves.add(this.name);
    });
    for (const entry of this.#stored ? HOLD_LEDGER.parse(this.#stored).spec.kinds : []) {
      this.#follow(entry, entry.mark);
      this.#unclaimed.add(idOf(entry));
    }
    setImmediate(() => observer.settled().then(() => this.#dropUnused()));
    apis.started$.subscribe((api) => api.edited$.subscribe({ complete: () => this.#doubtComposed() }));
    const timer = setInterval(() => {
      this.#dropUnused();
      this.#dropUnserved().catch(() => {});
    }, CHECK_FAILING_MS);
    runtime.onStop(() => clearInterval(timer));
  }

  /** Comes before the first hold on an object of this kind. */
  async record(kind: Kind): Promise<void> {
    if (!this.#follow(kind, 'held')) await this.#save();
  }

  /** Ends the watches of a kind that is gone. The stored list catches up at its next write. */
  drop(kind: Kind): void {
    for (const entry of this.#entries.values())
      if (groupKindOf(entry) === groupKindOf(kind)) this.#drop(entry);
  }

  #drop(entry: Entry): void {
    this.#entries.delete(idOf(entry));
    this.observer.release(entry);
  }

  /** Whether the kind is already stored. */
  #follow({ apiVersion, kind }: Kind, mark: Entry['mark']): boolean {
    const entry = { apiVersion, kind, mark };
    const id = idOf(entry);
    this.#unclaimed.delete(id);
    if (!this.#entries.has(id)) {
      this.#entries.set(id, entry);
      void this.observer.watch(entry, entry, mark === 'owned' ? composedFilter(entry) : HELD);
    }
    return this.#storedIds.has(id);
  }

  /** An API that has ended may have been the only one to compose a kind. */
  #doubtComposed(): void {
    for (const [id, { mark }] of this.#entries) if (mark === 'owned') this.#unclaimed.add(id);
    void this.observer.settled().then(() => this.#dropUnused());
  }

  #dropUnused(): void {
    const unreadable = new Set(this.observer.unreadable().map(groupKindOf));
    for (const [id, entry] of this.#entries) {
      if (!this.#unclaimed.has(id) || unreadable.has(groupKindOf(entry))) continue;
      if (this.observer.find(byMark, entry.mark, entry).length === 0) this.#drop(entry);
    }
  }

  /** A kind may also have moved on to another version. */
  async #dropUnserved(): Promise<void> {
    for (const entry of [...this.#entries.values()].filter((kind) => this.observer.isFailing(kind))) {
      const served = await this.runtime.client.discovery.resolveAnyVersion(entry);
      if (served?.apiVersion === entry.apiVersion) continue;
      this.#drop(entry);
      if (served) this.#follow(served, entry.mark);
    }
  }

  #accept(stored: KubeObject | undefined): void {
    this.#stored = stored;
    this.#storedIds = new Set(stored ? HOLD_LEDGER.parse(stored).spec.kinds.map(idOf) : []);
  }

  #save(): Promise<void> {
    const write = async () => {
      if ([...this.#entries.keys()].every((id) => this.#storedIds.has(id))) return;
      const { apiVersion, kind } = HOLD_LEDGER;
      const manifest = {
        apiVersion,
        kind,
        metadata: { name: this.name },
        spec: { kinds: [...this.#entries.values()] },
      };
      const live = await this.runtime.client.get(refOf(manifest));
      this.#accept(await this.runtime.writer.merge(manifest, live));
    };
    this.#saving = this.#saving.then(write, write);
    return this.#saving;
  }
}
