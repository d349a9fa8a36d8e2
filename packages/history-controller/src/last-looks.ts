import type { Change } from '@leafward/core';
import type { KubeObject } from '@leafward/model';
import QuickLru from 'quick-lru';
import { filter, map, type OperatorFunction, pipe } from 'rxjs';

/**
 * How each object looked when it was deleted. An object can be in two caches, and one whose watch was broken has only
 * an old copy of it, which must not follow the true one.
 */
export function lastLooks(): OperatorFunction<Change, KubeObject> {
  const seenToGo = new QuickLru<string, true>({ maxSize: 5_000 });
  function isLatestNews({ object, deleted, missedAfter }: Change): boolean {
    if (!deleted) return false;
    if (missedAfter !== undefined) return !seenToGo.has(object.metadata.uid);
    seenToGo.set(object.metadata.uid, true);
    return true;
  }
  return pipe(
    filter(isLatestNews),
    map(({ object }) => object),
  );
}
