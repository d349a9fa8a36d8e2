import {
  ANNOTATION,
  annotationOf,
  controllerOf,
  isComposite,
  type KubeObject,
  type ObjectRef,
  type OwnerReference,
} from '@leafward/model';

const MAX_NESTING = 32;

/** The composites above a resource, nearest first, up to one that has a claim or no owner. */
export async function readOwners(
  resource: KubeObject,
  read: (ref: OwnerReference & ObjectRef) => Promise<KubeObject | undefined>,
): Promise<KubeObject[]> {
  const owners: KubeObject[] = [];
  for (let ref = controllerOf(resource); ref && owners.length < MAX_NESTING; ) {
    const owner = await read({ ...ref, namespace: resource.metadata.namespace });
    if (owner?.metadata.uid !== ref.uid || !isComposite(owner)) break;
    owners.push(owner);
    // A `claimRef` would not tell, since a Composition may patch that into a nested composite.
    ref = annotationOf(owner, ANNOTATION.claimNamespaceUid) ? undefined : controllerOf(owner);
  }
  return owners;
}
