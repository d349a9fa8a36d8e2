import type { Client } from '@leafward/core';
import { managedKindOf, TOMBSTONE, targetsOf, tombstoneNameOf, writeTombstone } from '@leafward/managed';
import {
  ANNOTATION,
  claimRefOf,
  compareVersions,
  filterEntries,
  isDeleteStep,
  type KubeObject,
  keyOf,
  keysRemovedAt,
  LABEL,
  labelOf,
  type Manifest,
  type ObjectRef,
  refKey,
  refOf,
  refsBeneath,
  timestamp,
} from '@leafward/model';
import { formerCompositeOf, isReleasedComposite } from '@leafward/model/api';

export async function recordRelease(
  client: Client,
  object: KubeObject,
  owners?: readonly KubeObject[],
): Promise<KubeObject> {
  const { apiVersion, kind } = TOMBSTONE;
  const live = await client.get({ apiVersion, kind, name: tombstoneNameOf(object) });
  return writeTombstone(client, object, { outcome: 'Released', owners }, live);
}

const resourceOf = (tombstone: KubeObject) => TOMBSTONE.parse(tombstone).spec.resource;

/** `restore` also writes Tombstones of claims and composites. */
export function isManagedResource(tombstone: KubeObject): boolean {
  const { resource, external } = TOMBSTONE.parse(tombstone).spec;
  return external !== undefined || managedKindOf(resource) !== undefined;
}

export const isReleased = (tombstone: KubeObject): boolean =>
  TOMBSTONE.parse(tombstone).spec.outcome === 'Released';

/** What belonged to the object's last life. */
const SPENT = [...keysRemovedAt('restore').annotations, ANNOTATION.paused];

/** The object that a Tombstone records. `alone` says that no composite will own it. */
export function copyFrom(tombstone: KubeObject, { alone }: Readonly<{ alone: boolean }>): Manifest {
  const { apiVersion, kind, spec, annotations, ...metadata } = resourceOf(tombstone);
  const kept = filterEntries(annotations, (key) => !SPENT.includes(key));
  const note = alone && isManagedResource(tombstone) && { [ANNOTATION.restored]: timestamp() };
  return { apiVersion, kind, metadata: { ...metadata, annotations: { ...kept, ...note } }, spec };
}

/** The latest Tombstone of each object, oldest first. */
export async function latestTombstones(client: Client): Promise<KubeObject[]> {
  const { objects } = await client.list(TOMBSTONE);
  const byAge = objects.toSorted((a, b) =>
    compareVersions(a.metadata.resourceVersion, b.metadata.resourceVersion),
  );
  return [...new Map(byAge.map((tombstone) => [refKey(resourceOf(tombstone)), tombstone])).values()];
}

export const isTombstoneOf = (ref: ObjectRef) => (tombstone: KubeObject) =>
  refKey(resourceOf(tombstone)) === refKey(ref);

/** Of a claim or composite. A namesake that someone has applied by hand has other things beneath it. */
export function isCopyMadeFrom(live: KubeObject, tombstone: KubeObject): boolean {
  if (!isTombstoneOf(refOf(live))(tombstone)) return false;
  const beneath = new Set(refsBeneath(live).map(refKey));
  return refsBeneath(copyFrom(tombstone, { alone: true })).some((ref) => beneath.has(refKey(ref)));
}

type Owner = NonNullable<ReturnType<typeof TOMBSTONE.parse>['spec']['owners']>[number];

/** An owner that a Tombstone records. A ReleasedComposite stands for the composite whose resources it kept. */
export function asComposite({ apiVersion, kind, spec, ...metadata }: Owner): KubeObject {
  const owner = { apiVersion, kind, metadata: { ...metadata, resourceVersion: '' }, spec };
  if (!isReleasedComposite(owner)) return owner;
  const former = formerCompositeOf(owner);
  return { ...former, metadata: { ...former.metadata, uid: owner.metadata.uid, resourceVersion: '' } };
}

/** Those of the managed resources that were beneath a claim or a composite. */
export function tombstonesBeneath(
  ref: ObjectRef,
  all: readonly KubeObject[],
  isClaim: boolean,
): KubeObject[] {
  function isBeneath(tombstone: KubeObject): boolean {
    const { resource, owners = [] } = TOMBSTONE.parse(tombstone).spec;
    const top = owners.map(asComposite).at(-1);
    if (isClaim) {
      const [namespace, name] = [LABEL.claimNamespace, LABEL.claimName].map((key) => labelOf(tombstone, key));
      if (namespace !== ref.namespace || name !== ref.name || top?.metadata.namespace) return false;
      // A tenant chooses the labels of what is in a namespace, so those alone never speak for another's claim.
      if (!resource.namespace) return true;
      const claim = top && claimRefOf(top);
      return top ? !!claim && refKey(claim) === refKey(ref) : resource.namespace === ref.namespace;
    }
    if (top) return keyOf(top) === refKey(ref);
    return resource.namespace === ref.namespace && labelOf(tombstone, LABEL.composite) === ref.name;
  }
  const found = all.filter(
    (tombstone) =>
      isBeneath(tombstone) &&
      isManagedResource(tombstone) &&
      !isDeleteStep(copyFrom(tombstone, { alone: true })),
  );
  // A name may have had several composites, one after the other. The last is the one whose delete is undone.
  const last = found.at(-1);
  return found.filter(
    (tombstone) => last && labelOf(tombstone, LABEL.composite) === labelOf(last, LABEL.composite),
  );
}

/** These, and those of the deleted resources that they refer to and cannot work without. */
export async function withNeeded(client: Client, wanted: readonly KubeObject[], all: readonly KubeObject[]) {
  const found = new Set(wanted);
  for (const tombstone of found) {
    const copy = copyFrom(tombstone, { alone: true });
    const kind = managedKindOf(copy);
    for (const ref of kind ? targetsOf(kind, copy) : []) {
      const needed = all.find(isTombstoneOf(ref));
      if (needed && !(await client.get(ref))) found.add(needed);
    }
  }
  return [...found];
}
