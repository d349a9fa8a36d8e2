import { hasCode } from '@leafward/core';
import { DELETION_RECORD } from '@leafward/model/api';
import { type Cluster, type ObjectName, resolveRef } from '../resolve.ts';
import type { HistoryQuery } from './document.ts';

export type Asked = Readonly<{
  name?: ObjectName;
  namespace?: string;
  allNamespaces?: boolean;
  since?: number;
}>;

async function mayReadAll({ client, catalog }: Cluster): Promise<boolean> {
  if (!catalog.find(DELETION_RECORD)) return true;
  return client.list(DELETION_RECORD, { fieldSelector: 'metadata.name=' }).then(
    () => true,
    (error) => (hasCode(error, 403) ? false : Promise.reject(error)),
  );
}

/** What a command line means. A kind may have gone with its XRD or its provider, and is then taken as written. */
export async function historyQueryOf(cluster: Cluster, asked: Asked): Promise<HistoryQuery> {
  const { name, namespace, allNamespaces, since } = asked;
  const within = allNamespaces ? undefined : (namespace ?? cluster.client.transport.endpoint.namespace);
  if (!name) return { namespace: within, since };
  const isServed = cluster.catalog.named(name.type).length > 0;
  const { namespace: own, ...object } = isServed
    ? resolveRef(cluster, name, within)
    : { kind: name.type.split('.')[0] ?? '', name: name.name, namespace: undefined };
  // What has no namespace may be on record in any.
  const isAnywhere = !own && !namespace && (await mayReadAll(cluster));
  return { namespace: isAnywhere ? undefined : within, since, object };
}
