import { controllerOf, isDeleting, type KubeObject, LABEL, labelOf } from '@leafward/model';
import type { Snapshot } from '../snapshot.ts';
import type { Planned } from './plan.ts';

/** The object, unless it has gone or been released. */
export function remainsOf(
  snapshot: Snapshot,
  { object: ref, uid, resource, outcome }: Planned,
): KubeObject[] {
  const object = snapshot.get(ref);
  if (object?.metadata.uid !== uid) return [];
  const isLetGo = resource ? !controllerOf(object) : labelOf(object, LABEL.released) !== undefined;
  return isLetGo && !isDeleting(object) && (outcome === 'released' || outcome === 'blocked') ? [] : [object];
}

/** Whether this much of a plan has come about. What cannot be read just now is not gone. */
export const isDone = (snapshot: Snapshot, planned: Planned): boolean =>
  !snapshot.isHidden(planned.object) && remainsOf(snapshot, planned).length === 0;
