import {
  dig,
  FINALIZER,
  groupKindOf,
  hasFinalizer,
  isClaim,
  isComposite,
  type Kind,
  type Manifest,
  sameKind,
} from '@leafward/model';
import {
  DELETION_GUARD,
  isPackage,
  isUsage,
  packageTypeOf,
  REVISION_FINALIZER,
  TWIN_XRD,
  XRD,
} from '@leafward/model/api';

export const isGuard = (kind: Kind): boolean => sameKind(kind, DELETION_GUARD);

export const isXrd = (kind: Kind): boolean => sameKind(kind, XRD) || sameKind(kind, TWIN_XRD);

export { isLeafwardKind } from '@leafward/model';

export const isProviderConfig = ({ kind }: Kind): boolean => kind.endsWith('ProviderConfig');

/** Stands for something outside the cluster, and follows Crossplane's contract for that. */
export const isManaged = (object: Manifest): boolean =>
  !isComposite(object) &&
  !isClaim(object) &&
  (hasFinalizer(object, FINALIZER.managed) ||
    ['forProvider', 'deletionPolicy', 'managementPolicies'].some(
      (field) => dig(object, 'spec', field) !== undefined,
    ));

/** The finalizer under which the object's own controller deletes it. */
export function lifecycleFinalizerOf(object: Manifest): string {
  if (isUsage(object)) return FINALIZER.usage;
  if (packageTypeOf(object)) return isPackage(object) ? FINALIZER.package : REVISION_FINALIZER;
  if (isGuard(object)) return FINALIZER.guarding;
  if (isClaim(object)) return FINALIZER.claim;
  return isComposite(object) ? FINALIZER.composite : FINALIZER.managed;
}

/** A Crossplane provider keeps this on a ProviderConfig while a managed resource uses it. */
export const PROVIDER_CONFIG_IN_USE = 'in-use.crossplane.io';

export const isJob = (kind: Kind): boolean => groupKindOf(kind) === 'Job.batch';
