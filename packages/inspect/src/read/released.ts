import { type Client, hasCode } from '@leafward/core';
import { isDeleting, type KubeObject, type ObjectRef, refKey } from '@leafward/model';
import { byFormerKey, releasedKindIn } from '@leafward/model/api';

/** The ReleasedComposite that has the resources of a deleted composite, if there is one that the user may see. */
export async function releasedFor(client: Client, composite: ObjectRef): Promise<KubeObject | undefined> {
  const { namespace } = composite;
  const kind = releasedKindIn(namespace);
  if (!(await client.discovery.resolveAnyVersion(kind))) return undefined;
  const { objects } = await client
    .list(kind, { namespace })
    .catch((error) => (hasCode(error, 403) ? { objects: [] } : Promise.reject(error)));
  const found = objects.filter((released) => byFormerKey(released).includes(refKey(composite)));
  return found.find((released) => !isDeleting(released)) ?? found[0];
}
