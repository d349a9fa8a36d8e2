import { teardownWaits } from '@leafward/binding/delete';
import type { ClaimState } from '@leafward/binding/plan';
import { type StatusUpdate, statusUpdateOf } from '@leafward/core';
import {
  asComposite,
  available,
  blockersOf,
  type Claim,
  type Composite,
  conditionOf,
  deletingReport,
  failedReport,
  filterEntries,
  isCaughtUp,
  isConditionTrue,
  isDeleting,
  type KubeObject,
  keyOf,
  messageOf,
  notReady,
  pausedReport,
  type Report,
  refKey,
  STATE_FIELD,
  summarize,
  synced,
} from '@leafward/model';
import { settingProblems } from '@leafward/model/api';
import type { Result } from './act.ts';

const OWN_FIELDS = [
  'conditions',
  'connectionDetails',
  'claimConditionTypes',
  'blockers',
  'observedGeneration',
  STATE_FIELD,
];

/** The claim's status, as it follows from its composite's. */
function boundReport(claim: Claim, composite: Composite, { publishedAt, secretFailure }: Result): Report {
  const passedUp = (composite.status?.claimConditionTypes ?? []).flatMap((type) => {
    const condition = conditionOf(composite, type);
    return condition ? [{ ...condition, observedGeneration: undefined }] : [];
  });
  const secretProblem = secretFailure === undefined ? undefined : messageOf(secretFailure);
  // Ready promises a usable Secret.
  const ready =
    isConditionTrue(composite, 'Ready') && !secretProblem
      ? available()
      : notReady('Waiting', secretProblem ?? 'Claim is waiting for composite resource to become Ready');
  const problem = secretProblem ?? settingProblems(claim).join('; ');
  const own = problem ? failedReport(claim, problem) : { conditions: [synced()], waits: [] };
  return {
    conditions: [...passedUp, ...own.conditions, ready],
    waits: [...own.waits, ...blockersOf(composite)],
    fields: {
      ...filterEntries(composite.status, (field) => !OWN_FIELDS.includes(field)),
      connectionDetails: publishedAt ? { lastPublishedTime: publishedAt } : claim.status?.connectionDetails,
    },
    behind: !isCaughtUp(composite),
  };
}

function reportOf(claim: Claim, state: ClaimState, result: Result): Report | undefined {
  switch (state.is) {
    case 'paused':
      return pausedReport(claim);
    case 'refused':
      return failedReport(claim, state.message);
    case 'deleting':
      return deletingReport(state.waits);
    case 'awaitingTeardown': {
      const waits = teardownWaits(state.composite);
      const message = `Waiting until the earlier composite ${state.composite.metadata.name} is gone: ${summarize(waits)}`;
      return { conditions: [synced(), notReady('Waiting', message)], waits };
    }
    case 'bound': {
      const composite = result.written.get(refKey(state.composite));
      return composite && boundReport(claim, asComposite(composite), result);
    }
  }
}

const warningOf = (claim: KubeObject, message: string) => ({
  reason: isDeleting(claim) ? 'DeleteCompositeResource' : 'BindCompositeResource',
  message,
});

export function status(observed: Claim, state: ClaimState | undefined, result: Result): StatusUpdate {
  const { written, secretFailure, orphanFailure } = result;
  const claim: Claim = written.get(keyOf(observed)) ?? observed;
  const report = state && reportOf(claim, state, result);
  return {
    ...(report ? statusUpdateOf(claim, report) : { object: claim }),
    warning: secretFailure === undefined ? undefined : warningOf(claim, messageOf(secretFailure)),
    failure: secretFailure ?? orphanFailure,
  };
}

export const failureStatus = (claim: KubeObject, message: string): StatusUpdate => ({
  ...statusUpdateOf(claim, failedReport(claim, message)),
  warning: warningOf(claim, message),
});
