import { composedReport, type Plan } from '@leafward/composition';
import { type StatusUpdate, statusUpdateOf } from '@leafward/core';
import {
  deletingReport,
  failedReport,
  isConditionTrue,
  isDeleting,
  type KubeObject,
  type Report,
  summarize,
  UserError,
  type Wait,
} from '@leafward/model';
import type { Result } from './act.ts';

function reportOf(
  plan: Plan,
  { written = [], removalWaits = [], secret, stepsProblem }: Result,
): Report | undefined {
  switch (plan.action) {
    case 'wait':
      return plan.report;
    case 'adopt':
    case 'takeUp':
      return undefined;
    case 'keep':
      return plan.report && !plan.hasExpired
        ? { ...plan.report, waits: [...plan.report.waits, ...removalWaits] }
        : undefined;
    case 'compose':
      return composedReport(plan, { written, removalWaits, secret, stepsProblem });
    case 'reportFailure':
      return { ...plan.report, waits: [...plan.report.waits, ...removalWaits] };
    case 'tearDown':
      if (plan.next.action === 'wait') return plan.next.report;
      return ['removeChildren', 'runSteps'].includes(plan.next.action)
        ? deletingReport(removalWaits)
        : undefined;
  }
}

/** A refusal or a fault ends with no event to say so, and is therefore tried again. A nested composite retries its own. */
const needsRetry = ({ reason, resource }: Wait): boolean =>
  (reason === 'Refused' || reason === 'Error') && !resource?.includes('/');

const warningOn = (composite: KubeObject, message: string) => ({
  reason: isDeleting(composite) ? 'DeleteCompositeResource' : 'ComposeResources',
  message,
});

export function status(observed: KubeObject, plan: Plan, result: Result): StatusUpdate | undefined {
  const report = reportOf(plan, result);
  if (!report) return undefined;
  // A write to the spec triggers another reconcile. Leaving the status to that one lets an edit of a Composition
  // reach the resources of all its composites first.
  const isFollowed = result.composite.metadata.generation !== observed.metadata.generation;
  const behind = report.behind || (isFollowed && isConditionTrue(observed, 'Ready'));
  const update = statusUpdateOf(result.composite, { ...report, behind });
  const faults = summarize(report.waits.filter(needsRetry));
  return faults
    ? { ...update, warning: warningOn(observed, faults), failure: new UserError(faults) }
    : update;
}

export const failureStatus = (composite: KubeObject, message: string): StatusUpdate => ({
  ...statusUpdateOf(composite, failedReport(composite, message)),
  warning: warningOn(composite, message),
});
