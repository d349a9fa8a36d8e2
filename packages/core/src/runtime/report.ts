import {
  type ConditionUpdate,
  digRecord,
  failedReport,
  isConditionTrue,
  isRoutine,
  type KubeObject,
  messageOf,
  type Report,
  SYSTEM_CONDITIONS,
  sameJson,
  timestamp,
  WAIT_CONDITIONS,
  waitingStatus,
} from '@leafward/model';
import { isStale } from '../client/errors.ts';
import { isOthersCondition, withOthersStatus } from '../client/shared-status.ts';
import { type StatusUpdate, writeStatus } from './controller.ts';
import type { Turn } from './queue.ts';
import type { Runtime } from './runtime.ts';

export { deletingReport, failedReport, pausedReport, type Report } from '@leafward/model';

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

export const writeReport = (runtime: Runtime, turn: Turn, object: KubeObject, report: Report) =>
  writeStatus(runtime, turn, statusUpdateOf(object, report));

const PROGRESS_FIELDS = { conditions: undefined, blockers: undefined, observedGeneration: undefined };

/** Shows a failure on the object, as a condition and an event. The caller still throws it, to be retried. */
export async function reportFailure(
  runtime: Runtime,
  turn: Turn,
  object: KubeObject | undefined,
  eventReason: string,
  error: unknown,
): Promise<void> {
  if (!object || isStale(error)) return;
  const message = messageOf(error);
  runtime.events.record(object, 'Warning', eventReason, message);
  // If this fails too, the first error is the one to keep.
  await writeReport(runtime, turn, object, failedReport(object, message)).catch(() => {});
}
