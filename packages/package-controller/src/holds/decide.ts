import {
  ANNOTATION,
  annotationOf,
  describe,
  groupKindOf,
  hasOwnMarks,
  holdingKindsOf,
  isDeleting,
  isOwnedBy,
  type KubeObject,
  listSome,
  refOf,
  sameKind,
} from '@leafward/model';
import { COMPOSITION } from '@leafward/model/api';
import { takesItsInstances } from '@leafward/teardown';
import type { WantedHold } from '../context.ts';
import type { Tally } from '../state/census.ts';
import type { Users } from '../state/users.ts';

export type Observed = Users & Readonly<{ pkg: KubeObject; tallies: readonly Tally[] }>;

const OR_CASCADE = `or annotate it with ${ANNOTATION.deleteStrategy}=Cascading`;

/** The cause of the hold that was placed on the object for this package's sake. */
const recordedCause = (object: KubeObject, pkg: KubeObject) =>
  hasOwnMarks(object) && holdingKindsOf(object).inUse?.includes(groupKindOf(pkg))
    ? annotationOf(object, ANNOTATION.inUseBecause)
    : undefined;

/** A Composition that came with a dependent counts as that dependent. */
function callerCause({ callers, dependents }: Observed): string | undefined {
  const [caller] = callers
    .filter((caller) => !dependents.some((dependent) => isOwnedBy(caller, dependent)))
    .sort((a, b) => a.kind.localeCompare(b.kind) || a.metadata.name.localeCompare(b.metadata.name));
  if (!caller) return undefined;
  return sameKind(caller, COMPOSITION)
    ? `${describe(caller)} calls it. Change or delete that first, ${OR_CASCADE}`
    : `${describe(caller)} calls it, and composites are on that revision. Move or delete them first, ${OR_CASCADE}`;
}

function packageCause(observed: Observed): string | undefined {
  const { pkg, tallies, dependents, possibleCallers } = observed;
  const staying = dependents.filter((dependent) => !isDeleting(dependent)).map(describe);
  if (staying.length > 0) return `it is a dependency of ${listSome(staying)}. Delete that first`;
  const isUnknown = tallies.some(({ hasInstances }) => hasInstances === undefined);
  if (takesItsInstances(pkg)) {
    const instance = tallies.find((tally) => tally.protectedInstance)?.protectedInstance;
    return instance && `its delete would take ${instance}, which is protected`;
  }
  const called = callerCause(observed);
  if (called) return called;
  if (possibleCallers.length > 0 && recordedCause(pkg, pkg))
    return `Leafward cannot list the composites that may call it. Mend that, ${OR_CASCADE}`;
  const kinds = tallies.filter(({ hasInstances }) => hasInstances).map(({ crd }) => crd.metadata.name);
  if (kinds.length > 0)
    return `its kinds have instances (kubectl get -A ${kinds.sort().slice(0, 3)}). Delete them first, ${OR_CASCADE}`;
  return isUnknown && recordedCause(pkg, pkg)
    ? `Leafward cannot list the instances of its kinds. Mend that, ${OR_CASCADE}`
    : undefined;
}

/** Holds a package while something needs it, and a provider's CRD while it has instances. What cannot be listed stays held. */
export function decide(observed: Observed): WantedHold[] {
  const { pkg, tallies } = observed;
  const hold = (object: KubeObject, cause: string): WantedHold => ({
    target: refOf(object),
    mark: 'inUse',
    kinds: [refOf(pkg)],
    cause,
  });
  const cause = isDeleting(pkg) ? undefined : packageCause(observed);
  // An XRD holds its own CRDs.
  const crds = tallies.filter(
    ({ crd, hasInstances }) => pkg.kind === 'Provider' && (hasInstances ?? recordedCause(crd, pkg)),
  );
  return [
    ...(cause ? [hold(pkg, cause)] : []),
    ...crds.map(({ crd }) =>
      hold(crd, `${describe(pkg)} serves it, and deleting a CRD deletes all its objects. Delete those first`),
    ),
  ];
}
