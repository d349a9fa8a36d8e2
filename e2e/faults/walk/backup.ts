import { ANNOTATION, LABEL } from '@leafward/model';

/** A UID that this cluster never had. */
const foreign = (uid) => `00000000${uid.slice(8)}`;

/** An object as a backup tool keeps it: no UID and no status. Some tools keep the owner references. */
export function backedUp({ status: _, metadata, ...object }, keepsOwners) {
  const { name, namespace, labels, annotations, finalizers } = metadata;
  const owners = keepsOwners &&
    labels?.[LABEL.owned] && {
      labels: { ...labels, [LABEL.owned]: foreign(labels[LABEL.owned]) },
      ownerReferences: metadata.ownerReferences?.map((owner) => ({ ...owner, uid: foreign(owner.uid) })),
    };
  return { ...object, metadata: { name, namespace, labels, annotations, finalizers, ...owners } };
}

/** The same objects for another run, as if in another cluster with a cloud of its own. */
export const movedTo = (objects, from, to) =>
  JSON.parse(
    JSON.stringify(objects, (field, value) =>
      field === ANNOTATION.externalName ? `${value}-${to}` : value,
    ).replaceAll(from, to),
  );
