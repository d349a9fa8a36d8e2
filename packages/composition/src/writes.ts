import type { DesiredResource } from '@leafward/functions';
import {
  ANNOTATION,
  COMPOSED_MANAGER,
  describe,
  describeRef,
  groupKindOf,
  isDeleting,
  type Kind,
  type KubeObject,
  keyOf,
  type Manifest,
  type ObjectRef,
  ownedLabel,
  sameKind,
  sequenceRecordOf,
  sha256,
} from '@leafward/model';
import { standingOf } from './children.ts';
import { awaitedFromBackup } from './inventory.ts';
import type { Rendered, ServedKind } from './observed.ts';
import type { Write } from './plan.ts';
import { writable } from './writable.ts';

/** Crossplane's name for it. Under another, the fields that Crossplane applied would never be dropped. */
export const composedManager = (composite: KubeObject): string =>
  COMPOSED_MANAGER + sha256(composite.metadata.name + groupKindOf(composite));

export const outOfScope = ({ kind }: Kind): string =>
  `a namespaced composite cannot compose the cluster-scoped kind ${kind}`;

/** Why this composite cannot have that object at all. */
export function scopeProblem(
  composite: Manifest,
  object: Manifest,
  { namespaced }: Pick<ServedKind, 'namespaced'>,
): string | undefined {
  if (composite.metadata.namespace && !namespaced) return outOfScope(object);
  return namespaced && !object.metadata.namespace
    ? `metadata.namespace: is required, since ${object.kind} is a namespaced kind`
    : undefined;
}

/** A render may give a namespace to an object whose kind has none. */
export function inScope(object: Manifest, { namespaced }: ServedKind): Manifest {
  const { namespace, ...metadata } = object.metadata;
  return namespaced ? object : { ...object, metadata };
}

function withRecords(composite: KubeObject, object: Manifest, { places }: DesiredResource): Manifest {
  const annotations = {
    ...object.metadata.annotations,
    [ANNOTATION.composedAs]: keyOf(object),
    ...(places.length > 0 && { [ANNOTATION.sequence]: sequenceRecordOf(places) }),
  };
  const labels = { ...object.metadata.labels, ...ownedLabel(composite) };
  return { ...object, metadata: { ...object.metadata, annotations, labels } };
}

/** An edit may be what lets a deleting resource go, but it can take no new finalizer. */
function withPossibleFinalizers(manifest: Manifest, live: KubeObject | undefined): Manifest {
  if (!live || !isDeleting(live)) return manifest;
  const finalizers = manifest.metadata.finalizers?.filter((it) => live.metadata.finalizers?.includes(it));
  return { ...manifest, metadata: { ...manifest.metadata, finalizers } };
}

/** A resource made now would be a second one, once the backup's own arrives. */
function backupProblem(manifest: Manifest, awaited: readonly ObjectRef[]): string | undefined {
  const missing = awaited.find((ref) => sameKind(ref, manifest));
  return (
    missing &&
    `the composite comes from a backup, and ${describeRef(missing)} has not been restored yet. To make a new one instead, remove the annotation ${ANNOTATION.uid} from the composite`
  );
}

/** Checks each rendered resource against the cluster. One that cannot be written never stops the others. */
export function decideWrites({
  composite,
  children,
  composed,
  destinations,
  terminatingNamespaces,
}: Rendered): Write[] {
  const listed = new Map([...children.owned, ...children.foreign].map((child) => [keyOf(child), child]));
  const awaited = awaitedFromBackup(composite, children);

  return [...composed.resources].map(([name, resource]): Write => {
    const { object, observed, ready } = resource;
    const paired = observed && listed.get(keyOf(observed));
    const refused = (obstacle: string): Write => ({ name, manifest: object, live: paired, ready, obstacle });
    const destination = destinations.get(name) ?? { error: 'its kind was not looked up' };
    if ('error' in destination) return refused(destination.error);
    const misplaced = scopeProblem(composite, object, destination.kind);
    if (misplaced) return refused(misplaced);

    const manifest = withRecords(composite, inScope(object, destination.kind), resource);
    const occupant = destination.occupant ?? listed.get(keyOf(manifest));
    const standing = occupant && standingOf(occupant, composite);
    const live = paired ?? (standing === 'owned' || standing === 'released' ? occupant : undefined);
    const { namespace = '' } = manifest.metadata;
    // Listing a loose object would be adopting it, and a claim's author can steer both its name and the label.
    if (!live && standing)
      return refused(`metadata.name: ${describe(manifest)} exists already and is not this composite's`);
    if (!live && terminatingNamespaces.has(namespace))
      return refused(`namespace ${namespace} is being deleted`);
    return {
      name,
      manifest: withPossibleFinalizers(writable(manifest, destination.kind.hasStatus), live),
      live,
      ready,
      obstacle: live ? undefined : backupProblem(manifest, awaited),
    };
  });
}
