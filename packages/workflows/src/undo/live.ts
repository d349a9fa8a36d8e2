import { type Client, onLive } from '@leafward/core';
import type { JsonObject, KubeObject } from '@leafward/model';

export const annotate = (client: Client, object: KubeObject, annotations: JsonObject) =>
  onLive(client, object, (live) => client.mergePatch(live, { metadata: { annotations } }));
