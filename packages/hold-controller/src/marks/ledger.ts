import {
  composedFilter,
  type Indexer,
  type KeyQueue,
  type Runtime,
  type ServedApi,
  type ServedApis,
  startController,
  triggerKeys,
} from '@leafward/core';
import {
  groupKindOf,
  inventoryOf,
  type Kind,
  type KubeObject,
  LABEL,
  labelOf,
  refOf,
  sameKind,
} from '@leafward/model';
import { type LedgerEntry as Entry, HOLD_LEDGER } from '@leafward/model/api';
import { filter } from 'rxjs';
import { HELD, type Observer } from '../observe/observer.ts';
import { shardSuffix } from './decide.ts';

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
  #queue?: KeyQueue;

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
    const newKinds$ = observer.changes$.pipe(
      filter(({ object, deleted }) => !deleted && !!apis.find(groupKindOf(object))),
      // Every kind is followed, so this must not stop at the first that is new.
      filter(({ object }) =>
        inventoryOf(object)
          .map((ref) => this.#follow(ref, 'owned'))
          .includes(false),
      ),
    );
    this.#queue = startController(runtime, {
      name: 'hold-ledger',
      triggers: [newKinds$.pipe(triggerKeys(() => [this.name]))],
      observe: () => [...this.#entries.values()],
      decide: (entries) => (entries.every((entry) => this.#storedIds.has(idOf(entry))) ? undefined : entries),
      act: async (entries) => entries && this.#save(entries),
    });
    for (const entry of this.#stored ? HOLD_LEDGER.parse(this.#stored).spec.kinds : []) {
      this.#follow(entry, entry.mark);
      this.#unclaimed.add(idOf(entry));
    }
    setImmediate(() => observer.settled().then(() => this.#dropUnused()));
    apis.started$.subscribe((api) => api.edited$.subscribe({ complete: () => this.#forgetApi(api) }));
    const timer = setInterval(() => {
      this.#dropUnused();
      void this.#dropRemoved();
    }, CHECK_FAILING_MS);
    runtime.onStop(() => clearInterval(timer));
  }

  /** Comes before the first hold on an object of this kind. */
  async record(kind: Kind): Promise<void> {
    if (!this.#follow(kind, 'held')) await this.#queue?.run(this.name);
  }

  /** The stored list catches up at its next write. */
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
  #forgetApi({ definition: { composite, claim } }: ServedApi): void {
    for (const [id, entry] of this.#entries) {
      if (sameKind(entry, composite) || (claim && sameKind(entry, claim))) this.#drop(entry);
      else if (entry.mark === 'owned') this.#unclaimed.add(id);
    }
    void this.observer.settled().then(() => this.#dropUnused());
  }

  #dropUnused(): void {
    for (const [id, entry] of this.#entries) {
      if (!this.#unclaimed.has(id) || this.observer.isUnread(groupKindOf(entry))) continue;
      if (this.observer.find(byMark, entry.mark, entry).length === 0) this.#drop(entry);
    }
  }

  async #dropRemoved(): Promise<void> {
    for (const entry of [...this.#entries.values()].filter((kind) => this.observer.isFailing(kind)))
      if (!(await this.runtime.client.discovery.resolveAnyVersion(entry).catch(() => entry)))
        this.#drop(entry);
  }

  #accept(stored: KubeObject | undefined): void {
    this.#stored = stored;
    this.#storedIds = new Set(stored ? HOLD_LEDGER.parse(stored).spec.kinds.map(idOf) : []);
  }

  async #save(kinds: readonly Entry[]): Promise<void> {
    const { apiVersion, kind } = HOLD_LEDGER;
    const manifest = { apiVersion, kind, metadata: { name: this.name }, spec: { kinds } };
    const live = await this.runtime.client.get(refOf(manifest));
    this.#accept(await this.runtime.writer.merge(manifest, live));
  }
}
