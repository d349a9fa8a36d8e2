import { ANNOTATION, annotationOf, type KubeObject, LABEL, labelOf, timestamp } from '@leafward/model';
import type { CompositeFate } from '@leafward/model/api';
import type { Step } from './plan.ts';

// A grace counts from when the claim's name is free, since only then can anyone apply the claim again. If the claim
// outlasts the release of its composite, the grace is marked as pending, and gets a new deadline later.

/** How much of a grace may go on removing the claim's finalizer, before the grace is worth starting again. */
const SLACK_MS = 5_000;

export const isReleased = (composite: KubeObject): boolean =>
  labelOf(composite, LABEL.released) !== undefined;

export const isGracePending = (composite: KubeObject): boolean =>
  annotationOf(composite, ANNOTATION.gracePending) !== undefined;

/** NaN without a deadline. */
export const graceLeftMs = (composite: KubeObject, now: number): number =>
  Date.parse(annotationOf(composite, ANNOTATION.deleteAfter) ?? '') - now;

function deadlineOf(graceMs: number | undefined, now: number): string | null {
  const deadline = new Date(now + (graceMs ?? Number.NaN));
  return Number.isNaN(deadline.getTime()) ? null : timestamp(deadline);
}

const mark = (
  object: KubeObject,
  released: 'true' | null,
  deleteAfter: string | null,
  isPending = false,
): Step => ({
  do: 'patch',
  object,
  patch: {
    metadata: {
      labels: { [LABEL.released]: released },
      annotations: {
        [ANNOTATION.deleteAfter]: deleteAfter,
        [ANNOTATION.gracePending]: isPending && deleteAfter ? 'true' : null,
      },
    },
  },
});

export const unrelease = (composite: KubeObject): Step[] =>
  isReleased(composite) ? [mark(composite, null, null)] : [];

/** `isNameHeld` says that the claim has a finalizer besides Leafward's, and so will not go at once. */
export function stepsFor(
  fate: CompositeFate,
  composite: KubeObject,
  now: number,
  isNameHeld = false,
): Step[] {
  if (fate.do === 'delete') return [{ do: 'delete', object: composite, propagation: fate.propagation }];
  const deleteAfter = deadlineOf(fate.graceMs, now);
  const until = deleteAfter ? `${isNameHeld ? 'at least ' : ''}${deleteAfter}` : 'it is deleted';
  const message = `Its claim is gone. It keeps running until ${until}, and binds again if the claim returns`;
  return [
    mark(composite, 'true', deleteAfter, isNameHeld),
    { do: 'event', object: composite, reason: 'Released', message },
  ];
}

/** For a claim that still has Leafward's finalizer after the release, because of an outage or a refused write. */
export function deferGrace(composite: KubeObject, graceMs: number | undefined, now: number): Step[] {
  const isSpent = !!graceMs && graceLeftMs(composite, now) < graceMs - SLACK_MS;
  return isSpent && !isGracePending(composite)
    ? [mark(composite, 'true', deadlineOf(graceMs, now), true)]
    : [];
}

/** If the XRD has lost its grace meanwhile, the deadline that was promised stands. */
export function startGrace(composite: KubeObject, graceMs: number | undefined, now: number): Step {
  const promised = annotationOf(composite, ANNOTATION.deleteAfter) ?? null;
  return mark(composite, 'true', promised && graceMs ? deadlineOf(graceMs, now) : promised);
}
