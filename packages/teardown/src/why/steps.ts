import { type DeleteStep, isDeleting, type KubeObject } from '@leafward/model';
import { isJob } from '../kinds.ts';
import type { Snapshot } from '../snapshot.ts';
import { blockerOnStep, hasFailed } from '../steps.ts';
import { failureOf } from '../waits.ts';
import type { Finding } from './finding.ts';
import { inspectStep, retrySteps, showLogs, skipSteps } from './remedies.ts';

/** How far a `before-delete` step has got that its deleted composite waits for. */
export function explainStep(snapshot: Snapshot, owner: KubeObject, step: DeleteStep): Finding {
  const blocker = blockerOnStep(owner, step);
  const made = snapshot.childrenOf(owner).find((child) => child === snapshot.get(step.ref));
  const isFailed = hasFailed(owner, step);
  // The status leaves a provider's own text out, since a claim's author sees it.
  const detail = made && failureOf(made)?.message;
  const said = blocker?.message ?? 'must finish before anything is deleted';
  // A composite that only a plan has deleted has no time, and takes no command yet.
  const isReal = isDeleting(owner) && owner.metadata.deletionTimestamp !== '';
  return {
    object: step.ref,
    resource: step.name,
    reason: isFailed ? 'BeforeDeleteFailed' : 'BeforeDelete',
    message: detail ? `${said}: ${detail}` : said,
    since: blocker?.since,
    remedies: [
      ...(made ? [isJob(made) ? showLogs(made) : inspectStep(made)] : []),
      ...(isReal && isFailed && !step.unrendered ? [retrySteps(owner)] : []),
      ...(isReal ? [skipSteps(owner)] : []),
    ],
    causes: [],
  };
}
