import {
  ANNOTATION,
  annotationOf,
  controllerOf,
  FINALIZER,
  hasCurrentOwner,
  hasFinalizer,
  isComposedOriginal,
  isOwnedBy,
  type KubeObject,
  LABEL,
  labelOf,
  type Manifest,
  type ObjectRef,
  releaserId,
  sameKind,
} from '@leafward/model';
import { formerUidOf } from '@leafward/model/api';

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
export const rootNameOf = (composite: Manifest): string =>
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
  const releaser = annotationOf(object, ANNOTATION.releasedBy);
  const isLetGo = !!releaser && [releaserId(composite), formerUidOf(composite)].includes(releaser);
  return isLetGo ? 'released' : 'loose';
}

export type InventoryEntry = Readonly<{ ref: ObjectRef; object: KubeObject | undefined }>;

/** Sorts what the inventory lists, and the `dependents` that name the composite as their owner. */
export function classifyChildren(
  composite: KubeObject,
  inventory: readonly InventoryEntry[],
  dependents: readonly KubeObject[],
): Children {
  // Whoever may write a namespaced composite writes its inventory and labels, so it reaches no further.
  const { namespace } = composite.metadata;
  const listed = inventory.flatMap(({ object }) =>
    object && (!namespace || object.metadata.namespace === namespace) ? [object] : [],
  );
  const seen = new Set(listed.map(({ metadata }) => metadata.uid));
  const unlisted = dependents
    .filter((object) => annotationOf(object, ANNOTATION.resourceName))
    .filter(({ metadata }) => !seen.has(metadata.uid) && seen.add(metadata.uid));
  const standing = (wanted: string) => listed.filter((object) => standingOf(object, composite) === wanted);
  return {
    // An original is unlisted if someone has replaced the inventory.
    owned: [...standing('owned'), ...unlisted.filter(isComposedOriginal)],
    loose: standing('loose'),
    foreign: standing('foreign'),
    strays: unlisted.filter((object) => !isComposedOriginal(object)),
    missing: inventory.flatMap(({ ref, object }) => (object ? [] : [ref])),
  };
}

/** A backup tool drops owner references, and the garbage collector cannot follow one to a retired API version. */
export const childrenToAdopt = (composite: KubeObject, { loose, owned }: Children): KubeObject[] => [
  ...loose,
  ...owned.filter((child) => !hasCurrentOwner(child, composite)),
];
