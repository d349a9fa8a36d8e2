import {
  controllerOf,
  deletingReport,
  FINALIZER,
  hasFinalizer,
  type KubeObject,
  LABEL,
  labelOf,
  protectionWaits,
  type Wait,
  waitOn,
} from '@leafward/model';
import type { Deleting } from './observed.ts';
import type { TeardownPlan } from './plan.ts';

/** Without an owner reference, nothing shows whether the delete was meant to take the resource or to orphan it. */
const unadoptedWait = (child: KubeObject) =>
  waitOn(
    child,
    'Error',
    `comes from a backup, and was not adopted before the composite was deleted. Delete it, or remove its label ${LABEL.owned} to keep it`,
  );

const waitFor = (waits: readonly Wait[]) => ({ action: 'wait', report: deletingReport(waits) }) as const;

/** Takes a deleting composite one step further, from its inventory alone: nothing is rendered or created. */
export function decideTeardown({ composite, children: { owned, loose, strays } }: Deleting): TeardownPlan {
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
  if (protectedOnes.length > 0) return { ...plan, next: waitFor(protectedOnes) };
  if (owned.length === 0) return { ...plan, next: { action: 'removeFinalizer' } };
  const foreground = hasFinalizer(composite, FINALIZER.foreground);
  return { ...plan, next: { action: 'removeChildren', children: owned, foreground } };
}
