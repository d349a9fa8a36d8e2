import {
  ANNOTATION,
  annotationOf,
  type KubeObject,
  keyOf,
  type ObjectRef,
  refKey,
  refOf,
} from '@leafward/model';
import type { Children } from './children.ts';
import type { Write } from './plan.ts';

/** What a composite that comes from a backup lists, and has not come back yet. */
export function awaitedFromBackup(composite: KubeObject, { missing }: Children): readonly ObjectRef[] {
  const uid = annotationOf(composite, ANNOTATION.uid);
  return uid !== undefined && uid !== composite.metadata.uid ? missing : [];
}

export type InventoryInput = Readonly<{
  composite: KubeObject;
  children: Children;
  writes: readonly Write[];
  /** Crossplane sorts a pipeline's inventory, and keeps that of Resources mode in template order. */
  sorted: boolean;
}>;

/** Everything that exists or is about to. A resource stays listed until it is gone. */
export function nextInventory({ composite, children, writes, sorted }: InventoryInput): ObjectRef[] {
  // A name that turned out to be someone else's stays listed, or every pass would list it and try again.
  const foreign = new Set(children.foreign.map(keyOf));
  const wanted = writes.flatMap(({ manifest, live, obstacle }) =>
    !obstacle || foreign.has(keyOf(manifest)) ? [refOf(manifest)] : live ? [refOf(live)] : [],
  );
  const refs = new Map<string, ObjectRef>();
  for (const ref of [...wanted, ...children.owned.map(refOf), ...awaitedFromBackup(composite, children)]) {
    const { apiVersion, kind, name } = ref;
    if (!refs.has(refKey(ref)))
      refs.set(refKey(ref), composite.metadata.namespace ? { apiVersion, kind, name } : ref);
  }
  const text = ({ apiVersion, kind, name, namespace = '' }: ObjectRef) =>
    apiVersion + kind + name + namespace;
  return sorted ? [...refs.values()].sort((a, b) => (text(a) < text(b) ? -1 : 1)) : [...refs.values()];
}
