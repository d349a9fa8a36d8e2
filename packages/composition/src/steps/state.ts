import { isReadyBy } from '@leafward/functions';
import {
  conditionOf,
  digString,
  isConditionTrue,
  type KubeObject,
  messageOf,
  providerErrorOf,
} from '@leafward/model';
import { isJob, isManaged } from '@leafward/teardown';

export type StepState = Readonly<{
  is: 'done' | 'running' | 'failed';
  /** A claim's author sees this, so it is never a provider's own text. */
  message?: string;
  /** Whether a retry makes the object anew. Otherwise its own controller is at work, or tries again by itself. */
  isReplaceable?: boolean;
}>;

const failed = (message: string, isReplaceable = true): StepState => ({
  is: 'failed',
  message,
  isReplaceable,
});

function stateOfJob(job: KubeObject): StepState {
  if (isConditionTrue(job, 'Complete')) return { is: 'done' };
  if (!isConditionTrue(job, 'Failed')) return { is: 'running' };
  return failed(`the Job failed (${conditionOf(job, 'Failed')?.reason || 'no reason given'})`);
}

/** How far the object that a teardown has made for a step has got. */
export function stateOfStep(object: KubeObject, readinessChecks: readonly unknown[]): StepState {
  if (isJob(object)) return stateOfJob(object);
  try {
    if (isReadyBy(readinessChecks, object)) return { is: 'done' };
  } catch (error) {
    return failed(`its readiness cannot be checked: ${messageOf(error)}`);
  }
  if (conditionOf(object, 'Synced')?.status === 'False') return failed(providerErrorOf(object), false);
  if (digString(object, 'status', 'error', 'message')) return failed('it reports an error in status.error');
  const phase = digString(object, 'status', 'phase');
  if (phase && /^(Partially)?Failed/i.test(phase)) return failed(`its phase is ${phase}`);
  // Other kinds have no common way to say that they have failed, so whoever asks for a retry is believed.
  const isAtWork = isManaged(object) && conditionOf(object, 'Ready')?.reason !== 'Unavailable';
  return { is: 'running', isReplaceable: !isAtWork };
}
