import { TOMBSTONE, withInventory } from '@leafward/managed';
import {
  claimRefOf,
  inventoryOf,
  type KubeObject,
  LABEL,
  labelOf,
  type Manifest,
  type ObjectRef,
  refKey,
  refOf,
} from '@leafward/model';
import { asComposite, copyFrom, isManagedResource } from './tombstones.ts';

// The Tombstone of a managed resource records the composites that were deleted with it, and the top one records its
// claim. That record goes as soon as the resource is back, so `restore` first gives each composite a Tombstone of its own.

const specOf = (tombstone: KubeObject) => TOMBSTONE.parse(tombstone).spec;
const recorded = (tombstone: KubeObject): Manifest => copyFrom(tombstone, { alone: true });

/**
 * The composites that the latest of these Tombstones went with, the top one last. Each lists what can be brought
 * back beneath it, so that its copy adopts those, and composes the rest anew.
 */
export function deletedComposites(tombstones: readonly KubeObject[]): KubeObject[] {
  const records = tombstones.map(specOf);
  const top = records.at(-1)?.owners?.at(-1);
  if (!top) return [];
  const found = new Map<string, Readonly<{ composite: KubeObject; children: Map<string, ObjectRef> }>>();
  for (const { resource, owners = [] } of records.filter((it) => it.owners?.at(-1)?.uid === top.uid)) {
    let child: ObjectRef = resource;
    for (const composite of owners.map(asComposite)) {
      const { uid, namespace } = composite.metadata;
      // A namespaced composite lists its resources without their namespace.
      const { apiVersion, kind, name } = child;
      const listed = {
        apiVersion,
        kind,
        name,
        ...(child.namespace && !namespace && { namespace: child.namespace }),
      };
      const children = found.get(uid)?.children ?? new Map<string, ObjectRef>();
      found.set(uid, { composite, children: children.set(refKey(listed), listed) });
      child = refOf(composite);
    }
  }
  const isTop = ({ metadata }: KubeObject) => Number(metadata.uid === top.uid);
  return [...found.values()]
    .map(({ composite, children }) => withInventory(composite, [...children.values()]))
    .sort((a, b) => isTop(a) - isTop(b));
}

/** The Tombstone that an interrupted run wrote for the composite of this claim. */
export const compositeTombstoneOf = (claim: ObjectRef, all: readonly KubeObject[]): KubeObject | undefined =>
  all.findLast((tombstone) => {
    const { name, namespace } = specOf(tombstone).resource;
    // No claim has a namespaced composite, whatever its author has written in its spec.
    const isTop = !namespace && labelOf(tombstone, LABEL.composite) === name;
    const ref = isTop && claimRefOf(recorded(tombstone));
    return ref && refKey(ref) === refKey(claim);
  });

/** The Tombstones of a composite and of what it lists, each before that of its owner. */
export function withDescendants(root: KubeObject, all: readonly KubeObject[]): KubeObject[] {
  const byRef = new Map(all.map((tombstone) => [refKey(specOf(tombstone).resource), tombstone]));
  const seen = new Set<KubeObject>();
  const treeOf = (tombstone: KubeObject) => labelOf(tombstone, LABEL.composite);
  function visit(tombstone: KubeObject): KubeObject[] {
    if (seen.has(tombstone)) return [];
    seen.add(tombstone);
    const listed = isManagedResource(tombstone) ? [] : inventoryOf(recorded(tombstone));
    // An inventory can be edited, so being listed is not enough.
    const children = listed
      .flatMap((ref) => byRef.get(refKey(ref)) ?? [])
      .filter((it) => treeOf(it) === treeOf(root));
    return [...children.flatMap(visit), tombstone];
  }
  return visit(root);
}
