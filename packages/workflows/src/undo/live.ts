import { type Client, isStale } from '@leafward/core';
import { type JsonObject, type KubeObject, refOf } from '@leafward/model';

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
