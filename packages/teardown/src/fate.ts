import {
  ANNOTATION,
  annotationOf,
  CONNECTION_SECRET_TYPE,
  dig,
  digString,
  type Manifest,
} from '@leafward/model';
import { isUsage } from '@leafward/model/api';
import { isBuiltIn, isClaim, isComposite, isGuard, isLeafwardKind, isManaged, isXrd } from './kinds.ts';

/** What deleting an object does to what it holds or stands for. `removed` loses only configuration. */
export type Fate = 'destroyed' | 'archived' | 'retained' | 'removed';

const STATEFUL_BUILT_INS = new Set([
  'CustomResourceDefinition',
  'Namespace',
  'PersistentVolume',
  'PersistentVolumeClaim',
  'Secret',
  'StatefulSet',
]);

function fateOfManaged(object: Manifest): Fate {
  const policy = digString(object, 'spec', 'deletionPolicy');
  const actions = dig(object, 'spec', 'managementPolicies');
  // In Crossplane's runtime an explicit list decides alone. An empty one only pauses.
  if (Array.isArray(actions) && actions.length > 0 && !actions.includes('*')) {
    if (!actions.includes('Delete')) return 'retained';
    if (!isLeafwardKind(object)) return 'destroyed';
  }
  if (policy === 'Orphan' || policy === 'Retain') return 'retained';
  return policy === 'Archive' ? 'archived' : 'destroyed';
}

export function fateOf(object: Manifest): Fate {
  if (isManaged(object)) return fateOfManaged(object);
  if (object.type === CONNECTION_SECRET_TYPE) return 'removed';
  if (isBuiltIn(object)) return STATEFUL_BUILT_INS.has(object.kind) ? 'destroyed' : 'removed';
  const onlyConfigures =
    isUsage(object) ||
    isGuard(object) ||
    /ProviderConfig(Usage)?$/.test(object.kind) ||
    object.kind === 'EnvironmentConfig';
  // Another operator's object may well be a database.
  return onlyConfigures || isComposite(object) || isClaim(object) || isXrd(object) ? 'removed' : 'destroyed';
}

/** A bad value keeps the object. */
export const outlivesOwner = (object: Manifest): boolean =>
  (annotationOf(object, ANNOTATION.onOwnerDelete) ?? 'Delete') !== 'Delete';

/** Whether its owner, in giving this object up, could lose data for good. */
export const wouldDestroy = (object: Manifest): boolean =>
  !outlivesOwner(object) &&
  (isComposite(object) || isClaim(object) || isXrd(object) || fateOf(object) === 'destroyed');
