import { describeRef, listSome } from '@leafward/model';
import type { Plan, Planned } from '@leafward/teardown';
import type { Change } from './document.ts';

export function changeOfPlanned({ object, resource, outcome, after, note }: Planned): Change {
  const remarks = [after.length > 0 && `after ${listSome(after)}`, note].filter(Boolean).join('; ');
  return {
    outcome: outcome === 'blocked' ? 'withheld' : outcome,
    object,
    resource,
    note: remarks || undefined,
  };
}

/** The plan of a delete, in the terms of the plan of a change. */
export function changesOfDelete({ object, refused, waves, steps, blocked, causes }: Plan): Change[] {
  const why =
    causes
      .map((cause) => `${describeRef({ apiVersion: '', name: '', ...cause.object })}: ${cause.message}`)
      .join('; ') || undefined;
  if (refused) return [{ outcome: 'refused', object, note: `its delete is refused. ${why ?? ''}`.trim() }];
  const waiting = blocked
    .map(changeOfPlanned)
    .map((change, i) => (i === 0 ? { ...change, note: why } : change));
  const made = steps.map(
    ({ object, resource, note }): Change => ({ outcome: 'created', object, resource, note }),
  );
  return [...made, ...waves.flat().map(changeOfPlanned), ...waiting];
}
