import { type Children, classifyChildren } from '@leafward/composition';
import {
  groupKindOf,
  inventoryOf,
  type KubeObject,
  type ObjectRef,
  readAncestors,
  refKey,
} from '@leafward/model';
import pMap from 'p-map';
import { type Context, REQUESTS_PER_COMPOSITE } from './context.ts';
import type { Lookup } from './lookup.ts';

export async function observeChildren(lookup: Lookup, composite: KubeObject): Promise<Children> {
  const refs = new Map(inventoryOf(composite).map((ref) => [refKey(ref), ref])).values();
  const read = async (ref: ObjectRef) => ({ ref, object: await lookup.composed(ref) });
  const inventory = await pMap(refs, read, { concurrency: REQUESTS_PER_COMPOSITE });
  return classifyChildren(composite, inventory, lookup.ownedBy(composite));
}

/** A claim or a composite of an API that this process serves. */
export async function servedObject({ apis, lookup }: Context, ref: ObjectRef | undefined) {
  const definition = ref && apis.find(groupKindOf(ref))?.definition;
  if (!ref || !definition) return undefined;
  const isClaim = definition.claim?.kind === ref.kind;
  const cache = await lookup.cacheOf(isClaim && definition.claim ? definition.claim : definition.composite);
  return cache.get(ref.name, isClaim || definition.spec.scope === 'Namespaced' ? ref.namespace : undefined);
}

/** The claims and composites above an object, nearest first, as far as this process serves them. */
export const chainAbove = (context: Context, object: KubeObject): Promise<KubeObject[]> =>
  readAncestors(object, (ref) => servedObject(context, ref));
