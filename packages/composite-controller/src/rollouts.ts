import type { Change } from '@leafward/core';
import { type KubeObject, refKey, sameJson } from '@leafward/model';
import { COMPOSITION, rolloutsIn } from '@leafward/model/api';
import { admissionTopic } from '@leafward/observation/composite/catalog';

// A rollout records its progress many times. Each record must wake only the composites that it lets move.

/** All that decides the revision of a composite that is not admitted. */
function gistOf(record: KubeObject | undefined) {
  const { paused, rollouts } = rolloutsIn(record);
  const gates = rollouts.map(({ revision, number, from, phase }) => ({
    revision,
    number,
    from,
    phase: phase === 'Halted' ? 'Progressing' : phase,
  }));
  return { paused, gates };
}

const admittedBy = (record: KubeObject | undefined) =>
  rolloutsIn(record).rollouts.flatMap(({ phase, admitted }) => (phase === 'Progressing' ? admitted : []));

/** The topics that a change of a CompositionRollout concerns. */
export function rolloutTopicsOf({ object, previous, deleted }: Change): string[] {
  const { name } = object.metadata;
  if (deleted || !previous || !sameJson(gistOf(object), gistOf(previous)))
    return [refKey({ ...COMPOSITION, name })];
  const earlier = new Set(admittedBy(previous));
  return admittedBy(object).flatMap((it) => (earlier.has(it) ? [] : admissionTopic(name, it)));
}
