// Whether a revision's objects are in place, which is told from the cluster alone, with no registry.
import {
  CRD,
  conditionOf,
  controllerOf,
  describe,
  dig,
  isConditionTrue,
  isDeleting,
  type KubeObject,
  keyOf,
  type ObjectRef,
  refKey,
  sameKind,
  sha256,
} from '@leafward/model';
import { MRD, packageTypeOf } from '@leafward/model/api';
import { isXrd } from '@leafward/teardown';
import { INSTALLABLE } from '@leafward/xpkg/content';
import { refusalOf } from '../../definitions/decide.ts';
import { isActiveMrd } from '../../state/definitions.ts';
import { currentCondition, objectRefsOf, REVISION_HEALTHY, stateOf } from '../../state/revision.ts';
import { isControlledBy } from './objects.ts';

/** It changes with any edit of the objects, but for the activation of a definition. */
export function fingerprintOf(pkg: KubeObject, revision: KubeObject, objects: readonly KubeObject[]): string {
  const edits = (object: KubeObject) =>
    (object.metadata.generation ?? 0) - Number(sameKind(object, MRD) && isActiveMrd(object));
  const marks = objects.map((object) =>
    [object.metadata.uid, edits(object), isControlledBy(object, revision)].join(),
  );
  const common = ['commonLabels', 'commonAnnotations'].map((field) => dig(revision, 'spec', field));
  return sha256(JSON.stringify([pkg.metadata.uid, common, marks.sort()])).slice(0, 16);
}

/** What the revision has installed, and is no longer there. */
export function missingFrom(revision: KubeObject, objects: readonly KubeObject[]): ObjectRef[] {
  const present = new Set(objects.map(keyOf));
  const kinds = INSTALLABLE[packageTypeOf(revision)?.name ?? 'Function'];
  return objectRefsOf(revision).filter(
    (ref) => kinds.some((kind) => sameKind(kind, ref)) && !present.has(refKey(ref)),
  );
}

/** Crossplane has installed it, and it is taken as it stands. Crossplane 1.x has one condition for all. */
export function isAdoptable(revision: KubeObject, objects: readonly KubeObject[]): boolean {
  const { digest, installed, fallback, isProven } = stateOf(revision);
  return (
    !(digest || installed || fallback || isProven) &&
    [REVISION_HEALTHY, 'Healthy'].some((type) => isConditionTrue(revision, type)) &&
    missingFrom(revision, objects).length === 0 &&
    (objects.length === 0 || objects.some((object) => isControlledBy(object, revision)))
  );
}

export const isInPlace = (pkg: KubeObject, revision: KubeObject, objects: readonly KubeObject[]): boolean =>
  stateOf(revision).installed === fingerprintOf(pkg, revision, objects) || isAdoptable(revision, objects);

/** True once the API server serves the kind that the object defines, or else why it never will. */
function servingOf(object: KubeObject): boolean | string {
  if (sameKind(object, CRD)) return refusalOf(object) ?? isConditionTrue(object, 'Established');
  if (sameKind(object, MRD)) {
    const { status, reason, message } = currentCondition(object, 'Established') ?? {};
    return !isActiveMrd(object) || (status === 'False' ? (message ?? reason ?? false) : status === 'True');
  }
  if (!isXrd(object)) return true;
  const types = dig(object, 'spec', 'claimNames') ? ['Established', 'Offered'] : ['Established'];
  return (
    types.every((type) => isConditionTrue(object, type)) || (conditionOf(object, 'Synced')?.message ?? false)
  );
}

export function servingAmong(revision: KubeObject, objects: readonly KubeObject[]) {
  const own = objects.filter((object) => isControlledBy(object, revision));
  const states = own.map((object) => ({ object, serving: servingOf(object) }));
  return {
    isServed: states.every(({ serving }) => serving === true),
    problems: states.flatMap(({ object, serving }) =>
      typeof serving === 'string' ? [`${describe(object)}: ${serving}`] : [],
    ),
  };
}

/** What an earlier revision installed, and this one does not have. */
export const keptAmong = (objects: readonly KubeObject[]): KubeObject[] =>
  objects.filter((object) => !controllerOf(object) && !isDeleting(object));
