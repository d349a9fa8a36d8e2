import { ANNOTATION } from './keys.ts';
import { annotationOf, keyOf, type Manifest, type OwnerReference } from './object.ts';

export function controllerRefTo({ apiVersion, kind, metadata }: Manifest): OwnerReference {
  // An object that was read from a file, as in `render`, has no UID.
  const { name, uid = '' } = metadata;
  return { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
}

export const ownersOf = (object: Manifest): readonly OwnerReference[] =>
  object.metadata.ownerReferences ?? [];

export const controllerOf = (object: Manifest): OwnerReference | undefined =>
  ownersOf(object).find((owner) => owner.controller);

export const isOwnedBy = (object: Manifest, owner: Manifest): boolean =>
  ownersOf(object).some(({ uid }) => uid === owner.metadata.uid);

/** Who may take back what this owner lets go: itself, or the next composite of the same claim. */
export const releaserId = (owner: Manifest): string | undefined =>
  annotationOf(owner, ANNOTATION.binding) ?? owner.metadata.uid;

/** False while the reference names an earlier API version, which the garbage collector may no longer be able to read. */
export const hasCurrentOwner = (object: Manifest, owner: Manifest): boolean =>
  ownersOf(object).some(
    ({ uid, apiVersion }) => uid === owner.metadata.uid && apiVersion === owner.apiVersion,
  );

/** The object's owner references, with this one as the controller and all other owners as they are. */
export const ownersWith = (object: Manifest, owner: Manifest): OwnerReference[] => [
  ...ownersOf(object).filter(({ controller, uid }) => !controller && uid !== owner.metadata.uid),
  controllerRefTo(owner),
];

/** Whether Leafward made this very object. A copy has the original's owner and labels too, but another name. */
export const isComposedOriginal = (object: Manifest): boolean =>
  annotationOf(object, ANNOTATION.composedAs) === keyOf(object);

/** Of a composed resource, or of a connection Secret. Each records the name under which Leafward wrote it. */
export const isCopyOfComposed = (object: Manifest): boolean =>
  [ANNOTATION.composedAs, ANNOTATION.publishedAs].some(
    (key) => ![undefined, keyOf(object)].includes(annotationOf(object, key)),
  );
