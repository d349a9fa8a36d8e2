import type { Cache } from '@leafward/core';
import { isConditionTrue, type KubeObject, keyOf } from '@leafward/model';
import pMap from 'p-map';
import { filter, firstValueFrom, map, timeout } from 'rxjs';

const PATIENCE_MS = 90 * 60_000;

export const isReady = (object: KubeObject) => isConditionTrue(object, 'Ready');

/** With as many requests under way as a user's tool has. */
export const asUser = <Item, Result>(items: readonly Item[], send: (item: Item) => Promise<Result>) =>
  pMap(items, send, { concurrency: 8 });

/** Resolves once exactly `count` objects pass the test. It costs the same per event however many there are. */
export async function tally(cache: Cache, count: number, test: (object: KubeObject) => unknown = () => true) {
  const passing = new Set(cache.list().filter(test).map(keyOf));
  if (passing.size === count) return;
  const sizes$ = cache.changes$.pipe(
    map(({ object, deleted }) => {
      passing[!deleted && test(object) ? 'add' : 'delete'](keyOf(object));
      return passing.size;
    }),
  );
  await firstValueFrom(
    sizes$.pipe(
      filter((size) => size === count),
      timeout(PATIENCE_MS),
    ),
  );
}

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

export function quantile(values: readonly number[], q: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * q;
  const [low, high] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return low + (high - low) * (position % 1);
}
