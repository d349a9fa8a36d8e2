import { releasedFor } from '@leafward/inspect/read/released';
import { type Cluster, notFound } from '@leafward/inspect/resolve';
import { type KubeObject, membersOf, type ObjectRef, readTree } from '@leafward/model';
import { compositeLeftBy, definitionFor } from './reclaim.ts';

/** The object, and then all that is beneath it. A claim or composite may be gone while its teardown goes on. */
export async function readMembers(cluster: Cluster, ref: ObjectRef): Promise<KubeObject[]> {
  const { client } = cluster;
  const root =
    (await client.get(ref)) ??
    (await releasedFor(client, ref)) ??
    (await compositeLeftBy(client, await definitionFor(cluster, ref), ref));
  if (!root) throw notFound(cluster.catalog, ref);
  return membersOf(await readTree(root, (it) => client.get(it)));
}
