import QuickLru from 'quick-lru';

const BURST = 100;
const INTERVAL_MS = 500;

/**
 * A token bucket for each key: a hundred runs at any speed, then two a second. Two writers that fight over a
 * field wake each other without end, and would otherwise take all that the API server can give.
 */
export class RateLimiter {
  /** When each key's bucket is full again. A key that flaps is always among the recent ones. */
  readonly #fullAt = new QuickLru<string, number>({ maxSize: 1_000 });

  count(key: string): void {
    this.#fullAt.set(key, Math.max(this.#fullAt.peek(key) ?? 0, performance.now()) + INTERVAL_MS);
  }

  /** How long the key must wait for its next run, if that is above zero. */
  pauseFor(key: string): number {
    return (this.#fullAt.peek(key) ?? 0) - performance.now() - (BURST - 1) * INTERVAL_MS;
  }
}
