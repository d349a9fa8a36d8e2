import { releasedFor } from '@leafward/inspect/read/released';
import type { Cluster } from '@leafward/inspect/resolve';
import {
  describeRef,
  type KubeObject,
  membersOf,
  type ObjectRef,
  readTree,
  UserError,
} from '@leafward/model';
import { compositeLeftBy, definitionFor } from './reclaim.ts';

/** The object, and then all that is beneath it. A claim or composite may be gone while its teardown goes on. */
export async function readMembers(cluster: Cluster, ref: ObjectRef): Promise<KubeObject[]> {
  const { client } = cluster;
  const root =
    (await client.get(ref)) ??
    (await releasedFor(client, ref)) ??
    (await compositeLeftBy(client, await definitionFor(cluster, ref), ref));
  if (!root) throw new UserError(`${describeRef(ref)} was not found`);
  return membersOf(await readTree(root, (it) => client.get(it)));
}
