import { type KubeObject, timestamp, UserError } from '@leafward/model';
import {
  describeFailure,
  isProven,
  type Rollout,
  type Rollouts,
  revisionNumberOf,
  rolloutsIn,
} from '@leafward/model/api';
import { latestRevisionOf, rolloutInFocus, type Staging } from './standing.ts';

/** The CompositionRollout's new spec, if it changes, and what to tell the user. */
export type Steering = Readonly<{ store?: Rollouts; message: string }>;

const replacing = (record: Rollouts, old: Rollout, next: Rollout): Rollouts => ({
  ...record,
  rollouts: record.rollouts.includes(old)
    ? record.rollouts.map((rollout) => (rollout === old ? next : rollout))
    : [next, ...record.rollouts],
});

function focusOf(staging: Staging, now: number): Rollout {
  const latest = latestRevisionOf(staging);
  if (!latest)
    throw new UserError('nothing was changed: the latest edit has no revision yet; is Leafward running?');
  return rolloutInFocus(staging, latest, now);
}

export function decidePause(staging: Staging): Steering {
  const record = rolloutsIn(staging.record);
  return record.paused
    ? { message: 'was paused already' }
    : {
        store: { ...record, paused: true },
        message: 'is paused. Until it is resumed, no composite moves to a new revision',
      };
}

/** Makes the rollout take the present failures as it takes those from before it began. */
function excusing(rollout: Rollout): Rollout {
  const latest = Math.max(...rollout.failures.map(({ since }) => Date.parse(since)));
  const judgedSince = timestamp(new Date(Math.max(latest + 1000, Date.parse(rollout.judgedSince))));
  return { ...rollout, judgedSince, skipsFailed: true };
}

/** Lifts a pause if there is one, and else an undo or a halt: nobody who ends a pause means to bring back a bad revision. */
export function decideResume(staging: Staging, skipFailed: boolean, now: number): Steering {
  const record = { ...rolloutsIn(staging.record), paused: undefined };
  const wasPaused = rolloutsIn(staging.record).paused;
  const rollout = focusOf(staging, now);
  const revision = `revision ${rollout.number}`;
  const isStopped = rollout.phase === 'Halted' || rollout.phase === 'Undone';
  if (wasPaused && !(skipFailed && rollout.phase === 'Halted')) {
    const but = isStopped ? `, but ${revision} is still ${rollout.phase.toLowerCase()}` : '';
    return { store: record, message: `is resumed${but}` };
  }
  if (!isStopped) return { message: 'is not paused, halted or undone' };
  if (rollout.phase === 'Undone') {
    const store = replacing(record, rollout, { ...rollout, phase: 'Superseded' });
    return { store, message: `is no longer undone, and the rollout of ${revision} starts again` };
  }

  if (rollout.failures.length === 0) throw new UserError(`mend the Composition first: ${rollout.message}`);
  const standing = rollout.failures.find(({ hasLeft }) => !hasLeft);
  if (standing && !skipFailed) {
    throw new UserError(
      `nothing was changed: ${revision} still fails for ${describeFailure(standing)}. The rollout goes on by itself once that is healthy. To go on without it, add --skip-failed`,
    );
  }
  const next: Rollout = { ...(standing ? excusing(rollout) : rollout), phase: 'Progressing', failures: [] };
  return { store: replacing(record, rollout, next), message: `goes on with ${revision}` };
}

function revisionsToReturnTo(staging: Staging, rollout: Rollout, number: number | undefined): KubeObject[] {
  const older = staging.history.filter((revision) => revisionNumberOf(revision) < rollout.number);
  if (number !== undefined) {
    const named = older.filter((revision) => revisionNumberOf(revision) === number);
    if (named.length > 0) return named;
    throw new UserError(`--to-revision: there is no revision ${number} before revision ${rollout.number}`);
  }
  const from = older.filter(({ metadata }) => rollout.from.includes(metadata.name));
  const proven = older.find((revision) => isProven(rolloutsIn(staging.record), revision));
  if (from.length > 0) return from;
  if (proven) return [proven];
  throw new UserError(
    older.length > 0
      ? `no revision before revision ${rollout.number} completed its rollout; choose one with --to-revision`
      : `there is no revision before revision ${rollout.number} to return to`,
  );
}

export function decideUndo(staging: Staging, toRevision: number | undefined, now: number): Steering {
  const rollout = focusOf(staging, now);
  if (rollout.phase === 'Undone' && toRevision === undefined)
    return {
      message: `has revision ${rollout.number} undone already. To go further back, add --to-revision`,
    };
  const targets = revisionsToReturnTo(staging, rollout, toRevision);
  const undone: Rollout = {
    ...rollout,
    phase: 'Undone',
    from: targets.map(({ metadata }) => metadata.name),
    // Until the controller has counted, `status` must not take them all to be back.
    moved: Math.max(rollout.moved, 1),
    admitted: [],
    message: undefined,
    healthySince: undefined,
    endedAt: timestamp(new Date(now)),
  };
  return {
    store: replacing(rolloutsIn(staging.record), rollout, undone),
    message: `returns from revision ${rollout.number} to revision ${targets.map(revisionNumberOf).join(' or ')}, until it next changes`,
  };
}
