import {
  ANNOTATION,
  annotationOf,
  controllerOf,
  FINALIZER,
  hasFinalizer,
  inventoryOf,
  isComposedOriginal,
  isOwnedBy,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  type ObjectRef,
  refKey,
  releaserId,
  sameKind,
} from '@leafward/model';
import pMap from 'p-map';
import type { Lookup } from './lookup.ts';

/** Requests under way for one composite, so that a huge one leaves room for the others. */
export const REQUESTS_PER_COMPOSITE = 8;

export type Children = Readonly<{
  owned: readonly KubeObject[];
  /** Listed, and naming the composite back, but with no reference to its UID: restored, or orphaned. */
  loose: readonly KubeObject[];
  /** Listed, but someone else's. */
  foreign: readonly KubeObject[];
  /** Not listed, and naming the composite as its owner with no sign that Leafward made it, such as a copy. */
  strays: readonly KubeObject[];
  /** Listed, and confirmed not to exist. */
  missing: readonly ObjectRef[];
}>;

/** The name at the top of the composite's tree, which labels everything in it. */
export const rootNameOf = (composite: KubeObject): string =>
  labelOf(composite, LABEL.composite) || composite.metadata.name;

/** It carries the tree's label too, but nothing composed it. */
const isTopOfTree = (object: KubeObject): boolean =>
  hasFinalizer(object, FINALIZER.composite) && !annotationOf(object, ANNOTATION.resourceName);

/** An inventory can be edited, so being listed is never enough. */
export function standingOf(
  object: KubeObject,
  composite: KubeObject,
): 'owned' | 'loose' | 'released' | 'foreign' {
  if (isOwnedBy(object, composite)) return 'owned';
  const controller = controllerOf(object);
  const isFree =
    !controller || (sameKind(controller, composite) && controller.name === composite.metadata.name);
  if (!isFree || isTopOfTree(object) || labelOf(object, LABEL.composite) !== rootNameOf(composite))
    return 'foreign';
  return annotationOf(object, ANNOTATION.releasedBy) === releaserId(composite) ? 'released' : 'loose';
}

/** What looks composed by this composite, and is not among the known. */
function unknownDependents(
  lookup: Lookup,
  composite: KubeObject,
  known: readonly KubeObject[],
): KubeObject[] {
  const uids = new Set(known.map(({ metadata }) => metadata.uid));
  return lookup
    .ownedBy(composite)
    .filter((object) => annotationOf(object, ANNOTATION.resourceName))
    .filter(({ metadata }) => !uids.has(metadata.uid) && uids.add(metadata.uid));
}

/** What Leafward composed for this composite and its inventory does not list, because someone replaced that. */
export const unlistedChildren = (lookup: Lookup, composite: KubeObject, known: readonly KubeObject[]) =>
  unknownDependents(lookup, composite, known).filter(isComposedOriginal);

export async function observeChildren(lookup: Lookup, composite: KubeObject): Promise<Children> {
  const refs = [...new Map(inventoryOf(composite).map((ref) => [refKey(ref), ref])).values()];
  const found = await pMap(refs, (ref) => lookup.composed(ref), { concurrency: REQUESTS_PER_COMPOSITE });
  // Whoever may write a namespaced composite writes its inventory and labels, so it reaches no further.
  const { namespace } = composite.metadata;
  const listed = found.flatMap((object) =>
    object && (!namespace || object.metadata.namespace === namespace) ? [object] : [],
  );
  const unknown = unknownDependents(lookup, composite, listed);
  for (const object of unknown) lookup.note(keyOf(object));
  const unlisted = unknown.filter(isComposedOriginal);
  return {
    owned: [...listed.filter((object) => standingOf(object, composite) === 'owned'), ...unlisted],
    loose: listed.filter((object) => standingOf(object, composite) === 'loose'),
    foreign: listed.filter((object) => standingOf(object, composite) === 'foreign'),
    strays: unknown.filter((object) => !isComposedOriginal(object)),
    missing: refs.filter((_, index) => !found[index]),
  };
}
