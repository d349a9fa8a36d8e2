import { ANNOTATION } from './keys.ts';
import { annotationOf, type Manifest, type OwnerReference } from './object.ts';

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
