import { labelled } from '@leafward/core';
import { COMPANION_LABEL } from '@leafward/definition';
import { keyOf, type Manifest, type ObjectRef, refKey, refOf } from '@leafward/model';
import type { Context } from './context.ts';

export const COMPANIONS = labelled(COMPANION_LABEL);

/** Makes `wanted` exist, and deletes the others of `known`. */
export async function syncCompanions(
  { runtime, watches }: Context,
  known: readonly ObjectRef[],
  wanted: readonly Manifest[],
): Promise<void> {
  const liveOf = (ref: ObjectRef) => watches.cache(ref, COMPANIONS).get(ref.name);
  const wantedKeys = new Set(wanted.map(keyOf));
  const unwanted = known.filter((ref) => !wantedKeys.has(refKey(ref))).flatMap((ref) => liveOf(ref) ?? []);
  await Promise.all([
    ...wanted.map((manifest) => runtime.writer.apply(manifest, 'leafward', liveOf(refOf(manifest)))),
    ...unwanted.map((object) => runtime.client.delete(object)),
  ]);
}
