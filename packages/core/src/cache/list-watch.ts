import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { compareVersions, dig, type Kind, type KubeObject } from '@leafward/model';
import { NEVER, Observable } from 'rxjs';
import split from 'split2';
import { acceptAs, type Client, type Listing, received, type Selector } from '../client/client.ts';
import { ApiError, hasCode, UnknownKindError } from '../client/errors.ts';
import { backoffMs } from '../runtime/backoff.ts';
import { Sharing } from './sharing.ts';

export type WatchEvent =
  | Readonly<{ type: 'LISTING' | 'CAUGHT_UP' }>
  | (Readonly<{ type: 'LISTED'; apiVersion: string }> & Listing)
  | Readonly<{ type: 'LIST_FAILED' | 'WATCH_FAILED'; error: unknown }>
  | Readonly<{ type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK'; object: KubeObject }>;

/** The API server sends a bookmark about once a minute, so a longer silence means a dead connection. */
const SILENCE_MS = 150_000;

export type WatchOptions = Readonly<{
  silenceMs?: number;
  /** Asks for `CAUGHT_UP`, which comes after every change that had been stored by then. */
  catchUp$?: Observable<void>;
}>;

/**
 * Lists, then watches from there, for as long as it is subscribed. It reports failures and never ends. While the
 * version that was asked for is not served, it reads the kind at one that is.
 */
export function listWatch(
  client: Client,
  kind: Kind,
  selector: Selector = {},
  { silenceMs = SILENCE_MS, catchUp$ = NEVER }: WatchOptions = {},
): Observable<WatchEvent> {
  return new Observable((subscriber) => {
    const abort = new AbortController();
    const { signal } = abort;
    let resourceVersion: string | undefined;
    let failures = 0;
    let served = kind;
    let hasListed = false;
    let isBehind = false;
    let connection = new AbortController();

    function caughtUp() {
      isBehind = false;
      subscriber.next({ type: 'CAUGHT_UP' });
    }

    async function list() {
      subscriber.next({ type: 'LISTING' });
      const found = await client.discovery.resolveAnyVersion(kind);
      if (!found) {
        // The objects went with their CRD, whether or not the watch lasted long enough to say so.
        if (hasListed) subscriber.next({ type: 'LISTED', ...served, objects: [], resourceVersion: '0' });
        hasListed = false;
        throw new UnknownKindError(kind);
      }
      served = { apiVersion: found.apiVersion, kind: found.kind };
      // Page by page, or a long list would need all the memory that sharing saves.
      const sharing = new Sharing();
      const listing = await client.list(served, selector, signal, (object) => sharing.share(object));
      hasListed = true;
      resourceVersion = listing.resourceVersion;
      subscriber.next({ type: 'LISTED', ...served, ...listing });
    }

    async function watch() {
      const { namespace, metadataOnly, ...filters } = selector;
      const accept = metadataOnly ? acceptAs('PartialObjectMetadata') : undefined;
      signal.throwIfAborted();
      connection = new AbortController();
      // A watch has caught up when it reaches the newest version, or has had nothing to send for a second.
      const newest = isBehind ? await client.newestVersion(served, namespace) : undefined;
      let isQuiet = true;
      // Spread out, so that watches that began together do not all end together.
      const seconds = newest ? 1 : Math.round(300 + Math.random() * 300);
      const dueToEnd = Date.now() + seconds * 1000;
      const query = {
        ...filters,
        watch: 'true',
        allowWatchBookmarks: 'true',
        resourceVersion,
        timeoutSeconds: String(seconds),
      };
      const path = await client.collectionPath(served, namespace);
      const request = { path, query, accept, signal: connection.signal, silenceMs };
      const body = await client.transport.send({ method: 'GET', ...request });
      // A failure of either stream surfaces in the loop.
      for await (const event of pipeline(body, split(JSON.parse), () => {})) {
        if (event.type === 'ERROR') throw new ApiError(Number(dig(event.object, 'code')), event.object);
        const object = received(event.object, served);
        resourceVersion = object.metadata.resourceVersion;
        failures = 0;
        isQuiet &&= event.type === 'BOOKMARK';
        subscriber.next({ type: event.type, object });
        if (isBehind && newest && compareVersions(resourceVersion, newest) >= 0) caughtUp();
      }
      // The server ends a watch early when its CRD has changed. Its last events were cut to the old schema.
      if (Date.now() < dueToEnd) resourceVersion = undefined;
      else if (isBehind && newest && isQuiet) caughtUp();
    }

    async function run() {
      while (!signal.aborted) {
        try {
          if (resourceVersion === undefined) await list();
          await watch();
        } catch (error) {
          subscriber.next({ type: resourceVersion === undefined ? 'LIST_FAILED' : 'WATCH_FAILED', error });
          // Rights often go with their CRD, and the API server checks them first, so a 403 can hide that the kind is gone.
          if (hasCode(error, 403, 404) && !signal.aborted) client.discovery.forget(served);
          // 410: our version is too old. 504: too new, as after etcd was restored. 403, 404: the kind is lost.
          if (hasCode(error, 403, 404, 410, 504) || error instanceof UnknownKindError)
            resourceVersion = undefined;
        }
        await sleep(backoffMs(failures++, 5_000), undefined, { signal }).catch(() => {});
      }
    }

    void run();
    subscriber.add(
      catchUp$.subscribe(() => {
        [isBehind, failures] = [true, 0];
        connection.abort();
      }),
    );
    return () => {
      abort.abort();
      connection.abort();
    };
  });
}
