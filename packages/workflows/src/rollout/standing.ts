import { contentOf } from '@leafward/definition/revisions';
import { type KubeObject, sameJson } from '@leafward/model';
import {
  isStaged,
  leadingRollout,
  needsRollout,
  newRollout,
  type Rollout,
  type RolloutState,
  revisionNumberOf,
  rolloutOf,
  rolloutStateOf,
  rolloutsIn,
} from '@leafward/model/api';

/** A Composition, with all that its rollouts are made of. */
export type Staging = Readonly<{
  composition: KubeObject;
  /** Newest first. */
  history: readonly KubeObject[];
  record: KubeObject | undefined;
}>;

/** `Pending` until the controller has taken up the latest edit. `Unstaged` if that goes to all composites at once. */
export type Standing =
  RolloutState | Readonly<{ composition: string; phase: 'Pending' | 'Unstaged'; summary: string }>;

/** The revision of the Composition's present content, once there is one. */
export function latestRevisionOf({ composition, history: [newest] }: Staging): KubeObject | undefined {
  if (!newest) return undefined;
  // Crossplane 1.x leaves annotations out of a revision.
  const ignored = isStaged(newest) ? {} : { annotations: undefined };
  const essenceOf = (object: KubeObject) => ({ ...contentOf(object), ...ignored });
  return sameJson(essenceOf(newest), essenceOf(composition)) ? newest : undefined;
}

/** The rollout that a command is about: one that is halted or under way, and else that of the latest revision. */
export function rolloutInFocus(staging: Staging, latest: KubeObject, now: number): Rollout {
  const record = rolloutsIn(staging.record);
  const own = rolloutOf(record, latest);
  if (!own) return newRollout(latest.metadata.name, revisionNumberOf(latest), now);
  return leadingRollout([own, ...record.rollouts]) ?? own;
}

/** Never that of an earlier edit, so that a script may ask right after `kubectl apply`. */
export function standingOf(staging: Staging): Standing {
  const { composition } = staging;
  const { name } = composition.metadata;
  const record = rolloutsIn(staging.record);
  const latest = latestRevisionOf(staging);
  if (!latest) return { composition: name, phase: 'Pending', summary: 'its latest edit has no revision yet' };
  if (rolloutOf(record, latest))
    return rolloutStateOf(name, rolloutInFocus(staging, latest, 0), record.paused);
  const revision = `revision ${revisionNumberOf(latest)}`;
  return needsRollout(record, composition, latest)
    ? {
        composition: name,
        phase: 'Pending',
        summary: `Leafward has not begun the rollout of ${revision} yet`,
      }
    : {
        composition: name,
        phase: 'Unstaged',
        summary: `${revision} has no stages, and goes to all composites at once`,
      };
}

/** Whether it stays as it is until a person acts, or the cause of a halt goes away. A pause is waited out. */
export const isSettled = (standing: Standing): boolean =>
  standing.phase === 'Undone'
    ? standing.moved === 0
    : !['Pending', 'Progressing', 'Paused'].includes(standing.phase);
