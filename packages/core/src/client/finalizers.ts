import { finalizersOf, hasFinalizer, type KubeObject } from '@leafward/model';
import type { Client } from './client.ts';

/** For a merge patch that stores the finalizer together with other changes. */
export const finalizersWith = (object: KubeObject, finalizer: string): readonly string[] =>
  hasFinalizer(object, finalizer) ? finalizersOf(object) : [...finalizersOf(object), finalizer];

export async function addFinalizer(
  client: Client,
  object: KubeObject,
  finalizer: string,
): Promise<KubeObject> {
  if (hasFinalizer(object, finalizer)) return object;
  return client.mergePatch(object, { metadata: { finalizers: finalizersWith(object, finalizer) } });
}

/**
 * Removes exactly this entry, so that what others add or remove at the same time stays as they left it.
 * `ifUnchanged` is for a decision that an edit of the object could overturn.
 */
export async function removeFinalizer(
  client: Client,
  object: KubeObject,
  finalizer: string,
  { ifUnchanged = false } = {},
): Promise<KubeObject> {
  const index = finalizersOf(object).indexOf(finalizer);
  if (index < 0) return object;
  const path = `/metadata/finalizers/${index}`;
  const unchanged = {
    op: 'test',
    path: '/metadata/resourceVersion',
    value: object.metadata.resourceVersion,
  } as const;
  return client.jsonPatch(object, [
    ...(ifUnchanged ? [unchanged] : []),
    { op: 'test', path, value: finalizer },
    { op: 'remove', path },
  ]);
}
