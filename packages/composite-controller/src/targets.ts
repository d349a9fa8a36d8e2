import type { Cache } from '@leafward/core';
import type { DesiredResource } from '@leafward/functions';
import {
  ANNOTATION,
  describe,
  isDeleting,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  type Manifest,
  messageOf,
  NAMESPACE,
  ownedLabel,
  refOf,
  sequenceRecordOf,
  UserError,
} from '@leafward/model';
import { standingOf } from './children.ts';
import type { Context } from './context.ts';

/** A desired resource, checked against the cluster. */
export type Target = Readonly<{
  name: string;
  manifest: Manifest;
  live: KubeObject | undefined;
  ready: boolean;
}> &
  (Readonly<{ cache: Cache; obstacle?: undefined }> | Readonly<{ cache?: undefined; obstacle: string }>);

export function isNamespaceGoing({ lookup, namespaces }: Context, { metadata }: Manifest): boolean {
  const namespace =
    metadata.namespace && lookup.cached(namespaces, { ...NAMESPACE, name: metadata.namespace });
  return namespace ? isDeleting(namespace) : false;
}

/**
 * Whether it is in a namespace that is being deleted, where the "owned" hold keeps it from the controller. If
 * the tree's own claim or root lives there too, its delete will come, and its finalizers have their say first.
 */
export function isEvicted(context: Context, root: KubeObject, object: Manifest): boolean {
  if (!isNamespaceGoing(context, object)) return false;
  context.lookup.note(keyOf(root));
  const home =
    root.metadata.namespace ??
    (labelOf(root, LABEL.released) ? undefined : labelOf(root, LABEL.claimNamespace));
  return object.metadata.namespace !== home;
}

async function place(
  context: Context,
  composite: KubeObject,
  { object, places }: DesiredResource,
): Promise<Manifest> {
  const { namespaced } = await context.runtime.client.discovery.resolve(object);
  if (composite.metadata.namespace && !namespaced) {
    throw new UserError(`a namespaced composite cannot compose the cluster-scoped kind ${object.kind}`);
  }
  if (namespaced && !object.metadata.namespace) {
    throw new UserError(`metadata.namespace: is required, since ${object.kind} is a namespaced kind`);
  }
  const { namespace, labels, annotations, ...metadata } = object.metadata;
  const placed = { ...metadata, ...(namespaced && { namespace }) };
  return {
    ...object,
    metadata: {
      ...placed,
      annotations: {
        ...annotations,
        [ANNOTATION.composedAs]: keyOf({ ...object, metadata: placed }),
        ...(places.length > 0 && { [ANNOTATION.sequence]: sequenceRecordOf(places) }),
      },
      labels: { ...labels, ...ownedLabel(composite) },
    },
  };
}

/** One resource that cannot be written never stops the others, so its fault comes back as a value. */
export async function targetOf(
  context: Context,
  composite: KubeObject,
  listed: ReadonlyMap<string, KubeObject>,
  [name, resource]: readonly [string, DesiredResource],
): Promise<Target> {
  const { object, observed, ready } = resource;
  let live = observed && listed.get(keyOf(observed));
  try {
    const manifest = await place(context, composite, resource);
    // The watch begins before the create, so that no change to the new object is missed.
    const cache = await context.lookup.composedCacheOf(manifest);
    const occupant = context.lookup.cached(cache, refOf(manifest)) ?? listed.get(keyOf(manifest));
    const standing = occupant && standingOf(occupant, composite);
    if (!live && (standing === 'owned' || standing === 'released')) live = occupant;
    // Listing a loose object would be adopting it, and a claim's author can steer both its name and the label.
    if (!live && standing) {
      throw new UserError(`metadata.name: ${describe(manifest)} exists already and is not this composite's`);
    }
    if (!live && isNamespaceGoing(context, manifest)) {
      throw new UserError(`namespace ${manifest.metadata.namespace} is being deleted`);
    }
    return { name, manifest, live, ready, cache };
  } catch (error) {
    return { name, manifest: object, live, ready, obstacle: messageOf(error) };
  }
}
