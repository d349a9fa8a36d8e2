// The order in which a deleted package goes: what needs it, its instances, its kinds, its other objects, its pod.
import {
  CRD,
  externalFinalizers,
  FINALIZER,
  finalizerWait,
  hasFinalizer,
  holdsOn,
  isDeleting,
  isOwnedBy,
  isPaused,
  type KubeObject,
  ownersOf,
  sameKind,
  type Wait,
  waitOn,
} from '@leafward/model';
import { decidePackageWave, isXrd, takesItsInstances } from '@leafward/teardown';
import type { Belongings } from '../state/belongings.ts';
import { isDefinition } from '../state/definitions.ts';
import { stateOf } from '../state/revision.ts';
import type { Installed } from '../state/store.ts';
import type { Users } from '../state/users.ts';

export type Observed = Installed &
  Belongings &
  Users &
  Readonly<{
    /** From live lists. It is empty only if every kind was listed, or is among `unlisted`. */
    instances: readonly KubeObject[];
    unlisted: readonly Readonly<{ crd: KubeObject; cause: string }>[];
  }>;

export type Plan = Readonly<{
  /** The revisions to tell, before anything is deleted, that nothing may be put back. */
  marks?: readonly KubeObject[];
  /** One batch after the other. */
  deletes?: readonly (readonly KubeObject[])[];
  waits: readonly Wait[];
  isDone?: boolean;
}>;

/** While it only waits for its instances, a deleted package is still run, and can be upgraded to mend it. */
export const isRemoving = ({ pkg, revisions }: Installed): boolean =>
  isDeleting(pkg) &&
  (!hasFinalizer(pkg, FINALIZER.package) ||
    hasFinalizer(pkg, FINALIZER.orphan) ||
    revisions.length === 0 ||
    revisions.some((revision) => stateOf(revision).isRemoving));

/** Why the package must not touch anything yet. */
export function reasonToStand(pkg: KubeObject): Wait | undefined {
  if (isPaused(pkg)) return waitOn(pkg, 'Paused', 'it is paused');
  const others = externalFinalizers(pkg, FINALIZER.package);
  if (others.length > 0) return finalizerWait(pkg, others);
  const protection = holdsOn(pkg).find(({ reason }) => reason === 'Protected');
  return protection && waitOn(pkg, 'Protected', `protected: ${protection.cause}`);
}

/** An orphan delete, which cuts the revisions loose, asks for everything to stay. */
export const isOrphaning = ({ pkg, revisions }: Installed): boolean =>
  revisions.length > 0 && !revisions.some((revision) => isOwnedBy(revision, pkg));

function deleting(batches: readonly (readonly KubeObject[])[]): Plan {
  const holdOf = (object: KubeObject) => (isDeleting(object) ? undefined : holdsOn(object)[0]);
  const waitFor = (object: KubeObject) => {
    const hold = holdOf(object);
    return waitOn(object, hold?.reason ?? 'Deleting', hold?.cause ?? 'being deleted');
  };
  const held = new Set(
    batches
      .flat()
      .filter(holdOf)
      .map(({ metadata }) => metadata.name),
  );
  // A definition and its CRD have one name, and neither goes without the other.
  const isDue = (object: KubeObject) => !isDeleting(object) && !held.has(object.metadata.name);
  return { deletes: batches.map((batch) => batch.filter(isDue)), waits: batches.flat().map(waitFor) };
}

function waitsForUsers({ pkg, dependents, callers, possibleCallers }: Observed): Wait[] {
  return [
    ...dependents.map((dependent) => waitOn(dependent, 'InUse', 'it depends on this package')),
    ...(takesItsInstances(pkg)
      ? []
      : [
          ...callers.map((caller) => waitOn(caller, 'InUse', 'it calls this function')),
          ...possibleCallers.map((caller) =>
            waitOn(caller, 'Error', 'it calls this function, and its composites cannot be listed'),
          ),
        ]),
  ];
}

export function decide(observed: Observed): Plan {
  const { pkg, revisions, objects, crds, instances, unlisted } = observed;
  const stand = reasonToStand(pkg);
  if (stand) return { waits: [stand] };
  if (isOrphaning(observed)) return { waits: [], isDone: true };
  const users = waitsForUsers(observed);
  if (users.length > 0) return { waits: users };
  // What cannot be seen may depend on what can, so nothing is deleted meanwhile.
  if (unlisted.length > 0)
    return {
      waits: unlisted.map(({ crd, cause }) => waitOn(crd, 'Error', `cannot list its instances: ${cause}`)),
    };
  if (instances.length > 0) {
    const { deletes, waits } = decidePackageWave(pkg, instances);
    return {
      deletes: [deletes],
      waits: [...waits, ...deletes.map((object) => waitOn(object, 'Deleting', 'being deleted'))],
    };
  }

  const marks = revisions.filter((revision) => !stateOf(revision).isRemoving);
  // A definition would make its CRD again. An XRD takes its CRDs along by itself.
  const definitions = objects.filter((object) => isDefinition(object) && !sameKind(object, CRD));
  const kinds = [definitions, crds.filter((crd) => !ownersOf(crd).some(isXrd))];
  if (kinds.flat().length > 0) return { ...deleting(kinds), marks };
  if (objects.length > 0) return { ...deleting([objects]), marks };
  return revisions.length > 0 ? { ...deleting([revisions]), marks } : { waits: [], isDone: true };
}
