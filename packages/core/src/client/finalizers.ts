import { finalizersOf, hasFinalizer, type KubeObject } from '../objects/index.ts';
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

/** Removes exactly this entry, so that what others add or remove at the same time stays as they left it. */
export async function removeFinalizer(
  client: Client,
  object: KubeObject,
  finalizer: string,
): Promise<KubeObject> {
  const index = finalizersOf(object).indexOf(finalizer);
  if (index < 0) return object;
  const path = `/metadata/finalizers/${index}`;
  return client.jsonPatch(object, [
    { op: 'test', path, value: finalizer },
    { op: 'remove', path },
  ]);
}
