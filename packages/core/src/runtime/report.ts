import {
  type ConditionUpdate,
  digRecord,
  isConditionTrue,
  isRoutine,
  type KubeObject,
  type Report,
  STATE_FIELD,
  SYSTEM_CONDITIONS,
  sameJson,
  stateOf,
  timestamp,
  WAIT_CONDITIONS,
  waitingStatus,
} from '@leafward/model';
import { isOthersCondition, withOthersStatus } from '../client/shared-status.ts';
import type { StatusUpdate } from './controller.ts';

/** A condition that came from a Composition: neither the controller's own, nor another manager's. */
export const isCustomCondition = (object: KubeObject, type: string): boolean =>
  !SYSTEM_CONDITIONS.includes(type) && !WAIT_CONDITIONS.includes(type) && !isOthersCondition(object, type);

/** The status of a claim or composite that says this. */
export function statusUpdateOf(object: KubeObject, report: Report): StatusUpdate {
  const old = digRecord(object, 'status');
  const { conditions, blockers } = waitingStatus(object, report.conditions, report.waits, timestamp());
  const isCurrent = ({ type }: ConditionUpdate) =>
    !isCustomCondition(object, type) || report.conditions.some((stated) => stated.type === type);
  const status = withOthersStatus(object, {
    ...(report.fields ?? old),
    [STATE_FIELD]: stateOf(object, isConditionTrue({ status: { conditions } }, 'Ready'), blockers),
    blockers,
    conditions: report.fields ? conditions.filter(isCurrent) : conditions,
    observedGeneration: report.behind ? old?.observedGeneration : object.metadata.generation,
  });
  const settled = !report.behind && isConditionTrue({ status }, 'Ready');
  // Other resources may be waiting for a field, so a change of one is never put off.
  const hasNewFields = !sameJson({ ...status, ...PROGRESS_FIELDS }, { ...old, ...PROGRESS_FIELDS });
  const isProgress = !settled && !hasNewFields && report.waits.every(isRoutine);
  return { object, status, isProgress };
}

const PROGRESS_FIELDS = {
  conditions: undefined,
  // It only says when the connection Secret was written.
  connectionDetails: undefined,
  blockers: undefined,
  observedGeneration: undefined,
  [STATE_FIELD]: undefined,
};
