import { contentOf } from '@leafward/definition/revisions';
import { isDeleting, isPaused, type JsonObject, type KubeObject, sameJson } from '@leafward/model';
import {
  type Gate,
  gatedRevision,
  isRolloutOf,
  isStaged,
  isUnderWay,
  leadingRollout,
  needsRollout,
  type Rollout,
  type RolloutState,
  type Rollouts,
  rolloutOf,
  rolloutSettingsOf,
  rolloutStateOf,
  rolloutsIn,
  stagesOf,
} from '@leafward/model/api';
import { type Advanced, advance, ended } from './advance.ts';
import { begin } from './begin.ts';
import type { Member, Observed } from './observed.ts';
import { reportOn } from './report.ts';

/** How many rollouts that have ended are remembered. */
export const MAX_HISTORY = 20;

export type Plan = Readonly<{
  /** The new spec of the CompositionRollout, if it has changed. */
  store?: Rollouts;
  remove?: boolean;
  /** For the Composition. */
  annotate?: JsonObject;
  /** The rollouts that have changed their phase or stage. */
  announce: readonly RolloutState[];
  lookAgainAt?: number;
}>;

/** After an undo, `moved` counts those that have yet to return. */
function countReturns(
  rollout: Rollout,
  members: readonly Member[],
  gate: Pick<Gate, 'composition' | 'record'>,
): Rollout {
  const active = members.filter(({ composite }) => !isPaused(composite) && !isDeleting(composite));
  const away = active.filter((it) => gatedRevision({ ...it, ...gate })?.metadata.name !== it.currentName);
  const hasNews = away.length !== rollout.moved;
  return hasNews ? { ...rollout, moved: away.length, total: active.length } : rollout;
}

function advanceAll(composition: KubeObject, record: Rollouts, observed: Observed) {
  const { history, now } = observed;
  const wanted = [
    ...new Set([history[0] ?? [], ...observed.members.map((it) => it.matching[0] ?? [])].flat()),
  ];
  const membersOf = (revision: KubeObject) =>
    observed.members.filter(({ matching, currentName }) => matching[0] === revision && currentName);
  // Crossplane 1.x does not copy a Composition's annotations to its revisions.
  const sourceOf = (revision: KubeObject) => (isStaged(revision) ? revision : composition);

  const begun = wanted
    .filter((revision) => !rolloutOf(record, revision))
    .flatMap((revision) => {
      const stages = stagesOf(sourceOf(revision));
      const rollout = begin(revision, stages, membersOf(revision), record.rollouts, observed);
      if (needsRollout(record, composition, revision)) return [rollout];
      // It goes to all at once. That is recorded only so that an earlier rollout is no longer the latest.
      return observed.record && revision === history[0] ? [ended(rollout, 'Complete', now)] : [];
    });
  return [...begun, ...record.rollouts].map((rollout): Advanced & { isWanted: boolean } => {
    const revision =
      rollout.phase === 'Superseded' ? undefined : wanted.find((it) => isRolloutOf(it, rollout));
    if (!revision)
      return { rollout: isUnderWay(rollout) ? ended(rollout, 'Superseded', now) : rollout, isWanted: false };
    const members = membersOf(revision);
    if (rollout.phase === 'Undone')
      return { rollout: countReturns(rollout, members, { composition, record }), isWanted: true };
    if (!isUnderWay(rollout)) return { rollout, isWanted: true };
    const settings = rolloutSettingsOf(sourceOf(revision));
    return {
      ...advance(rollout, { ...observed, members, settings, paused: !!record.paused }),
      isWanted: true,
    };
  });
}

export function decide(observed: Observed): Plan {
  const { composition, history, mayAnnotate } = observed;
  // The record outlives its Composition as the revisions do, so that applying that again lifts no halt.
  if (!composition) return { remove: observed.record && history.length === 0, announce: [] };
  const [newest] = history;
  if (!newest || isDeleting(composition)) return { announce: [] };

  const record = rolloutsIn(observed.record);
  const steps = advanceAll(composition, record, observed);
  const kept = steps.filter(({ isWanted }, i) => isWanted || i < MAX_HISTORY);
  const next = { ...record, rollouts: kept.map(({ rollout }) => rollout) };
  const stateOf = (rollout: Rollout) => rolloutStateOf(composition.metadata.name, rollout, record.paused);
  const isNews = ({ revision, number, phase, stage }: Rollout) =>
    !record.rollouts.some((it) =>
      sameJson([it.revision, it.number, it.phase, it.stage], [revision, number, phase, stage]),
    );
  const times = steps.flatMap(({ lookAgainAt }) => lookAgainAt ?? []);

  const leading = leadingRollout(
    kept.flatMap(({ rollout, isWanted }) => (isWanted ? [stateOf(rollout)] : [])),
  );
  const shown = leading?.phase === 'Complete' && !isStaged(composition) ? undefined : leading;
  // Until the Composition's edit has its revision, the old generation in the report says that it is behind.
  const isCaughtUp = sameJson(contentOf(composition).spec, contentOf(newest).spec);
  return {
    store: sameJson(next, record) ? undefined : next,
    annotate: mayAnnotate && isCaughtUp ? reportOn(composition, shown) : undefined,
    announce: next.rollouts.filter(isNews).map(stateOf),
    lookAgainAt: times.length > 0 ? Math.min(...times) : undefined,
  };
}
