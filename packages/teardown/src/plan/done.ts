import {
  controllerOf,
  isDeleting,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  pendingStepsOf,
} from '@leafward/model';
import { isReleasedComposite } from '@leafward/model/api';
import type { Snapshot } from '../snapshot.ts';
import type { Plan, Planned, PlannedStep } from './plan.ts';

/** The object, unless it has gone or been released. */
export function remainsOf(
  snapshot: Snapshot,
  { object: ref, uid, resource, outcome }: Planned,
): KubeObject[] {
  const object = snapshot.get(ref);
  if (object?.metadata.uid !== uid) return [];
  const owner = controllerOf(object);
  const isLetGo = resource
    ? !owner || isReleasedComposite(owner)
    : labelOf(object, LABEL.released) !== undefined;
  return isLetGo && !isDeleting(object) && (outcome === 'released' || outcome === 'blocked') ? [] : [object];
}

/** Whether this much of a plan has come about. What cannot be read just now is not gone. */
export const isDone = (snapshot: Snapshot, planned: Planned): boolean =>
  !snapshot.isHidden(planned.object) && remainsOf(snapshot, planned).length === 0;

/** Whether a live successor of the deleted object has taken over some of what is left, as after `leafward restore`. */
export const isUndone = (snapshot: Snapshot, deleted: KubeObject, left: readonly KubeObject[]): boolean =>
  left.some((object) => {
    const line = [snapshot.rootOf(object), ...snapshot.lineageOf(object)];
    const isSuccessor = (it: KubeObject) =>
      keyOf(it) === keyOf(deleted) && it.metadata.uid !== deleted.metadata.uid;
    return line.some(isSuccessor) && !line.some(isDeleting);
  });

/** Whether the composite is past this `before-delete` step, which may also have been skipped. */
export function isStepOver(snapshot: Snapshot, { owner }: PlannedStep): boolean {
  const composite = snapshot.get(owner.object);
  if (composite?.metadata.uid !== owner.uid) return !snapshot.isHidden(owner.object);
  return !pendingStepsOf(composite).some(({ name }) => name === owner.name);
}

/** One thing to wait for, and the word for what has then become of it. */
export type Expected = Pick<Planned, 'object' | 'resource'> &
  Readonly<{ id: string; ending: string; isOver(snapshot: Snapshot): boolean }>;

export type Stage = Readonly<{ title: string; entries: readonly Expected[] }>;

/** A plan's steps, its waves, and then what it found blocked, in the order in which they come about. */
export function stagesOf({ waves, blocked, steps }: Plan): Stage[] {
  const ofStep = (step: PlannedStep): Stage => ({
    title: `step ${step.resource}`,
    entries: [
      {
        ...step,
        id: `${step.owner.uid} ${step.owner.name}`,
        ending: 'finished',
        isOver: (now) => isStepOver(now, step),
      },
    ],
  });
  const ofObject = (planned: Planned): Expected => ({
    ...planned,
    id: planned.uid,
    ending: planned.outcome === 'blocked' ? 'is gone' : planned.outcome,
    isOver: (now) => isDone(now, planned),
  });
  return [...waves, blocked]
    .flatMap((wave, i) => [
      ...steps.filter((step) => step.wave === i).map(ofStep),
      { title: i < waves.length ? `wave ${i + 1}` : 'then', entries: wave.map(ofObject) },
    ])
    .filter(({ entries }) => entries.length > 0);
}
