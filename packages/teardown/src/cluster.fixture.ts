import { controllerRefTo, type KubeObject, refOf, type Tree } from '@leafward/model';
import { Snapshot, type UnreadableKind } from './snapshot.ts';

/** The members of a tree, each naming the others as a controller would have left them. */
export function wired({ object, children }: Tree, engine = 'Leafward', owner?: KubeObject): KubeObject[] {
  const labels = {
    ...object.metadata.labels,
    'crossplane.io/composite': 'root',
    'leafward.dev/owned': owner?.metadata.uid ?? '',
  };
  const metadata = owner
    ? { ...object.metadata, labels, ownerReferences: [controllerRefTo(owner)] }
    : object.metadata;
  const machinery = object.kind === 'XThing' && {
    spec: { ...(object.spec as object), resourceRefs: children.map((child) => refOf(child.object)) },
    status: { ...(object.status as object), observedGeneration: engine === 'Leafward' ? 1 : undefined },
  };
  return [
    { ...object, metadata, ...machinery },
    ...children.flatMap((child) => wired(child, engine, object)),
  ];
}

export const snapshotOf = (
  objects: readonly KubeObject[],
  hidden: readonly string[] = [],
  unreadable: readonly UnreadableKind[] = [],
): Snapshot =>
  new Snapshot({ objects, hidden: new Set(hidden), unlisted: [], unreadable, hasLeafward: true });
