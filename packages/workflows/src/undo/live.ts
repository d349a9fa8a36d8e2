import { type Client, isStale } from '@leafward/core';
import {
  claimRefOf,
  compositeRefOf,
  inventoryOf,
  isClaim,
  isOwnedBy,
  type JsonObject,
  type KubeObject,
  keyOf,
  refKey,
  refOf,
} from '@leafward/model';

/** Runs a write on the object as it is now, again if a controller got in between. Never on a namesake. */
export async function onLive<T>(
  client: Client,
  object: KubeObject,
  write: (live: KubeObject) => Promise<T>,
): Promise<T | undefined> {
  for (;;) {
    const live = await client.get(refOf(object));
    if (live?.metadata.uid !== object.metadata.uid) return undefined;
    try {
      return await write(live);
    } catch (error) {
      if (!isStale(error)) throw error;
    }
  }
}

export const annotate = (client: Client, object: KubeObject, annotations: JsonObject) =>
  onLive(client, object, (live) => client.mergePatch(live, { metadata: { annotations } }));

async function childrenOf(client: Client, composite: KubeObject): Promise<KubeObject[]> {
  const found = await Promise.all(inventoryOf(composite).map((ref) => client.get(ref)));
  return found.filter((child): child is KubeObject => !!child && isOwnedBy(child, composite));
}

/** A claim's composite, or a composite's resources. */
export async function beneath(client: Client, object: KubeObject): Promise<KubeObject[]> {
  const ref = compositeRefOf(object);
  if (!ref || !isClaim(object)) return childrenOf(client, object);
  const composite = await client.get(ref);
  const claimRef = composite && claimRefOf(composite);
  return composite && claimRef && refKey(claimRef) === keyOf(object) ? [composite] : [];
}
