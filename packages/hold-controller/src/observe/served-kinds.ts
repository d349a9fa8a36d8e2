import { type ApiResource, backoffMs, listWatch, type Runtime } from '@leafward/core';
import { CRD } from '@leafward/model';
import {
  auditTime,
  concatMap,
  defer,
  filter,
  interval,
  merge,
  type Observable,
  ReplaySubject,
  retry,
  startWith,
  timer,
} from 'rxjs';

const BATCH_MS = 500;
/** No CRD announces the kinds of an aggregated API. */
const REFRESH_MS = 5 * 60_000;
const MAX_BACKOFF_MS = 30_000;

/** Every kind that the cluster serves, now and after each change. Preferred versions come first. */
export function watchServedKinds(runtime: Runtime): Observable<readonly ApiResource[]> {
  const { client } = runtime;
  const crdChanges$ = listWatch(client, CRD, { metadataOnly: true }).pipe(
    filter(({ type }) => ['LISTED', 'ADDED', 'MODIFIED', 'DELETED'].includes(type)),
  );
  const discover$ = defer(() => client.discovery.all()).pipe(
    retry({ delay: (_, failures) => timer(backoffMs(failures, MAX_BACKOFF_MS)) }),
  );
  const kinds$ = new ReplaySubject<readonly ApiResource[]>(1);
  const subscription = merge(crdChanges$, interval(REFRESH_MS))
    .pipe(
      auditTime(BATCH_MS),
      startWith(undefined),
      concatMap(() => discover$),
    )
    .subscribe(kinds$);
  runtime.onStop(() => subscription.unsubscribe());
  return kinds$;
}
