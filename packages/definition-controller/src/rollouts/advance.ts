import { blockersOf, isConditionTrue, isDeleting, isPaused, isProtected, timestamp } from '@leafward/model';
import { admissionNameOf, type Rollout, type RolloutSettings, stageSize } from '@leafward/model/api';
import { judge } from './judge.ts';
import type { Member, Observed } from './observed.ts';

/** At most so many composites are told to move at a time, which bounds the record and lets a halt stop the rest. */
export const MAX_ADMITTED = 400;

export type Situation = Pick<Observed, 'treeOf' | 'now'> &
  Readonly<{
    /** The composites that end up on the rollout's revision. */
    members: readonly Member[];
    settings: RolloutSettings;
    paused: boolean;
  }>;

export type Advanced = Readonly<{ rollout: Rollout; lookAgainAt?: number }>;

/** Those that an abandoned revision has already touched go first. Then those whose health will tell something. */
function inOrderOfAdmission({ from }: Rollout, waiting: readonly Member[]): string[] {
  const rankOf = ({ composite, currentName = '' }: Member) => {
    if (!from.includes(currentName)) return 0;
    if (!isConditionTrue(composite, 'Ready') || blockersOf(composite).length > 0) return 3;
    return isProtected(composite) ? 2 : 1;
  };
  return waiting
    .map((member) => ({ rank: rankOf(member), name: admissionNameOf(member.composite) }))
    .sort((a, b) => a.rank - b.rank || (a.name < b.name ? -1 : 1))
    .map(({ name }) => name);
}

/** Fills the stage up. That also replaces a composite that has left it. */
function admit(rollout: Rollout, waiting: readonly Member[], now: number): Rollout {
  const { admitted, size, moved } = rollout;
  const room = Math.min(size - moved, MAX_ADMITTED, waiting.length) - admitted.length;
  if (room <= 0 || admitted.length > MAX_ADMITTED / 2) return rollout;
  const known = new Set(admitted);
  const next = inOrderOfAdmission(rollout, waiting).filter((name) => !known.has(name));
  return {
    ...rollout,
    admitted: [...admitted, ...next.slice(0, room)],
    admittedAt: timestamp(new Date(now)),
    healthySince: undefined,
    message: undefined,
  };
}

/** A stage that would add no composite is left out. */
function nextStage(rollout: Rollout, now: number): Rollout {
  const { stages, stage, moved, admitted, total, judgedSince, startedAt } = rollout;
  const index = stages.findIndex((it, i) => i >= stage && stageSize(it, total) > moved + admitted.length);
  const time = timestamp(new Date(now));
  return {
    ...rollout,
    stage: index + 1,
    size: stageSize(stages[index] ?? '100%', total),
    stageStartedAt: time,
    // What an abandoned revision broke, this one has to mend.
    judgedSince: judgedSince < startedAt || judgedSince > time ? judgedSince : time,
    skipsFailed: undefined,
  };
}

export const ended = (rollout: Rollout, phase: 'Complete' | 'Superseded', now: number): Rollout => ({
  ...rollout,
  phase,
  admitted: [],
  message: undefined,
  healthySince: undefined,
  endedAt: timestamp(new Date(now)),
});

/** One step of a rollout that is under way. */
export function advance(before: Rollout, situation: Situation): Advanced {
  const { settings, paused, now } = situation;
  const living = situation.members.filter(({ composite }) => !isDeleting(composite));
  const members = living.filter(({ composite }) => !isPaused(composite));
  const waiting = members.filter(({ currentName }) => currentName !== before.revision);
  const names = new Set(waiting.map(({ composite }) => admissionNameOf(composite)));
  const moved = members.length - waiting.length;
  const counted: Rollout = {
    ...before,
    moved,
    total: members.length,
    admitted: before.admitted.filter((name) => names.has(name)),
    healthySince: moved > before.moved ? undefined : before.healthySince,
  };
  const unsettled = { ...counted, admitted: [], healthySince: undefined, message: undefined };
  if ('problem' in settings) return { rollout: { ...unsettled, phase: 'Halted', message: settings.problem } };

  const { failures, waitsFor, failsAt, changedAt } = judge(counted, members, settings, situation);
  if (failures.length > 0) return { rollout: { ...unsettled, phase: 'Halted', failures } };

  const going: Rollout = { ...counted, phase: 'Progressing', failures: [], message: undefined };
  // The clock of those that are admitted starts again with `resume`.
  if (paused) {
    const healthySince = waitsFor || going.admitted.length > 0 ? undefined : going.healthySince;
    return { rollout: { ...going, admitted: [], healthySince }, lookAgainAt: failsAt };
  }
  if (members.length === 0 && living.length > 0)
    return { rollout: { ...going, healthySince: undefined, message: 'all of its composites are paused' } };

  const open = (rollout: Rollout) => ({ rollout, lookAgainAt: failsAt ?? now + settings.timeoutMs });
  const filled = admit(going, waiting, now);
  if (filled !== going) return open(filled);
  if (waitsFor) return open({ ...going, healthySince: undefined, message: waitsFor });

  const healthySince = going.healthySince ?? new Date(now).toISOString();
  const soakEnds = Math.max(Date.parse(healthySince), changedAt) + settings.soakMs;
  if (moved + going.admitted.length > 0 && soakEnds > now)
    return { rollout: { ...going, healthySince, message: 'healthy, and soaking' }, lookAgainAt: soakEnds };

  // What was made during the last stage follows when the rollout is complete.
  if (going.stage >= going.stages.length || waiting.length === going.admitted.length)
    return { rollout: ended(going, 'Complete', now) };
  return open(admit(nextStage(going, now), waiting, now));
}
