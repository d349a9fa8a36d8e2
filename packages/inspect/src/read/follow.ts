import { setTimeout as sleep } from 'node:timers/promises';
import { Caches, type Client, createLogger } from '@leafward/core';
import { firstValueFrom, fromEvent, NEVER, race, timer } from 'rxjs';
import { readLive, type Source } from './sources.ts';

export type Pace = Readonly<{
  /** The least time between two answers. */
  frameMs: number;
  /** The most, since an answer may depend on the clock. */
  tickMs: number;
  signal?: AbortSignal;
}>;

/** An answer now, after each burst of changes, and at each tick. All but the first come from watches. */
export async function* follow<Answer>(
  client: Client,
  { frameMs, tickMs, signal }: Pace,
  prepare: (source: Source) => () => Promise<Answer>,
): AsyncGenerator<Answer> {
  const watches = new Caches(client, createLogger({ level: 'error', format: 'text' })).open();
  const read = prepare(readLive(watches));
  const aborted$ = signal ? fromEvent(signal, 'abort') : NEVER;
  try {
    while (!signal?.aborted) {
      const next = firstValueFrom(race(watches.changes$, timer(tickMs), aborted$), {
        defaultValue: undefined,
      });
      const started = performance.now();
      const answer = await read();
      // A large fleet never stops changing, and must not take all of a processor.
      const restMs = Math.max(frameMs, Math.min(2 * (performance.now() - started), tickMs));
      yield answer;
      await Promise.all([next, sleep(restMs, undefined, { signal }).catch(() => {})]);
    }
  } finally {
    watches.close();
  }
}
