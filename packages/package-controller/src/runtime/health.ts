import { type ConditionUpdate, conditionOf, describe, dig, type KubeObject } from '@leafward/model';
import { SCALED_TO_ZERO } from '@leafward/model/api';
import { RUNTIME_HEALTHY } from '../state/revision.ts';

/** A pod without a probe is available from its start, and a broken provider ends within seconds. */
export const PROBATION_MS = 10_000;

export type Health = Readonly<{ condition: ConditionUpdate; recheckAfterMs?: number }>;

export const unhealthy = (message: string): ConditionUpdate => ({
  type: RUNTIME_HEALTHY,
  status: 'False',
  reason: 'UnhealthyPackageRevision',
  message,
});

/** A pod that could not be made, or did not start in time, says more than "no minimum availability". */
function causeOf(deployment: KubeObject): string | undefined {
  const when = (type: string, status: string) =>
    conditionOf(deployment, type)?.status === status ? conditionOf(deployment, type)?.message : undefined;
  return when('ReplicaFailure', 'True') ?? when('Progressing', 'False') ?? when('Available', 'False');
}

/** `isOnProbation` is true of a new revision for as long as the one before it can still run again. */
export function healthOf(deployment: KubeObject, isOnProbation: boolean, now: number): Health {
  const available = conditionOf(deployment, 'Available');
  if (available?.status !== 'True') {
    const cause = causeOf(deployment);
    return {
      condition: unhealthy(`${describe(deployment)} is not available${cause ? `: ${cause}` : ' yet'}`),
    };
  }
  if (dig(deployment, 'spec', 'replicas') === 0) {
    const message = `${describe(deployment)} is scaled to zero`;
    return { condition: { type: RUNTIME_HEALTHY, status: 'True', reason: SCALED_TO_ZERO, message } };
  }
  if (isOnProbation) {
    const msLeft = Date.parse(available.lastTransitionTime) + PROBATION_MS - now;
    const message = `${describe(deployment)} has not yet been available for ${PROBATION_MS / 1000} s`;
    if (msLeft > 0) return { condition: unhealthy(message), recheckAfterMs: msLeft };
  }
  return { condition: { type: RUNTIME_HEALTHY, status: 'True', reason: 'HealthyPackageRevision' } };
}
