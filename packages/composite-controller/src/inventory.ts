import {
  ANNOTATION,
  annotationOf,
  describeRef,
  type KubeObject,
  keyOf,
  type ObjectRef,
  refKey,
  refOf,
  sameKind,
} from '@leafward/model';
import type { Children } from './children.ts';
import type { Target } from './targets.ts';

/** True until everything that its inventory lists has come back too. */
export function isRestored(composite: KubeObject): boolean {
  const uid = annotationOf(composite, ANNOTATION.uid);
  return uid !== undefined && uid !== composite.metadata.uid;
}

/** A resource made now would be a second one, once the backup's own arrives. */
export function holdBack(target: Target, awaited: readonly ObjectRef[]): Target {
  const missing = target.live ? undefined : awaited.find((ref) => sameKind(ref, target.manifest));
  if (!missing) return target;
  const obstacle = `the composite comes from a backup, and ${describeRef(missing)} has not been restored yet. To make a new one instead, remove the annotation ${ANNOTATION.uid} from the composite`;
  return { ...target, cache: undefined, obstacle };
}

export type InventoryInput = Readonly<{
  composite: KubeObject;
  children: Children;
  targets: readonly Target[];
  awaited: readonly ObjectRef[];
  /** Crossplane sorts a pipeline's inventory, and keeps that of Resources mode in template order. */
  sorted: boolean;
}>;

/** Everything that exists or is about to. A resource stays listed until it is gone. */
export function nextInventory({
  composite,
  children,
  targets,
  awaited,
  sorted,
}: InventoryInput): ObjectRef[] {
  // A name that turned out to be someone else's stays listed, or every pass would list it and try again.
  const foreign = new Set(children.foreign.map(keyOf));
  const wanted = targets.flatMap(({ manifest, live, obstacle }) =>
    !obstacle || foreign.has(keyOf(manifest)) ? [refOf(manifest)] : live ? [refOf(live)] : [],
  );
  const refs = new Map<string, ObjectRef>();
  for (const ref of [...wanted, ...children.owned.map(refOf), ...awaited]) {
    const { apiVersion, kind, name } = ref;
    if (!refs.has(refKey(ref)))
      refs.set(refKey(ref), composite.metadata.namespace ? { apiVersion, kind, name } : ref);
  }
  const text = ({ apiVersion, kind, name, namespace = '' }: ObjectRef) =>
    apiVersion + kind + name + namespace;
  return sorted ? [...refs.values()].sort((a, b) => (text(a) < text(b) ? -1 : 1)) : [...refs.values()];
}
