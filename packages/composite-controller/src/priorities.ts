import { type Change, type Priority, priorityOf } from '@leafward/core';
import { digString, isDeleting, isOwned, type Manifest, machineryOf } from '@leafward/model';
import { COMPOSITION, COMPOSITION_REVISION, COMPOSITION_ROLLOUT } from '@leafward/model/api';

// An edit that reaches every composite goes behind the changes that concern only one. So do the echoes of its
// writes, or each composite would have a second turn before the next had its first.

const revisionOf = (composite: Manifest) =>
  digString(machineryOf(composite), 'compositionRevisionRef', 'name');

export function priorityOfComposite(change: Change): Priority {
  const { object, previous } = change;
  const before = previous && revisionOf(previous);
  const hasMovedOn = before && before !== revisionOf(object) && !isDeleting(object);
  return hasMovedOn ? 'background' : priorityOf(change);
}

/** Of a change to something that a composite has looked at. */
export function priorityOfInput({ object, previous, deleted }: Change): Priority {
  if ([COMPOSITION, COMPOSITION_REVISION, COMPOSITION_ROLLOUT].some(({ kind }) => kind === object.kind))
    return 'background';
  const hasNewSpec = previous && previous.metadata.generation !== object.metadata.generation;
  return hasNewSpec && isOwned(object) && !deleted && !isDeleting(object) ? 'background' : 'urgent';
}
