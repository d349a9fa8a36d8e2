import { refKey } from '@leafward/model/object';
import type { Planned, PlannedStep } from '@leafward/teardown';
import type { ObjectDocument } from '../../documents.ts';

export type Stage = Readonly<{
  title: string;
  steps: readonly PlannedStep[];
  entries: readonly Planned[];
  left: readonly Planned[];
}>;

/** The plan's waves, and then what it found blocked, each with what is still to go. */
export function stagesOf({ plan, teardown }: ObjectDocument): Stage[] {
  const done = new Set(teardown?.stages.flatMap((stage) => stage.done));
  return [
    ...plan.waves.map((entries, i) => ({ title: `Wave ${i + 1}`, entries })),
    ...(plan.blocked.length > 0 ? [{ title: 'Then', entries: plan.blocked }] : []),
  ].map((stage, i) => ({
    ...stage,
    steps: plan.steps.filter(({ wave }) => wave === i),
    left: stage.entries.filter(({ uid }) => !done.has(uid)),
  }));
}

export type Turn = Planned & Readonly<{ wave?: number }>;

/** By key: when each object goes, and what becomes of it. */
export const turnsOf = ({ waves, blocked }: ObjectDocument['plan']): ReadonlyMap<string, Turn> =>
  new Map(
    [...waves.flatMap((wave, i) => wave.map((entry) => ({ ...entry, wave: i + 1 }))), ...blocked].map(
      (turn) => [refKey(turn.object), turn],
    ),
  );
