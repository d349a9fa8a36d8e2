import { type Client, type Filter, named, type Watches } from '@leafward/core';
import type { Kind, KubeObject, ObjectRef } from '@leafward/model';

/** The objects of one request, or of one watch as they are now. */
export type View = () => readonly KubeObject[];

/** Where a survey reads from. Both reject with the API server's refusal. */
export type Source = Readonly<{
  one(ref: ObjectRef): Promise<View>;
  many(kind: Kind, filter: Filter): Promise<View>;
}>;

export const readOnce = (client: Client): Source => ({
  async one(ref) {
    const object = await client.get(ref);
    return () => (object ? [object] : []);
  },
  async many(kind, { selector }) {
    const { objects } = await client.list(kind, selector);
    return () => objects;
  },
});

export function readLive(watches: Watches): Source {
  const many: Source['many'] = async (kind, filter) => {
    const cache = await watches.synced(kind, filter);
    return () => cache.list();
  };
  return { many, one: (ref) => many(ref, named(ref.name, ref.namespace)) };
}
