import { ANNOTATION } from '@leafward/core/objects';

/** An object as a backup tool keeps it: no UID, no owner references, no status. */
export function backedUp({ status: _, metadata, ...object }) {
  const { name, namespace, labels, annotations, finalizers } = metadata;
  return { ...object, metadata: { name, namespace, labels, annotations, finalizers } };
}

/** The same objects for another run, as if in another cluster with a cloud of its own. */
export const movedTo = (objects, from, to) =>
  JSON.parse(
    JSON.stringify(objects, (field, value) =>
      field === ANNOTATION.externalName ? `${value}-${to}` : value,
    ).replaceAll(from, to),
  );
