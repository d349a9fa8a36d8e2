import { claimRefOf, describe, describeRef, keyOf, refKey, refOf, timestamp } from '@leafward/model';
import { admissionNameOf, type Rollout, type RolloutFailure, type RolloutTimes } from '@leafward/model/api';
import type { Member, Observed } from './observed.ts';
import { type Health, healthOf, type Trouble } from './troubles.ts';

const MAX_FAILURES = 20;
const MAX_MESSAGE = 500;

export type Verdict = Readonly<{
  failures: RolloutFailure[];
  /** What keeps the stage from being healthy, and has not failed yet. */
  waitsFor?: string;
  /** When the first of those waits becomes a failure. */
  failsAt?: number;
  changedAt: number;
}>;

type Finding = Readonly<{ member: Member; trouble: Omit<Trouble, 'severity'>; failsAt: number }>;
type Patient = Readonly<{ member: Member; health: Health; hasMoved: boolean }>;

const failureOf = ({ member: { composite }, trouble }: Finding): RolloutFailure => ({
  composite: refOf(composite),
  claim: claimRefOf(composite),
  reason: trouble.reason,
  message: trouble.message.slice(0, MAX_MESSAGE),
  since: timestamp(new Date(trouble.since)),
});

/** Why the composite's health does not tell of the revision yet. */
function unconfirmed({ health, hasMoved }: Patient): string | undefined {
  if (health.behind) return `${describe(health.behind)} has not acted on its latest spec`;
  // One that fails before it renders never records a revision.
  const isStuck = health.troubles.some(({ reason }) => reason === 'Error');
  return hasMoved || isStuck ? undefined : 'it has not taken the revision';
}

/** Judges the composites that have the rollout's revision, or have been told to take it. */
export function judge(
  rollout: Rollout,
  members: readonly Member[],
  { soakMs, timeoutMs }: RolloutTimes,
  { treeOf, now }: Pick<Observed, 'treeOf' | 'now'>,
): Verdict {
  const admitted = new Set(rollout.admitted);
  const patients = members.flatMap((member): Patient[] => {
    const hasMoved = member.currentName === rollout.revision;
    return hasMoved || admitted.has(admissionNameOf(member.composite))
      ? [{ member, hasMoved, health: healthOf(treeOf(member.composite), rollout.stageStartedAt) }]
      : [];
  });
  const stageStart = Date.parse(rollout.stageStartedAt);
  const judgedSince = Date.parse(rollout.judgedSince);
  // An old trouble is excused only once some composite shows that the revision can work.
  const excuses =
    rollout.skipsFailed || patients.some(({ health, hasMoved }) => hasMoved && health.troubles.length === 0);

  function findingsOf(patient: Patient): Finding[] {
    const { member, health, hasMoved } = patient;
    const lag = unconfirmed(patient);
    const findings = health.troubles.flatMap((trouble) => {
      const since = Date.parse(trouble.since);
      if (since < judgedSince && excuses) return [];
      const isFault = trouble.severity === 'fault' && since >= judgedSince && hasMoved && !lag;
      const isSetback = trouble.severity !== 'delay' && since >= stageStart && hasMoved && !lag;
      const patience = isSetback ? Math.min(soakMs, timeoutMs) : timeoutMs;
      return [{ member, trouble, failsAt: isFault ? now : Math.max(since, stageStart) + patience }];
    });
    // Once the stage is healthy, a status that is behind tells of a user's edit, and not of the revision.
    const failsAt = Date.parse(rollout.admittedAt) + timeoutMs;
    if (!lag || rollout.healthySince || (rollout.skipsFailed && failsAt <= now)) return findings;
    const trouble = { reason: 'NoProgress', message: lag, since: rollout.admittedAt };
    return [...findings, { member, trouble, failsAt }];
  }

  // A failure stands until its composite is healthy, so deleting the one that broke lets no other be broken.
  const earlier = new Map(rollout.failures.map((failure) => [refKey(failure.composite), failure]));
  const failures: RolloutFailure[] = [];
  let waiting: Finding | undefined;
  for (const patient of patients) {
    const key = keyOf(patient.member.composite);
    const [first] = findingsOf(patient).sort((a, b) => a.failsAt - b.failsAt);
    const hadFailed = earlier.delete(key);
    if (!first) continue;
    if (hadFailed || first.failsAt <= now) failures.push(failureOf(first));
    else if (!waiting || first.failsAt < waiting.failsAt) waiting = first;
  }
  for (const failure of earlier.values()) failures.push({ ...failure, hasLeft: true });

  const whose = ({ member: { composite } }: Finding) =>
    describeRef(claimRefOf(composite) ?? refOf(composite));
  return {
    failures: failures
      .sort(
        (a, b) => b.since.localeCompare(a.since) || refKey(a.composite).localeCompare(refKey(b.composite)),
      )
      .slice(0, MAX_FAILURES),
    waitsFor: waiting && `waiting for ${whose(waiting)}: ${waiting.trouble.message.slice(0, MAX_MESSAGE)}`,
    failsAt: waiting?.failsAt,
    changedAt: patients.reduce((latest, { health }) => Math.max(latest, health.changedAt), 0),
  };
}
