import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Caches, Client, type Endpoint, isStale, type Logger, named, Transport } from '@leafward/core';
import { durationMsOf, holderOf, LEASE, leaseNameOf } from '@leafward/inspect/leases';
import {
  dig,
  INSTALLED_LABELS,
  type JsonObject,
  type KubeObject,
  messageOf,
  UserError,
} from '@leafward/model';
import { firstValueFrom, fromEvent, merge, Subject, takeUntil, timer } from 'rxjs';

export type ElectionOptions = Readonly<{ namespace: string; shard?: string; seconds: number }>;

/** A leader stops writing this far into its lease. The rest is for its last requests to land. */
const TRUSTED_SHARE = 2 / 3;
const RENEWALS_PER_LEASE = 7;

const microTime = () => new Date().toISOString().replace('Z', '000Z');

/** Time since now. The steady clock stands still while a machine is suspended, and the wall clock can be set back. */
function stopwatch(): () => number {
  const [steady, wall] = [performance.now(), Date.now()];
  return () => Math.max(performance.now() - steady, Date.now() - wall);
}

/** Leader election through a Lease. It compares no two machines' clocks: each times what it sees by its own. */
export class Election {
  readonly identity = `${hostname()}_${randomUUID()}`;
  readonly name: string;
  /** Fires once. The process must then end, since another is about to lead. */
  readonly lost$ = new Subject<UserError>();
  readonly #resigned = new AbortController();
  /** Its own connections, so that a renewal never queues behind other requests. */
  readonly #client: Client;
  #lease?: KubeObject;
  #sinceRenewal = () => Number.POSITIVE_INFINITY;
  #deadline?: NodeJS.Timeout;
  #renewing?: Promise<void>;

  constructor(
    endpoint: Endpoint,
    private readonly log: Logger,
    private readonly options: ElectionOptions,
  ) {
    this.#client = new Client(new Transport(endpoint));
    this.name = leaseNameOf(options.shard);
  }

  /** Asked before each write, because a process that was frozen wakes up before its timers fire. */
  get isLeading(): boolean {
    return this.#sinceRenewal() < this.#trustedMs;
  }

  get #trustedMs(): number {
    return this.options.seconds * 1000 * TRUSTED_SHARE;
  }

  /** Resolves once this process leads. `onStandby` is told whom it waits for. */
  async win(onStandby: (leader: string) => void): Promise<void> {
    const { namespace } = this.options;
    const { signal } = this.#resigned;
    const watches = new Caches(this.#client, this.log).open();
    try {
      const leases = await watches.synced(LEASE, named(this.name, namespace));
      let leader: string | undefined;
      // A Lease that is deleted has a holder all the same, until that one's time is up.
      let waitMs = 0;
      for (;;) {
        signal.throwIfAborted();
        const lease = leases.get(this.name, namespace);
        const holder = holderOf(lease);
        if (lease) waitMs = holder && holder !== this.identity ? durationMsOf(lease) : 0;
        if (holder && holder !== leader && waitMs > 0) onStandby(holder);
        leader = holder;
        const unchanged = timer(waitMs).pipe(takeUntil(merge(watches.changes$, fromEvent(signal, 'abort'))));
        const expired = (await firstValueFrom(unchanged, { defaultValue: undefined })) !== undefined;
        if (expired && (await this.#acquire(lease))) break;
      }
    } finally {
      watches.close();
    }
    this.log.info('leading', { lease: this.name, identity: this.identity });
    this.#renewing = this.#keepRenewing();
  }

  /** Lets a standby take over at once. Call it after the last write. */
  async resign(): Promise<void> {
    this.#resigned.abort();
    await this.#renewing;
    const wasLeading = this.isLeading;
    this.#end();
    if (wasLeading) await this.#patch({ holderIdentity: '' }).catch((error) => this.#warn('release', error));
    await this.#client.close();
  }

  async #acquire(lease: KubeObject | undefined): Promise<boolean> {
    const now = microTime();
    const spec = {
      holderIdentity: this.identity,
      leaseDurationSeconds: this.options.seconds,
      acquireTime: now,
      renewTime: now,
      leaseTransitions: Number(dig(lease, 'spec', 'leaseTransitions') ?? -1) + 1,
    };
    const metadata = { name: this.name, namespace: this.options.namespace, labels: INSTALLED_LABELS };
    try {
      await this.#hold(() =>
        lease ? this.#client.mergePatch(lease, { spec }) : this.#client.create({ ...LEASE, metadata, spec }),
      );
      return true;
    } catch (error) {
      if (!isStale(error)) this.#warn('acquire', error);
      await sleep(1_000);
      return false;
    }
  }

  async #keepRenewing(): Promise<void> {
    const { signal } = this.#resigned;
    const pauseMs = (this.options.seconds * 1000) / RENEWALS_PER_LEASE;
    while (await sleep(pauseMs, true, { signal }).catch(() => false)) {
      if (!this.isLeading) return this.#lose('it could not be renewed in time');
      try {
        await this.#hold(() => this.#patch({ renewTime: microTime() }));
      } catch (error) {
        if (isStale(error)) return this.#lose('it was taken or deleted');
        this.#warn('renew', error);
      }
    }
  }

  /** Guarded by the holder and not by the version, since the answer to the last renewal may have been lost. */
  #patch(fields: JsonObject): Promise<KubeObject> {
    return this.#client.jsonPatch(this.#lease as KubeObject, [
      { op: 'test', path: '/spec/holderIdentity', value: this.identity },
      ...Object.entries(fields).map(([name, value]) => ({
        op: 'add' as const,
        path: `/spec/${name}`,
        value,
      })),
    ]);
  }

  /** The time counts from before the request: a standby's counts from after it. */
  async #hold(write: () => Promise<KubeObject>): Promise<void> {
    const since = stopwatch();
    this.#lease = await write();
    this.#sinceRenewal = since;
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(
      () => this.#lose('it could not be renewed in time'),
      this.#trustedMs - since(),
    );
  }

  #end(): void {
    clearTimeout(this.#deadline);
    this.#resigned.abort();
    this.#sinceRenewal = () => Number.POSITIVE_INFINITY;
  }

  #lose(cause: string): void {
    this.#end();
    this.lost$.next(new UserError(`lost the Lease ${this.options.namespace}/${this.name}: ${cause}`));
    this.lost$.complete();
  }

  #warn(verb: string, error: unknown): void {
    this.log.warn(`cannot ${verb} the Lease ${this.name}`, { cause: messageOf(error) });
  }
}
