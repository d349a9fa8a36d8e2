import { conditionsOf, dig, digArray, digString, isConditionTrue, type Manifest } from '@leafward/model';

type Check = (object: Manifest) => boolean;

const always: Check = () => true;
const status = (object: Manifest, field: string): unknown => dig(object, 'status', field);
const replicasOf = (object: Manifest): unknown => dig(object, 'spec', 'replicas') ?? 1;
const hasAddress: Check = (object) => digArray(object, 'status', 'loadBalancer', 'ingress').length > 0;

/** Kubernetes leaves a count of zero out of the status, so zero means something only once its controller has looked. */
const allCount = (object: Manifest, wanted: unknown, ...fields: string[]): boolean =>
  (wanted !== 0 || isObserved(object)) && fields.every((field) => (status(object, field) ?? 0) === wanted);

const isObserved = (object: Manifest): boolean =>
  Number(status(object, 'observedGeneration') ?? 0) >= (object.metadata.generation ?? 1);

/** The first true condition that is in either list decides. */
const byConditions =
  (good: readonly string[], bad: readonly string[]): Check =>
  (object) => {
    const first = conditionsOf(object).find(
      ({ type, status }) => status === 'True' && (good.includes(type) || bad.includes(type)),
    );
    return first !== undefined && good.includes(first.type);
  };

const cronJob: Check = (object) => {
  if (dig(object, 'spec', 'suspend') === true) return true;
  const scheduled = digString(object, 'status', 'lastScheduleTime');
  if (!scheduled) return false;
  const succeeded = digString(object, 'status', 'lastSuccessfulTime') ?? '';
  return digArray(object, 'status', 'active').length > 0 || Date.parse(succeeded) >= Date.parse(scheduled);
};

/** When function-auto-ready calls Kubernetes' own kinds ready, most of which have no Ready condition. */
const CHECKS: Readonly<Record<string, Check>> = {
  'v1 ConfigMap': always,
  'v1 Namespace': always,
  'v1 Secret': always,
  'v1 ServiceAccount': always,
  'v1 PersistentVolumeClaim': (object) => status(object, 'phase') === 'Bound',
  'v1 Pod': (object) => status(object, 'phase') === 'Succeeded',
  'v1 Service': (object) => dig(object, 'spec', 'type') !== 'LoadBalancer' || hasAddress(object),
  'networking.k8s.io/v1 Ingress': hasAddress,
  'apps/v1 Deployment': (object) =>
    allCount(object, replicasOf(object), 'updatedReplicas', 'availableReplicas') &&
    isConditionTrue(object, 'Available'),
  'apps/v1 StatefulSet': (object) =>
    allCount(object, replicasOf(object), 'readyReplicas', 'currentReplicas') &&
    status(object, 'updateRevision') !== undefined &&
    status(object, 'updateRevision') === status(object, 'currentRevision'),
  'apps/v1 DaemonSet': (object) =>
    allCount(
      object,
      status(object, 'desiredNumberScheduled') ?? 0,
      'numberReady',
      'updatedNumberScheduled',
      'numberAvailable',
    ),
  'apps/v1 ReplicaSet': (object) =>
    Number(status(object, 'observedGeneration') ?? 0) >= (object.metadata.generation ?? 0) &&
    Number(status(object, 'availableReplicas') ?? 0) >= Number(replicasOf(object)) &&
    !isConditionTrue(object, 'ReplicaFailure'),
  'batch/v1 Job': byConditions(['Complete'], ['Failed', 'Suspended']),
  'batch/v1 CronJob': cronJob,
  'autoscaling/v2 HorizontalPodAutoscaler': byConditions(
    ['ScalingActive', 'ScalingLimited'],
    ['FailedGetScale', 'FailedUpdateScale', 'FailedGetResourceMetric', 'InvalidSelector'],
  ),
};

export const isHealthy: Check = (object) =>
  CHECKS[`${object.apiVersion} ${object.kind}`]?.(object) || isConditionTrue(object, 'Ready');
