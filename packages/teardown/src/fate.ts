import {
  ANNOTATION,
  annotationOf,
  CONNECTION_SECRET_TYPE,
  dig,
  groupKindOf,
  groupOf,
  isClaim,
  isComposite,
  isOnLeafwardRuntime,
  type ManagedFate,
  type Manifest,
  managedFateOf,
  SECRET,
  sameKind,
} from '@leafward/model';
import { isUsage } from '@leafward/model/api';
import { isGuard, isManaged, isXrd } from './kinds.ts';

/** What deleting an object does to what it holds or stands for. `removed` loses only configuration. */
export type Fate = ManagedFate | 'removed';

/** API groups whose kinds all hold only configuration. */
const CONFIGURATION_GROUPS = new Set([
  'admissionregistration.k8s.io',
  'autoscaling',
  'batch',
  'discovery.k8s.io',
  'flowcontrol.apiserver.k8s.io',
  'gateway.networking.k8s.io',
  'networking.k8s.io',
  'node.k8s.io',
  'policy',
  'rbac.authorization.k8s.io',
  'scheduling.k8s.io',
]);

/** Those of other groups, as `Kind.group`. */
const CONFIGURATION_KINDS = new Set([
  'ConfigMap.',
  'Endpoints.',
  'LimitRange.',
  'Pod.',
  'PodTemplate.',
  'ReplicationController.',
  'ResourceQuota.',
  'Service.',
  'ServiceAccount.',
  'DaemonSet.apps',
  'Deployment.apps',
  'ReplicaSet.apps',
  'Lease.coordination.k8s.io',
  'StorageClass.storage.k8s.io',
  'EnvironmentConfig.apiextensions.crossplane.io',
]);

/** A short list of known kinds. Any other object, such as another operator's, may well be a database. */
const holdsOnlyConfiguration = (object: Manifest): boolean =>
  CONFIGURATION_GROUPS.has(groupOf(object)) ||
  CONFIGURATION_KINDS.has(groupKindOf(object)) ||
  (sameKind(object, SECRET) &&
    object.type === CONNECTION_SECRET_TYPE &&
    !annotationOf(object, ANNOTATION.resourceName)) ||
  /ProviderConfig(Usage)?$/.test(object.kind) ||
  isUsage(object) ||
  isGuard(object);

/** Holds nothing itself, but takes what is beneath it along. */
const isParent = (object: Manifest): boolean => isComposite(object) || isClaim(object) || isXrd(object);

/** These hold nothing either, but composites and packages run on them. */
const PLATFORM_KINDS = new Set([
  'Composition.apiextensions.crossplane.io',
  'CompositionRevision.apiextensions.crossplane.io',
  'ManagedResourceActivationPolicy.apiextensions.crossplane.io',
  'ControllerConfig.pkg.crossplane.io',
  'DeploymentRuntimeConfig.pkg.crossplane.io',
  'ImageConfig.pkg.crossplane.io',
]);

const carriesOthers = (object: Manifest): boolean =>
  isParent(object) || PLATFORM_KINDS.has(groupKindOf(object));

export function fateOf(object: Manifest): Fate {
  if (isManaged(object)) return managedFateOf(object);
  return holdsOnlyConfiguration(object) || carriesOthers(object) ? 'removed' : 'destroyed';
}

/** A bad value keeps the object. */
export const outlivesOwner = (object: Manifest): boolean =>
  (annotationOf(object, ANNOTATION.onOwnerDelete) ?? 'Delete') !== 'Delete';

/** Crossplane has no such policy. Another operator may mean by it that a database stops, and only its volumes stay. */
const retainsOnOwnTerms = (object: Manifest): boolean =>
  dig(object, 'spec', 'deletionPolicy') === 'Retain' &&
  dig(object, 'spec', 'forProvider') === undefined &&
  !isOnLeafwardRuntime(object);

/** Whether its owner, in giving this object up, could lose data or take it offline. */
export const wouldDestroyOrArchive = (object: Manifest): boolean =>
  !outlivesOwner(object) &&
  (carriesOthers(object) || retainsOnOwnTerms(object) || ['destroyed', 'archived'].includes(fateOf(object)));
