import { ANNOTATION, type KubeObject, LABEL, labelOf, timestamp } from '@leafward/model';
import type { CompositeFate } from '@leafward/model/api';
import type { Step } from './plan.ts';

export const isReleased = (composite: KubeObject): boolean =>
  labelOf(composite, LABEL.released) !== undefined;

const mark = (object: KubeObject, released: 'true' | null, deleteAfter: string | null): Step => ({
  do: 'patch',
  object,
  patch: {
    metadata: {
      labels: { [LABEL.released]: released },
      annotations: { [ANNOTATION.deleteAfter]: deleteAfter },
    },
  },
});

export const unrelease = (composite: KubeObject): Step[] =>
  isReleased(composite) ? [mark(composite, null, null)] : [];

/** A grace counts from now, when the claim's name comes free, since only then can anyone apply it again. */
export function stepsFor(fate: CompositeFate, composite: KubeObject, now: number): Step[] {
  if (fate.do === 'delete') return [{ do: 'delete', object: composite, propagation: fate.propagation }];
  const deadline = new Date(now + (fate.graceMs ?? Number.NaN));
  const deleteAfter = Number.isNaN(deadline.getTime()) ? null : timestamp(deadline);
  const message = `Its claim is gone. It keeps running until ${deleteAfter ?? 'it is deleted'}, and binds again if the claim returns`;
  return [
    mark(composite, 'true', deleteAfter),
    { do: 'event', object: composite, reason: 'Released', message },
  ];
}
