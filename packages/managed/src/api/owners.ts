import {
  ANNOTATION,
  annotationOf,
  controllerOf,
  inventoryOf,
  isComposite,
  type KubeObject,
  keyOf,
  type ObjectRef,
  type OwnerReference,
  refKey,
} from '@leafward/model';

const MAX_NESTING = 32;

/** A tenant can write any owner on what is in a namespace, so one outside it has to list the object too. */
const standsBy = (owner: KubeObject, child: KubeObject) =>
  owner.metadata.namespace === child.metadata.namespace ||
  inventoryOf(owner).some((ref) => refKey(ref) === keyOf(child));

/** The composites above a resource, nearest first, up to one that has a claim or no owner. */
export async function readOwners(
  resource: KubeObject,
  read: (ref: OwnerReference & ObjectRef) => Promise<KubeObject | undefined>,
): Promise<KubeObject[]> {
  const owners: KubeObject[] = [];
  for (let ref = controllerOf(resource); ref && owners.length < MAX_NESTING; ) {
    const owner = await read({ ...ref, namespace: resource.metadata.namespace });
    if (owner?.metadata.uid !== ref.uid || !isComposite(owner)) break;
    if (!standsBy(owner, owners.at(-1) ?? resource)) break;
    owners.push(owner);
    // A `claimRef` would not tell, since a Composition may patch that into a nested composite.
    ref = annotationOf(owner, ANNOTATION.claimNamespaceUid) ? undefined : controllerOf(owner);
  }
  return owners;
}
