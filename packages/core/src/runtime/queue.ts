import { parseKey } from '@leafward/model';
import { AsyncSubject, lastValueFrom } from 'rxjs';
import { backoffMs } from './backoff.ts';
import { FairList } from './fair-list.ts';
import { RateLimiter } from './rate-limiter.ts';

/** What one run of a key can ask of the queue. */
export type Turn = Readonly<{
  /** Runs the key again after this long, unless something wakes it sooner. The earliest request wins. */
  requeueAfter(ms: number): void;
  /**
   * Awaits something that may be slow, such as a function, and lends the worker to other keys meanwhile. The
   * run goes on only once it has a worker again, so no more runs are ever at work than there are workers.
   */
  releaseWorkerWhile<T>(work: Promise<T>): Promise<T>;
  /**
   * Whether to write news that will probably be overtaken, such as "still creating". If not, the key runs
   * again shortly. A quick object then costs one status write instead of one per step.
   */
  progressIsDue(): boolean;
}>;

export type QueueOptions = Readonly<{
  /** A rejection runs the key again, with back-off. */
  reconcile(key: string, turn: Turn): Promise<void>;
  concurrency?: number;
  /** Lanes share the workers equally. By default the lane is the namespace in a `keyOf` key. */
  laneOf?(key: string): string;
  /** True of a key whose many runs are work that will end, and no flapping. They are neither slowed nor counted. */
  skipsRateLimit?(key: string): boolean;
}>;

const WORKERS = 16;
const MAX_BACKOFF_MS = 30_000;
const RELEASE_WORKER_AFTER_MS = 200;
const PROGRESS_AFTER_MS = 500;
const PROGRESS_AT_LATEST_MS = 10_000;
/** While urgent keys wait, one turn in this many still goes to a background key. */
const BACKGROUND_SHARE = 10;
/** Most background runs need no I/O, and every answer that an urgent run awaits has to wait behind them. */
const BACKGROUND_PER_TICK = 2;
const MAX_TIMER_MS = 2 ** 31 - 1;

export type Priority = 'urgent' | 'background';

/**
 * One run per key at a time. A burst of adds during a run earns one more run. A key that keeps coming back is
 * slowed down, and an idle one costs nothing.
 */
export class KeyQueue {
  readonly #waiting = { urgent: new FairList(), background: new FairList() };
  readonly #running = new Map<string, Promise<void>>();
  /** Runs that released their worker and need one again. They go before any new key. */
  readonly #resuming: (() => void)[] = [];
  readonly #again = new Map<string, Priority>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #failures = new Map<string, number>();
  readonly #progressSince = new Map<string, number>();
  /** For each key that someone awaits, the outcome of its next run. */
  readonly #awaited = new Map<string, AsyncSubject<void>>();
  readonly #rateLimiter = new RateLimiter();
  #busyWorkers = 0;
  #turns = 0;
  #dispatching = false;
  #stopped = false;

  constructor(private readonly options: QueueOptions) {}

  get depth(): number {
    return this.#waiting.urgent.size + this.#waiting.background.size;
  }

  add(key: string, priority: Priority = 'urgent'): void {
    if (this.#stopped || this.#waiting.urgent.has(key)) return;
    if (this.#running.has(key)) {
      if (this.#again.get(key) !== 'urgent') this.#again.set(key, priority);
      return;
    }
    const pauseMs = this.#rateLimiter.pauseFor(key);
    if (pauseMs > 0 && !this.options.skipsRateLimit?.(key)) {
      this.#addAfter(key, pauseMs);
      return;
    }
    if (priority === 'urgent') this.#waiting.background.delete(key);
    this.#waiting[priority].add(key, this.options.laneOf?.(key) ?? parseKey(key).namespace ?? '');
    this.#dispatchSoon();
  }

  /** Adds the key, and settles as the first run that starts from now on does. Rejects if the queue stops first. */
  async run(key: string): Promise<void> {
    if (this.#stopped) throw new Error('the controller has stopped');
    const outcome$ = this.#awaited.get(key) ?? new AsyncSubject<void>();
    this.#awaited.set(key, outcome$);
    this.add(key);
    await lastValueFrom(outcome$, { defaultValue: undefined });
  }

  /** Starts no more runs, and resolves when those under way have ended. */
  async stop(): Promise<void> {
    this.#stopped = true;
    for (const timer of this.#timers.values()) clearTimeout(timer);
    for (const outcome$ of this.#awaited.values()) outcome$.error(new Error('the controller has stopped'));
    await Promise.all(this.#running.values());
  }

  // A later tick lets a burst of events collapse, and keeps runs that need no I/O from starving the sockets.
  #dispatchSoon(): void {
    if (this.#dispatching) return;
    this.#dispatching = true;
    setImmediate(() => {
      this.#dispatching = false;
      const { urgent, background } = this.#waiting;
      const backgroundBefore = background.size;
      while (this.#busyWorkers < (this.options.concurrency ?? WORKERS)) {
        const resume = this.#resuming.shift();
        if (resume) {
          resume();
          continue;
        }
        if (this.#stopped) return;
        if (urgent.size === 0 && backgroundBefore - background.size >= BACKGROUND_PER_TICK) {
          this.#dispatchSoon();
          return;
        }
        const key =
          ++this.#turns % BACKGROUND_SHARE === 0
            ? (background.take() ?? urgent.take())
            : (urgent.take() ?? background.take());
        if (key === undefined) return;
        this.#start(key);
      }
    });
  }

  #start(key: string): void {
    clearTimeout(this.#timers.get(key));
    this.#timers.delete(key);
    const outcome$ = this.#awaited.get(key);
    this.#awaited.delete(key);
    if (!this.options.skipsRateLimit?.(key)) this.#rateLimiter.count(key);
    this.#busyWorkers++;
    let holdsWorker = true;
    let hasEnded = false;
    const freeWorker = () => {
      if (holdsWorker) this.#busyWorkers--;
      holdsWorker = false;
      this.#dispatchSoon();
    };
    const regainWorker = () =>
      new Promise<void>((resume) => {
        this.#resuming.push(() => {
          if (!holdsWorker && !hasEnded) this.#busyWorkers++;
          holdsWorker = !hasEnded;
          resume();
        });
        this.#dispatchSoon();
      });
    let nextRunMs = Number.POSITIVE_INFINITY;
    const requeueAfter = (ms: number) => {
      nextRunMs = Math.min(nextRunMs, ms);
    };
    const progressSince = this.#progressSince.get(key) ?? Date.now();
    this.#progressSince.delete(key);

    const turn: Turn = {
      requeueAfter,
      releaseWorkerWhile(work) {
        const timer = setTimeout(freeWorker, RELEASE_WORKER_AFTER_MS);
        return work.finally(() => {
          clearTimeout(timer);
          return holdsWorker ? undefined : regainWorker();
        });
      },
      progressIsDue: () => {
        const waited = Date.now() - progressSince;
        if (waited >= (this.#waiting.urgent.size > 0 ? PROGRESS_AT_LATEST_MS : PROGRESS_AFTER_MS))
          return true;
        this.#progressSince.set(key, progressSince);
        requeueAfter(waited < PROGRESS_AFTER_MS ? PROGRESS_AFTER_MS - waited + 1 : PROGRESS_AFTER_MS);
        return false;
      },
    };

    const run = async () => {
      try {
        await this.options.reconcile(key, turn);
        this.#failures.delete(key);
        outcome$?.complete();
      } catch (error) {
        outcome$?.error(error);
        const failures = this.#failures.get(key) ?? 0;
        this.#failures.set(key, failures + 1);
        requeueAfter(backoffMs(failures, MAX_BACKOFF_MS));
      }
      hasEnded = true;
      this.#running.delete(key);
      freeWorker();
      const again = this.#again.get(key);
      this.#again.delete(key);
      if (again) this.add(key, again);
      else if (Number.isFinite(nextRunMs)) this.#addAfter(key, nextRunMs);
    };
    // Registered before the run begins, so that an add from inside it earns another run.
    this.#running.set(key, Promise.resolve().then(run));
  }

  #addAfter(key: string, ms: number): void {
    if (this.#stopped) return;
    clearTimeout(this.#timers.get(key));
    this.#timers.set(
      key,
      setTimeout(() => this.add(key, 'background'), Math.min(ms, MAX_TIMER_MS)),
    );
  }
}
