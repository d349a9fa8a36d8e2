// What a plan expects of a package's delete.
import { describe, isDeleting, type KubeObject, listSome } from '@leafward/model';
import { isPackage } from '@leafward/model/api';
import { decidePackageWave, takesItsInstances } from '../package-cascade.ts';
import { kindsDefinedBy, type Snapshot } from '../snapshot.ts';
import { callersOf } from './calls.ts';
import { dependentsOf, installedBy, instancesOfPackage, revisionsOf } from './relations.ts';

export type Removal = Readonly<{
  deletes: readonly KubeObject[];
  awaits: readonly KubeObject[];
  /** Those of `awaits` whose turn comes by itself. */
  inLine?: readonly KubeObject[];
  stalled?: boolean;
}>;

/** The packages, Compositions and revisions for whose sake a package stays. */
const usersOfPackage = (snapshot: Snapshot, pkg: KubeObject): KubeObject[] => [
  ...dependentsOf(snapshot, pkg),
  ...(takesItsInstances(pkg) ? [] : callersOf(snapshot, pkg)),
];

/** What a delete of the object would be refused for, if it is a package. */
export function holdersOfPackage(snapshot: Snapshot, object: KubeObject): KubeObject[] {
  if (!isPackage(object) || !snapshot.isLeafwards(object)) return [];
  const instances = takesItsInstances(object) ? [] : instancesOfPackage(snapshot, object);
  // A claim stands for its composite.
  const isNamed = (instance: KubeObject) =>
    snapshot.rootOf(instance) === instance || snapshot.ownerOf(instance);
  return [...usersOfPackage(snapshot, object), ...instances.filter(isNamed)];
}

export function removalOf(snapshot: Snapshot, pkg: KubeObject): Removal {
  const [installed, revisions] = [installedBy(snapshot, pkg), revisionsOf(snapshot, pkg)];
  // Crossplane leaves it all to the garbage collector.
  if (!snapshot.isLeafwards(pkg)) return { deletes: [...revisions, ...installed], awaits: [] };
  const isBlind = installed.flatMap(kindsDefinedBy).some((kind) => snapshot.faultOf(kind));
  const isProtected = snapshot.holdsOn(pkg).some(({ reason }) => reason === 'Protected');
  if (isBlind || isProtected) return { deletes: [], awaits: [], stalled: true };
  const users = usersOfPackage(snapshot, pkg);
  if (users.length > 0) return { deletes: [], awaits: users };
  const instances = instancesOfPackage(snapshot, pkg);
  if (instances.length > 0) {
    const { deletes, waits } = decidePackageWave(pkg, instances);
    const now = new Set(deletes);
    const later = instances
      .filter((it) => !now.has(it))
      .filter((_, i) => waits[i]?.reason === 'DependentsRemain');
    return { deletes, awaits: instances, inLine: [...deletes, ...later] };
  }
  const definitions = installed.filter((object) => kindsDefinedBy(object).length > 0);
  const next = [definitions, installed, revisions].find((stage) => stage.length > 0) ?? [];
  const isFree = (object: KubeObject) => !isDeleting(object) && snapshot.holdsOn(object).length === 0;
  return { deletes: next, awaits: next, inLine: next.filter(isFree) };
}

/** What the delete leaves broken. */
export function warningsForPackage(snapshot: Snapshot, target: KubeObject): string[] {
  if (!isPackage(target)) return [];
  const warn = (objects: readonly KubeObject[], say: (names: string) => string) =>
    objects.length > 0 ? [say(listSome(objects.map(describe)))] : [];
  const isOurs = snapshot.isLeafwards(target);
  const callers = warn(
    isOurs && !takesItsInstances(target) ? [] : callersOf(snapshot, target),
    (names) => `the composites of ${names} will follow no edit, since ${describe(target)} is in the pipeline`,
  );
  if (isOurs) return callers;
  const instances = target.kind === 'Provider' ? instancesOfPackage(snapshot, target) : [];
  const dependents = dependentsOf(snapshot, target).filter((dependent) => !isDeleting(dependent));
  return [
    ...callers,
    ...warn(
      instances,
      (names) =>
        `Crossplane stops the provider while it deletes ${names}: each is either destroyed or left hanging`,
    ),
    ...warn(dependents, (names) => `Crossplane will install it again, as a dependency of ${names}`),
  ];
}
