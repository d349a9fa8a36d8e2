import { type Cache, listWatch, type Runtime, type WatchEvent } from '@leafward/core';
import { CRD, digArray, digRecord, filterEntries, type KubeObject, sameKind } from '@leafward/model';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

function withoutSchemas(crd: KubeObject): KubeObject {
  const versions = digArray(crd, 'spec', 'versions').map((version) => ({
    ...digRecord(version),
    schema: undefined,
  }));
  const annotations = filterEntries(crd.metadata.annotations, (key) => key !== LAST_APPLIED);
  return {
    ...crd,
    metadata: { ...crd.metadata, annotations },
    spec: { ...digRecord(crd, 'spec'), versions },
  };
}

function slim(event: WatchEvent): WatchEvent {
  if (event.type === 'LISTED') return { ...event, objects: event.objects.map(withoutSchemas) };
  return 'object' in event ? { ...event, object: withoutSchemas(event.object) } : event;
}

/** Keeps every CRD of the cluster in this cache. Schemas are nearly all of their size, and are left out. */
export function followCrds(runtime: Runtime, cache: Cache): void {
  const subscription = listWatch(runtime.client, CRD).subscribe((event) => cache.onEvent(slim(event)));
  subscription.add(
    runtime.client.written$.subscribe(({ object, gone }) => {
      if (sameKind(object, CRD)) cache.onWritten({ object: withoutSchemas(object), gone });
    }),
  );
  runtime.onStop(() => {
    subscription.unsubscribe();
    cache.close();
  });
}
