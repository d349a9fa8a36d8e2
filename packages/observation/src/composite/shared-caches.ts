import { type Client, CONNECTION_SECRETS, type Watches } from '@leafward/core';
import { NAMESPACE, SECRET } from '@leafward/model';
import {
  COMPOSITION,
  COMPOSITION_REVISION,
  FUNCTION,
  FUNCTION_REVISION,
  USAGE_KINDS,
} from '@leafward/model/api';
import type { SharedCaches } from './context.ts';

/** What every composite may look at, whatever its API. */
export async function sharedCaches(client: Client, watches: Pick<Watches, 'cache'>): Promise<SharedCaches> {
  // Beside Crossplane 1.x, the newer kinds of Usage do not exist.
  const usageKinds = await Promise.all(USAGE_KINDS.map((kind) => client.discovery.resolveAnyVersion(kind)));
  const caches = {
    compositions: watches.cache(COMPOSITION),
    revisions: watches.cache(COMPOSITION_REVISION),
    secrets: watches.cache(SECRET, CONNECTION_SECRETS),
    namespaces: watches.cache(NAMESPACE),
    functions: watches.cache(FUNCTION),
    functionRevisions: watches.cache(FUNCTION_REVISION),
    usages: usageKinds.flatMap((kind) => (kind ? [watches.cache(kind)] : [])),
  };
  await Promise.all(
    Object.values(caches)
      .flat()
      .map((cache) => cache.synced()),
  );
  return caches;
}
