import { type KubeObject, refOf } from '@leafward/model';
import pRetry from 'p-retry';
import type { Client } from './client.ts';
import { isStale } from './errors.ts';

/** For commands. A controller has its queue, which runs the whole reconcile again. */
export const retryOnConflict = <T>(attempt: () => Promise<T>): Promise<T> =>
  pRetry(attempt, {
    shouldRetry: ({ error }) => isStale(error),
    retries: 50,
    minTimeout: 5,
    maxTimeout: 500,
    randomize: true,
  });

/** Runs a write on the object as it is now, and again if another got in between. Undefined if the object is gone. */
export const onLive = <T>(client: Client, object: KubeObject, write: (live: KubeObject) => T | Promise<T>) =>
  retryOnConflict(async () => {
    const live = await client.get(refOf(object));
    return live?.metadata.uid === object.metadata.uid ? write(live) : undefined;
  });
