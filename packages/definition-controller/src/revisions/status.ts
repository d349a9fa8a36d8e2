import type { StatusUpdate } from '@leafward/core';
import { compositionProblems } from '@leafward/functions';
import { isDeleting } from '@leafward/model';
import { COMPOSITION, settingProblems } from '@leafward/model/api';
import type { Observed } from './decide.ts';

// A Composition has no status, so all that there is to say is an event.

export function status({ composition, makesRevisions }: Observed): StatusUpdate | undefined {
  if (!composition || isDeleting(composition) || !makesRevisions) return undefined;
  const message = [
    ...settingProblems(composition),
    ...compositionProblems(COMPOSITION.parse(composition).spec),
  ].join('; ');
  return message ? { object: composition, warning: { reason: 'InvalidComposition', message } } : undefined;
}

export const failureStatus = (message: string, observed: Observed | undefined): StatusUpdate | undefined =>
  observed?.composition && { object: observed.composition, warning: { reason: 'CreateRevision', message } };
