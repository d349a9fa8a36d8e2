import { messageOf, UserError } from '@leafward/model';
import { Subject, config as streams } from 'rxjs';
import { Caches, type Watches } from '../cache/caches.ts';
import type { Client } from '../client/client.ts';
import { isStale } from '../client/errors.ts';
import { Writer } from '../client/writer.ts';
import { Events } from './events.ts';
import type { Logger } from './logger.ts';
import { KeyQueue, type QueueOptions } from './queue.ts';
import { Records } from './records.ts';

export type Reconciled = Readonly<{ controller: string; outcome: 'ok' | 'stale' | 'error'; seconds: number }>;

const SHUTDOWN_GRACE_MS = 5_000;

/** What all controllers of one process share, and their common lifetime. */
export class Runtime {
  readonly caches: Caches;
  readonly writer: Writer;
  readonly events: Events;
  readonly records: Records;
  readonly queues = new Map<string, KeyQueue>();
  readonly reconciled$ = new Subject<Reconciled>();
  readonly #cleanups: (() => unknown)[] = [];
  #stopping = false;

  constructor(
    readonly client: Client,
    readonly log: Logger,
  ) {
    this.caches = new Caches(client, log);
    this.writer = new Writer(client);
    this.events = new Events(client, log);
    this.records = new Records(client, log, this.watches());
  }

  /** Watches that last as long as the process. */
  watches(): Watches {
    const watches = this.caches.open();
    this.onStop(() => watches.close());
    return watches;
  }

  /** A queue whose runs are logged and counted. Feed it keys from the caches' changes. */
  controller(name: string, options: QueueOptions): KeyQueue {
    const lastError = new Map<string, string>();
    const queue = new KeyQueue({
      ...options,
      reconcile: async (key, turn) => {
        const started = performance.now();
        let outcome: Reconciled['outcome'] = 'ok';
        try {
          await options.reconcile(key, turn);
          lastError.delete(key);
        } catch (error) {
          outcome = isStale(error) ? 'stale' : 'error';
          const message = messageOf(error);
          const isNews = outcome === 'error' && !this.#stopping && lastError.get(key) !== message;
          if (isNews) lastError.set(key, message);
          const stack = error instanceof Error && !(error instanceof UserError) ? error.stack : undefined;
          this.log.log(isNews ? 'warn' : 'debug', message, { controller: name, key, stack });
          throw error;
        } finally {
          this.reconciled$.next({ controller: name, outcome, seconds: (performance.now() - started) / 1000 });
        }
      },
    });
    this.queues.set(name, queue);
    return queue;
  }

  /** For an error that no reconcile owns, which is a bug in Leafward. The process goes on. */
  logInternalError(error: unknown, controller?: string): void {
    const stack = error instanceof Error ? error.stack : undefined;
    this.log.error(`internal error: ${messageOf(error)}`, { controller, stack });
  }

  /** Left alone, RxJS ends the process when a subscriber throws. This holds for all streams of the process. */
  logSubscriberErrors(): void {
    streams.onUnhandledError = (error) => this.logInternalError(error);
  }

  onStop(cleanup: () => unknown): void {
    this.#cleanups.push(cleanup);
  }

  /** Gives runs under way a moment to finish. Cutting one short is safe, as a crash is. */
  async stop(): Promise<void> {
    this.#stopping = true;
    const drained = Promise.all([...this.queues.values()].map((queue) => queue.stop()));
    await Promise.race([drained, new Promise((resolve) => setTimeout(resolve, SHUTDOWN_GRACE_MS).unref())]);
    await Promise.allSettled(this.#cleanups.splice(0).map((cleanup) => cleanup()));
    await this.client.close();
  }
}
