import { groupKindOf, type Kind, messageOf } from '@leafward/model';
import { firstValueFrom, Subject, type Subscription } from 'rxjs';
import type { Client } from '../client/client.ts';
import type { Logger } from '../runtime/logger.ts';
import { Cache, type Change } from './cache.ts';
import type { Filter } from './filters.ts';
import { listWatch } from './list-watch.ts';

type Shared = {
  readonly cache: Cache;
  readonly subscription: Subscription;
  /** The version that the cache holds its objects at, which is another once that of the watch is retired. */
  apiVersion(): string;
  catchUp(): Promise<unknown>;
  users: number;
};
type Lease = Readonly<{ cache: Cache; release(): void }>;

const watchId = ({ apiVersion, kind }: Kind, filter?: Filter) =>
  `${apiVersion} ${kind} ${filter ? JSON.stringify(filter.selector) : ''}`;

/** One watch per kind and filter, shared by all who use it and ended with the last of them. */
export class Caches {
  /** The changes of every cache, whoever opened it. */
  readonly changes$ = new Subject<Change>();
  readonly #byType = new Map<string, Map<string, Shared>>();

  constructor(
    private readonly client: Client,
    private readonly log: Logger,
  ) {
    client.written$.subscribe((written) => {
      for (const { cache, apiVersion } of this.#byType.get(groupKindOf(written.object))?.values() ?? [])
        if (apiVersion() === written.object.apiVersion) cache.onWritten(written);
    });
  }

  get watchCount(): number {
    return [...this.#byType.values()].reduce((count, filters) => count + filters.size, 0);
  }

  /** Every cache that can answer. An object may be in several. */
  synced(): Cache[] {
    return this.#all()
      .map(({ cache }) => cache)
      .filter((cache) => cache.isSynced);
  }

  /** Resolves once each cache shows all that is stored by now, whoever wrote it, or has stopped answering. */
  async catchUp(): Promise<void> {
    await Promise.all(this.#all().map((shared) => shared.catchUp()));
  }

  #all(): Shared[] {
    return [...this.#byType.values()].flatMap((filters) => [...filters.values()]);
  }

  /** A group of watches with one lifetime: a controller's, or an XRD's. */
  open(): Watches {
    return new Watches((kind, filter) => this.#lease(kind, filter));
  }

  #lease(kind: Kind, filter?: Filter): Lease {
    const filters = this.#byType.get(groupKindOf(kind)) ?? new Map<string, Shared>();
    const shared = filters.get(watchId(kind, filter)) ?? this.#start(kind, filter);
    this.#byType.set(groupKindOf(kind), filters.set(watchId(kind, filter), shared));
    shared.users++;
    const release = () => {
      if (--shared.users > 0) return;
      shared.subscription.unsubscribe();
      shared.cache.close();
      filters.delete(watchId(kind, filter));
      if (filters.size === 0) this.#byType.delete(groupKindOf(kind));
    };
    return { cache: shared.cache, release };
  }

  #start({ apiVersion, kind }: Kind, filter?: Filter): Shared {
    const cache = new Cache(filter?.matches);
    let listedAt = apiVersion;
    let lastFailure: string | undefined;
    const [catchUp$, caughtUp$] = [new Subject<void>(), new Subject<void>()];
    const events$ = listWatch(this.client, { apiVersion, kind }, filter?.selector, { catchUp$ });
    const subscription = events$.subscribe((event) => {
      if (event.type === 'LISTED') [lastFailure, listedAt] = [undefined, event.apiVersion];
      if ('error' in event && messageOf(event.error) !== lastFailure) {
        lastFailure = messageOf(event.error);
        const level = event.type === 'LIST_FAILED' ? 'warn' : 'debug';
        this.log.log(level, `cannot watch ${kind}, retrying`, { apiVersion, cause: lastFailure });
      }
      cache.onEvent(event);
      if (event.type === 'CAUGHT_UP' || event.type === 'LIST_FAILED') caughtUp$.next();
    });
    subscription.add(cache.changes$.subscribe((change) => this.changes$.next(change)));
    subscription.add(() => caughtUp$.complete());
    function catchUp() {
      catchUp$.next();
      return cache.hasFailed ? Promise.resolve() : firstValueFrom(caughtUp$, { defaultValue: undefined });
    }
    return { cache, subscription, apiVersion: () => listedAt, catchUp, users: 0 };
  }
}

export class Watches {
  /** The changes of every cache in the group, from the moment it joined. */
  readonly changes$ = new Subject<Change>();
  readonly #leases = new Map<string, Lease>();
  #closed = false;

  constructor(private readonly lease: (kind: Kind, filter?: Filter) => Lease) {}

  /** Joins the watch, and returns its cache, which may not be synced yet. */
  cache(kind: Kind, filter?: Filter): Cache {
    if (this.#closed) throw new Error('the watch was stopped');
    const id = watchId(kind, filter);
    const known = this.#leases.get(id);
    if (known) return known.cache;
    const { cache, release } = this.lease(kind, filter);
    const subscription = cache.changes$.subscribe((change) => this.changes$.next(change));
    subscription.add(release);
    this.#leases.set(id, { cache, release: () => subscription.unsubscribe() });
    return cache;
  }

  /** Joins the watch, and returns its cache once that can answer. Rejects if the kind cannot be listed. */
  synced(kind: Kind, filter?: Filter): Promise<Cache> {
    return this.cache(kind, filter).synced();
  }

  close(): void {
    this.#closed = true;
    for (const lease of this.#leases.values()) lease.release();
    this.#leases.clear();
    this.changes$.complete();
  }
}
