import { type Cluster, type ObjectName, resolveRef } from '../resolve.ts';
import type { HistoryQuery } from './document.ts';

export type Asked = Readonly<{
  name?: ObjectName;
  namespace?: string;
  allNamespaces?: boolean;
  since?: number;
}>;

/** What a command line means. A kind may have gone with its XRD or its provider, and is then taken as written. */
export function historyQueryOf(
  cluster: Cluster,
  { name, namespace, allNamespaces, since }: Asked,
): HistoryQuery {
  const within = allNamespaces ? undefined : (namespace ?? cluster.client.transport.endpoint.namespace);
  if (!name) return { namespace: within, since };
  if (cluster.catalog.named(name.type).length === 0)
    return { namespace: within, since, object: { kind: name.type.split('.')[0] ?? '', name: name.name } };
  const { namespace: own, ...object } = resolveRef(cluster, name, within);
  // What has no namespace may be on record in any.
  return { namespace: own || namespace ? within : undefined, since, object };
}
