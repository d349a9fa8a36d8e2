import { setTimeout as sleep } from 'node:timers/promises';
import { composedFilter, type Runtime, type ServedApi, ServedApis, type Serving } from '@leafward/core';
import { inventoryOf, sameKind } from '@leafward/model';
import { CLAIM_ANCHOR } from '@leafward/model/api';
import { filter, type Observable, Subject, takeUntil } from 'rxjs';

/** After this long, listing everything anew is likely to be quicker. */
const CATCH_UP_MS = 5_000;

function warm(api: ServedApi, until$: Observable<void>): void {
  const { claim, composite } = api.definition;
  const watches = api.watches();
  if (claim) for (const kind of [claim, CLAIM_ANCHOR]) watches.cache(kind);
  watches.changes$
    .pipe(
      filter(({ object }) => sameKind(object, composite)),
      takeUntil(until$),
    )
    .subscribe(({ object }) => {
      for (const ref of inventoryOf(object)) watches.cache(ref, composedFilter(ref));
    });
  watches.cache(composite);
}

/**
 * Fills the caches that grow with the fleet, which the controllers will share. Call the result on becoming the
 * leader: a controller must see all that its predecessor wrote, so the caches either catch up or are dropped.
 */
export function standBy(runtime: Runtime, serving: Serving): () => Promise<void> {
  const apis = new ServedApis(runtime, serving);
  const leading$ = new Subject<void>();
  apis.started$.pipe(takeUntil(leading$)).subscribe((api) => warm(api, leading$));
  return async () => {
    leading$.next();
    const caughtUp = runtime.caches.catchUp().then(() => true);
    if (!(await Promise.race([caughtUp, sleep(CATCH_UP_MS, false, { ref: false })]))) apis.close();
  };
}
