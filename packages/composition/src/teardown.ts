import {
  controllerOf,
  deletingReport,
  FINALIZER,
  hasBegunSteps,
  hasFinalizer,
  type KubeObject,
  LABEL,
  labelOf,
  protectionWaits,
  type Wait,
  waitOn,
} from '@leafward/model';
import { decideRelease } from './grace/hand-over.ts';
import type { Deleting } from './observed.ts';
import type { TeardownPlan } from './plan.ts';
import { decideSteps } from './steps/run.ts';

/** Without an owner reference, nothing shows whether the delete was meant to take the resource or to orphan it. */
const unadoptedWait = (child: KubeObject) =>
  waitOn(
    child,
    'Error',
    `comes from a backup, and was not adopted before the composite was deleted. Delete it, or remove its label ${LABEL.owned} to keep it`,
  );

const waitFor = (waits: readonly Wait[]) => ({ action: 'wait', report: deletingReport(waits) }) as const;

/** Takes a deleting composite one step further, from its inventory alone: nothing is rendered. */
export function decideTeardown({ composite, children, grace, steps = [] }: Deleting): TeardownPlan {
  const { owned, loose, strays } = children;
  // An orphan delete cut loose those whose hold names this composite.
  const unadopted = loose.filter(
    (child) => ![undefined, composite.metadata.uid].includes(labelOf(child, LABEL.owned)),
  );
  if (unadopted.length > 0)
    return { action: 'tearDown', disown: [], next: waitFor(unadopted.map(unadoptedWait)) };

  // The collector would take a stray once the composite is gone.
  const plan = {
    action: 'tearDown',
    disown: [...loose.filter((child) => !controllerOf(child)), ...strays],
  } as const;
  // The composite's own mark of this follows a write later, and can be removed.
  const protectedOnes = owned.flatMap(protectionWaits);
  // Steps and a handover delete nothing, so one that has begun is finished.
  const hasBegun = !!grace?.released || (steps.length > 0 && hasBegunSteps(composite));
  if (protectedOnes.length > 0 && !hasBegun) return { ...plan, next: waitFor(protectedOnes) };
  if (grace) return { ...plan, next: decideRelease({ ...grace, composite, children }) };
  if (steps.length > 0) return { ...plan, next: decideSteps(composite, steps) };
  if (owned.length === 0) return { ...plan, next: { action: 'removeFinalizer' } };
  const foreground = hasFinalizer(composite, FINALIZER.foreground);
  return { ...plan, next: { action: 'removeChildren', children: owned, foreground } };
}
