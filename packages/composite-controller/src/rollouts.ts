import type { Change } from '@leafward/core';
import { type KubeObject, refKey, sameJson } from '@leafward/model';
import { COMPOSITION, isUnderWay, type Rollout, rolloutsIn } from '@leafward/model/api';
import { admissionTopic, completionTopic } from '@leafward/observation/composite/catalog';

// A rollout records its progress many times. Each record must wake only the composites that it lets move.

/** All that decides the revision of a composite that is not admitted, once these rollouts are `completed`. */
function gistOf(record: KubeObject | undefined, completed: readonly Rollout[] = []) {
  const { paused, rollouts } = rolloutsIn(record);
  const gates = rollouts.map((rollout) => {
    const { revision, number, from } = rollout;
    const phase = completed.includes(rollout) ? 'Complete' : rollout.phase;
    return { revision, number, from, phase: phase === 'Halted' ? 'Progressing' : phase };
  });
  return { paused, gates };
}

const admittedBy = (record: KubeObject | undefined) =>
  rolloutsIn(record).rollouts.flatMap(({ phase, admitted }) => (phase === 'Progressing' ? admitted : []));

/** The topics that a change of a CompositionRollout concerns. */
export function rolloutTopicsOf({ object, previous, deleted }: Change): string[] {
  const { name } = object.metadata;
  const { rollouts } = rolloutsIn(object);
  const completed = rolloutsIn(previous).rollouts.filter(
    (it, i) => isUnderWay(it) && rollouts[i]?.phase === 'Complete',
  );
  if (deleted || !previous || !sameJson(gistOf(object), gistOf(previous, completed)))
    return [refKey({ ...COMPOSITION, name })];
  const earlier = new Set(admittedBy(previous));
  return [
    ...admittedBy(object).flatMap((it) => (earlier.has(it) ? [] : admissionTopic(name, it))),
    ...completed.map(({ revision }) => completionTopic(revision)),
  ];
}
