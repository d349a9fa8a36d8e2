import {
  byOwnerUid,
  type Client,
  managersOf,
  type Runtime,
  removeFinalizer,
  type ServedApis,
  startController,
  triggerKeys,
} from '@leafward/core';
import {
  controllerOf,
  digString,
  FINALIZER,
  groupKindOf,
  isBuiltInKind,
  isOwned,
  type KubeObject,
  keyOf,
  parseKey,
  readChildren,
} from '@leafward/model';
import { delay, filter, from, map, merge } from 'rxjs';
import { decide, type Observed, waitsOnlyForCollector } from './decide.ts';

/** A collector that can read the object gets this long to end the delete itself. */
const COLLECTOR_FIRST_MS = 10_000;

async function retiredVersionOf(client: Client, object: KubeObject): Promise<string | undefined> {
  const written = (await managersOf(client, object)).flatMap((entry) => digString(entry, 'apiVersion') ?? []);
  for (const apiVersion of new Set(written)) {
    const kind = { apiVersion, kind: object.kind };
    client.discovery.forget(kind);
    if ((await client.discovery.findServed(kind))?.apiVersion !== apiVersion) return apiVersion;
  }
  return undefined;
}

async function observe(
  { client, caches }: Runtime,
  apis: ServedApis,
  key: string,
): Promise<Observed | undefined> {
  const { name, namespace } = parseKey(key);
  const cached = caches.synced().flatMap((cache) => cache.get(name, namespace) ?? []);
  const object = cached.find((candidate) => keyOf(candidate) === key && waitsOnlyForCollector(candidate));
  const owner = object && isOwned(object) ? controllerOf(object) : undefined;
  if (!object || ![object, owner].some((kind) => kind && apis.find(groupKindOf(kind)))) return undefined;
  const children = await readChildren(object, (ref) => client.get(ref));
  const owned = caches.synced().flatMap((cache) => cache.find(byOwnerUid, object.metadata.uid));
  return {
    object,
    retiredVersion: await retiredVersionOf(client, object),
    hasDependents: children.length + owned.length > 0,
  };
}

/**
 * The garbage collector reads an object at the API version at which it first saw it, until it is restarted. Once that
 * version is retired, it can never take its own finalizer off. This does so, for claims, composites and their resources.
 */
export function startRetiredVersionController(runtime: Runtime, apis: ServedApis): void {
  const { client, caches, events } = runtime;
  const objects$ = merge(
    from(caches.synced().flatMap((cache) => cache.list())),
    caches.changes$.pipe(map(({ object }) => object)),
  );
  startController(runtime, {
    name: 'retired-version',
    triggers: [
      objects$.pipe(
        filter((object) => waitsOnlyForCollector(object) && !isBuiltInKind(object)),
        triggerKeys((object) => [keyOf(object)], 'background'),
        delay(COLLECTOR_FIRST_MS),
      ),
    ],
    observe: (key) => observe(runtime, apis, key),
    decide,
    async act(step, { object, retiredVersion }, attempt) {
      if (step === 'wait') attempt.requeueAfter(COLLECTOR_FIRST_MS);
      if (step !== 'finish') return;
      await removeFinalizer(client, object, FINALIZER.foreground, { ifUnchanged: true });
      const message = `Leafward ended the foreground delete, since the garbage collector may still read this object at ${retiredVersion}, which is no longer served`;
      events.record(object, 'Normal', 'VersionRetired', message);
    },
  });
}
