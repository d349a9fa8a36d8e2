import {
  ANNOTATION,
  annotationOf,
  FINALIZER,
  hasFinalizer,
  isDeleting,
  type KubeObject,
  ownersOf,
} from '@leafward/model';
import { compositeFateOf } from '@leafward/model/api';
import { mayBind } from './binding.ts';
import type { Observed, OrphanPlan, Step } from './plan.ts';
import { graceLeftMs, isGracePending, isReleased, startGrace, stepsFor } from './release.ts';

/** Releases composites whose claim has vanished, deletes released ones at their deadline, and drops stray anchors. */
export function decideOrphans(observed: Observed): OrphanPlan {
  const { definition, namespace, now } = observed;
  // A claim that is deleting without our finalizer is as good as gone.
  const claim = [observed.claim].find((it) => it && (!isDeleting(it) || hasFinalizer(it, FINALIZER.claim)));
  const anchors = observed.anchors.filter(({ metadata }) => metadata.name !== claim?.metadata.uid);
  // One without a binding was never ours to release: an operator made it for a claim that is yet to come.
  const composites = observed.naming
    .filter((composite) => !isDeleting(composite) && annotationOf(composite, ANNOTATION.binding))
    .filter((composite) => !claim || !mayBind(claim, composite, namespace?.metadata.uid));

  const propagation = definition.enforcedDeletePolicy ?? 'Background';
  const isNameHeld = !claim && observed.claim !== undefined;
  const msLeft = (composite: KubeObject) => graceLeftMs(composite, now);
  function stepsOf(composite: KubeObject): Step[] {
    if (isGracePending(composite))
      return isNameHeld ? [] : [startGrace(composite, definition.deleteGraceMs, now)];
    if (msLeft(composite) <= 0) return [{ do: 'delete', object: composite, propagation }];
    if (isReleased(composite)) return [];
    // Only an anchor that its claim still owned proves a deletion. Without one, a restore may be under way.
    const binding = annotationOf(composite, ANNOTATION.binding);
    const wasStripped = anchors.flatMap(ownersOf).some(({ uid }) => uid === binding);
    return stepsFor(
      wasStripped ? compositeFateOf(definition, propagation, true) : { do: 'release' },
      composite,
      now,
      isNameHeld,
    );
  }
  const deadlines = composites.map(msLeft).filter((ms) => ms > 0);
  return {
    steps: [...composites.flatMap(stepsOf), ...anchors.map((object): Step => ({ do: 'dropAnchor', object }))],
    nextDeadlineInMs: deadlines.length > 0 ? Math.min(...deadlines) : undefined,
  };
}
