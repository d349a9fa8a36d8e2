import {
  deletingReport,
  FINALIZER,
  hasFinalizer,
  isDeleting,
  isPaused,
  type KubeObject,
  pausedReport,
  type Wait,
  waitsBeforeDelete,
} from '@leafward/model';
import { childrenToAdopt } from './children.ts';
import { decideCompose, decideFailure } from './compose.ts';
import { awaitingTeardownReport, decideGrace, handingOverReport } from './grace/clock.ts';
import { decideTakeUp } from './grace/hand-over.ts';
import type { Observed } from './observed.ts';
import type { Plan } from './plan.ts';
import { decideTeardown } from './teardown.ts';

/** What the composite alone says about how much there is to observe. Undefined if Leafward is done with it. */
export function lifecycleOf(
  composite: KubeObject,
): 'paused' | 'deleteBlocked' | 'deleting' | 'live' | undefined {
  // Stripped of our finalizer, it may still wait for its resources, which the collector is held off.
  const waitsForUs = [FINALIZER.composite, FINALIZER.foreground].some((it) => hasFinalizer(composite, it));
  if (isDeleting(composite) && !waitsForUs) return undefined;
  if (isPaused(composite)) return 'paused';
  if (!isDeleting(composite)) return 'live';
  return waitsBeforeDelete(composite, FINALIZER.composite).length > 0 ? 'deleteBlocked' : 'deleting';
}

export function decide(observed: Observed): Plan {
  const { composite } = observed;
  switch (observed.stage) {
    case 'paused':
      return { action: 'wait', report: pausedReport(composite) };
    case 'deleteBlocked':
      return { action: 'wait', report: deletingReport(waitsBeforeDelete(composite, FINALIZER.composite)) };
    case 'deleting':
      return decideTeardown(observed);
    case 'inGrace':
      return decideGrace(observed);
    case 'handingOver':
      return { action: 'wait', report: handingOverReport(observed.namesake) };
    case 'takingUp':
      return decideTakeUp(observed);
    case 'awaitingTeardown':
      return { action: 'wait', report: awaitingTeardownReport(observed.released) };
    case 'unadopted':
      return { action: 'adopt', children: childrenToAdopt(composite, observed.children) };
    case 'noRevision': {
      // The revision controller is a moment behind, or says on the Composition why it cannot follow.
      const wait: Wait = {
        kind: 'Composition',
        name: observed.compositionName,
        reason: 'NotReady',
        message: 'has no revision yet',
      };
      return { action: 'wait', report: { conditions: [], waits: [wait], behind: true } };
    }
    case 'renderFailed':
      return decideFailure(observed);
    case 'rendered':
      return decideCompose(observed);
  }
}
