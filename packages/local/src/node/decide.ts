import { type JsonObject, sameJson, withConditions } from '@leafward/model';
import type { PodSpec } from './decide-pod.ts';
import type { Deployment } from './deployment.ts';

/** `failures` counts those in a row. */
export type Failure = Readonly<{ phase: 'Failed'; message: string; at: number; failures: number }>;
export type PodState = Readonly<{ phase: 'Starting'; message: string } | { phase: 'Ready' }> | Failure;

export type Observed = Readonly<{
  /** Absent if no pod is wanted. Text says why none can be started. */
  wanted?: PodSpec | string;
  pod?: Readonly<{ spec: PodSpec; state: PodState }>;
  now: number;
}>;

export type Step =
  | Readonly<{ type: 'keep'; retryInMs?: number }>
  | Readonly<{ type: 'stop' }>
  /** In the place of the present pod, if there is one. */
  | Readonly<{ type: 'start'; spec: PodSpec; after?: Failure }>;

const FIRST_RETRY_MS = 1_000;
const LAST_RETRY_MS = 30_000;

export function decide({ wanted, pod, now }: Observed): Step {
  if (wanted === undefined) return { type: 'stop' };
  // As in a cluster, a program that runs outlasts the Secret that it was started with.
  if (typeof wanted === 'string') return { type: pod?.state.phase === 'Ready' ? 'keep' : 'stop' };
  if (!pod || !sameJson(pod.spec, wanted)) return { type: 'start', spec: wanted };
  if (pod.state.phase !== 'Failed') return { type: 'keep' };
  const { at, failures } = pod.state;
  const retryInMs = at + Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LAST_RETRY_MS) - now;
  return retryInMs > 0 ? { type: 'keep', retryInMs } : { type: 'start', spec: wanted, after: pod.state };
}

/** What Kubernetes' own controller would report, with the cause that a cluster leaves on the pod. */
export function statusOf(deployment: Deployment, { wanted, pod, now }: Observed): JsonObject {
  const isReady = pod?.state.phase === 'Ready';
  const problem = typeof wanted === 'string' ? wanted : undefined;
  const cause = pod && pod.state.phase !== 'Ready' ? pod.state.message : undefined;
  const isAvailable = isReady || wanted === undefined;
  const isDone = isAvailable && !problem;
  const conditions = withConditions(
    deployment,
    [
      isAvailable
        ? { type: 'Available', status: 'True', reason: 'MinimumReplicasAvailable' }
        : {
            type: 'Available',
            status: 'False',
            reason: 'MinimumReplicasUnavailable',
            message: problem ?? cause,
          },
      isDone
        ? { type: 'Progressing', status: 'True', reason: 'NewReplicaSetAvailable' }
        : { type: 'Progressing', status: 'True', reason: 'ReplicaSetUpdated', message: problem },
    ],
    `${new Date(now).toISOString().slice(0, 19)}Z`,
  );
  return {
    observedGeneration: deployment.metadata.generation,
    ...(pod && { replicas: 1 }),
    ...(pod && !problem && { updatedReplicas: 1 }),
    ...(isReady && { readyReplicas: 1, availableReplicas: 1 }),
    ...(!isAvailable && { unavailableReplicas: 1 }),
    conditions: conditions.map((it) => ({ ...it, lastUpdateTime: it.lastTransitionTime })),
  };
}
