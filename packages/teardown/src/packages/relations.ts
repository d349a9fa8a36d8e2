// How the packages in a snapshot are related to each other, and to what they have installed.
import {
  CRD,
  controllerOf,
  dig,
  digArray,
  digString,
  groupOf,
  isOwnedBy,
  type KubeObject,
  keyOf,
  labelOf,
  type Manifest,
  type ObjectRef,
  ownersOf,
  parseRef,
  sameKind,
} from '@leafward/model';
import {
  isPackage,
  LOCK,
  LOCK_NAME,
  MRD,
  PACKAGE_LABEL,
  PROVIDER_REVISION,
  packageTypeOf,
} from '@leafward/model/api';
import { indexBy, perObject } from '../collections.ts';
import type { Snapshot } from '../snapshot.ts';

export const LOCK_REF: ObjectRef = { apiVersion: LOCK.apiVersion, kind: LOCK.kind, name: LOCK_NAME };

export const isRevision = (object: Manifest): boolean => !!packageTypeOf(object) && !isPackage(object);

export const isActiveRevision = (revision: Manifest): boolean =>
  dig(revision, 'spec', 'desiredState') === 'Active';

export const installedRefsOf = (revision: Manifest): ObjectRef[] =>
  isRevision(revision)
    ? digArray(revision, 'status', 'objectRefs').flatMap((ref) => parseRef(ref) ?? [])
    : [];

/** A package, a revision, or what one has installed. None holds data itself. */
export const isPartOfPackage = (object: Manifest): boolean =>
  [object, ...ownersOf(object)].some((it) => packageTypeOf(it));

export function packageOf(snapshot: Snapshot, revision: Manifest): KubeObject | undefined {
  const { apiVersion, kind } = packageTypeOf(revision)?.package ?? revision;
  return snapshot.get({ apiVersion, kind, name: labelOf(revision, PACKAGE_LABEL.package) ?? '' });
}

const revisionsIn = perObject((snapshot: Snapshot) =>
  indexBy(snapshot.objects.filter(isRevision), (revision) =>
    [packageOf(snapshot, revision) ?? []].flat().map(keyOf),
  ),
);

export const revisionsOf = (snapshot: Snapshot, pkg: Manifest): readonly KubeObject[] =>
  revisionsIn(snapshot).get(keyOf(pkg)) ?? [];

/** What came out of the package, and no other has taken. */
export function installedBy(snapshot: Snapshot, pkg: KubeObject): KubeObject[] {
  const owners = [pkg, ...revisionsOf(snapshot, pkg)];
  const isOurs = (object: KubeObject) => {
    const controller = controllerOf(object);
    return owners.some((owner) =>
      controller ? controller.uid === owner.metadata.uid : isOwnedBy(object, owner),
    );
  };
  return [...new Set(owners.flatMap(installedRefsOf).flatMap((ref) => snapshot.get(ref) ?? []))].filter(
    isOurs,
  );
}

export const instancesOfPackage = (snapshot: Snapshot, pkg: KubeObject): KubeObject[] => [
  ...new Set(installedBy(snapshot, pkg).flatMap((object) => snapshot.contentsOf(object))),
];

/** By the Lock, each package that another needs. */
const linksIn = perObject((snapshot: Snapshot) => {
  const entries = digArray(snapshot.get(LOCK_REF), 'packages');
  const revisions = indexBy(snapshot.objects.filter(isRevision), ({ metadata }) => metadata.name);
  const packagesAt = (entry: unknown) =>
    (revisions.get(digString(entry, 'name') ?? '') ?? []).flatMap(
      (revision) => packageOf(snapshot, revision) ?? [],
    );
  const bySource = indexBy(entries, (entry) => digString(entry, 'source'));
  return entries.flatMap((entry) => {
    const needed = digArray(entry, 'dependencies').flatMap(
      (it) => bySource.get(digString(it, 'package') ?? '') ?? [],
    );
    return packagesAt(entry).flatMap((from) => needed.flatMap(packagesAt).map((to) => ({ from, to })));
  });
});

export const dependenciesOf = (snapshot: Snapshot, pkg: Manifest): KubeObject[] =>
  linksIn(snapshot).flatMap(({ from, to }) => (keyOf(from) === keyOf(pkg) ? [to] : []));

export const dependentsOf = (snapshot: Snapshot, pkg: Manifest): KubeObject[] =>
  linksIn(snapshot).flatMap(({ from, to }) => (keyOf(to) === keyOf(pkg) ? [from] : []));

const providersIn = perObject((snapshot: Snapshot) => {
  const definitions = snapshot.objects
    .filter((object) => sameKind(object, PROVIDER_REVISION))
    .flatMap((revision) =>
      installedRefsOf(revision)
        .filter((ref) => sameKind(ref, CRD) || sameKind(ref, MRD))
        .map(({ name }) => ({ name, revision })),
    );
  return indexBy(definitions, ({ name }) => name.slice(name.indexOf('.') + 1));
});

/** The revisions that define the object's kind. They name only its plural, which begins as the kind does. */
export function providerRevisionsOf(snapshot: Snapshot, object: Manifest): KubeObject[] {
  const stem = object.kind.toLowerCase().slice(0, -1);
  const definitions = providersIn(snapshot).get(groupOf(object)) ?? [];
  return [...new Set(definitions.flatMap(({ name, revision }) => (name.startsWith(stem) ? [revision] : [])))];
}
