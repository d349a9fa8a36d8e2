import { type Children, classifyChildren } from '@leafward/composition';
import {
  groupKindOf,
  inventoryOf,
  isDeleting,
  type KubeObject,
  keyOf,
  type Manifest,
  NAMESPACE,
  type ObjectRef,
  readAncestors,
  refKey,
} from '@leafward/model';
import { isReleasedComposite } from '@leafward/model/api';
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
export async function servedObject({ apis, lookup, released = [] }: Context, ref: ObjectRef | undefined) {
  if (ref && isReleasedComposite(ref))
    return released
      .flatMap((cache) => [ref.namespace, undefined].flatMap((it) => cache.get(ref.name, it) ?? []))
      .find(({ kind }) => kind === ref.kind);
  const definition = ref && apis.find(groupKindOf(ref))?.definition;
  if (!ref || !definition) return undefined;
  const isClaim = definition.claim?.kind === ref.kind;
  const cache = await lookup.cacheOf(isClaim && definition.claim ? definition.claim : definition.composite);
  return cache.get(ref.name, isClaim || definition.spec.scope === 'Namespaced' ? ref.namespace : undefined);
}

/** The claims and composites above an object, nearest first, as far as this process serves them. */
export const chainAbove = (context: Context, object: KubeObject): Promise<KubeObject[]> =>
  readAncestors(object, (ref) => servedObject(context, ref));

export function terminatingNamespacesOf(
  { lookup, namespaces }: Context,
  root: KubeObject,
  objects: readonly Manifest[],
) {
  const isTerminating = (name: string) => {
    const namespace = lookup.cached(namespaces, { ...NAMESPACE, name });
    return namespace && isDeleting(namespace);
  };
  const terminating = [...new Set(objects.flatMap(({ metadata }) => metadata.namespace ?? []))].filter(
    isTerminating,
  );
  // What becomes of an object there depends on whether the root still has its claim.
  if (terminating.length > 0) lookup.note(keyOf(root));
  return new Set(terminating);
}
