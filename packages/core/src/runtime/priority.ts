import { dig, isConditionTrue, isDeleting } from '@leafward/model';
import type { Change } from '../cache/cache.ts';
import type { Priority } from './queue.ts';

/** After a start, objects that look settled are checked behind those that have work to do. */
export function priorityOf({ object, initial }: Change): Priority {
  const settled =
    !isDeleting(object) &&
    isConditionTrue(object, 'Ready') &&
    dig(object, 'status', 'observedGeneration') === object.metadata.generation;
  return initial && settled ? 'background' : 'urgent';
}
