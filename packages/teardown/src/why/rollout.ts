import {
  isComposite,
  isDeleting,
  type KubeObject,
  type Manifest,
  membersOf,
  type ObjectRef,
  sameKind,
  selectionOf,
} from '@leafward/model';
import {
  COMPOSITION,
  COMPOSITION_ROLLOUT,
  currentRolloutOf,
  isUnderWay,
  type RolloutState,
} from '@leafward/model/api';
import type { Snapshot } from '../snapshot.ts';
import type { Finding, Remedy } from './finding.ts';

/** The CompositionRollout that decides the object's revision, or that is about this Composition. */
export function rolloutRefsOf(object: Manifest): ObjectRef[] {
  const { compositionRef, compositionUpdatePolicy } = isComposite(object) ? selectionOf(object) : {};
  const name = sameKind(object, COMPOSITION) ? object.metadata.name : compositionRef?.name;
  const { apiVersion, kind } = COMPOSITION_ROLLOUT;
  return name && compositionUpdatePolicy !== 'Manual' ? [{ apiVersion, kind, name }] : [];
}

const compositionRefOf = ({ composition }: RolloutState): ObjectRef => ({
  apiVersion: COMPOSITION.apiVersion,
  kind: COMPOSITION.kind,
  name: composition,
});

/** What a person can do about a rollout that has stopped. */
export function rolloutRemedies(state: RolloutState): Remedy[] {
  const remedy = (
    purpose: string,
    verb: string,
    object = compositionRefOf(state),
    ...args: string[]
  ): Remedy => ({
    purpose,
    program: 'leafward',
    verb,
    object,
    args,
  });
  if (state.phase === 'Paused') return [remedy('go on', 'rollout resume')];
  if (state.phase === 'Undone') return [remedy(`try revision ${state.number} again`, 'rollout resume')];
  if (state.phase !== 'Halted' || state.failures.length === 0) return [];
  const failed = state.failures.find(({ hasLeft }) => !hasLeft);
  const undo = remedy('take the revision back', 'rollout undo');
  if (!failed) return [undo, remedy('or try it on other composites', 'rollout resume')];
  return [
    remedy('see what is wrong', 'why', failed.claim ?? failed.composite),
    undo,
    remedy('or go on in spite of it', 'rollout resume', undefined, '--skip-failed'),
  ];
}

function findingOf(state: RolloutState, object: KubeObject): Finding {
  const current = selectionOf(object).compositionRevisionRef?.name;
  const isComposition = sameKind(object, COMPOSITION);
  const hasMoved = current === state.revision;
  const place = hasMoved ? 'has that revision' : `stays on ${current} meanwhile`;
  const isHalted = state.phase === 'Halted';
  return {
    object: compositionRefOf(state),
    reason: isHalted ? 'RolloutHalted' : 'Rollout',
    message:
      isComposition || !current || state.phase === 'Undone'
        ? state.summary
        : `${state.summary}. ${object.metadata.name} ${place}`,
    since: state.endedAt ?? state.startedAt,
    remedies: rolloutRemedies(state).filter(({ verb }) => isComposition || verb !== 'why'),
    causes: [],
    advisory: !isHalted,
  };
}

/** Adds the rollouts that keep the object, or a composite beneath it, from its Composition's latest edit. */
export function withRollouts(snapshot: Snapshot, object: KubeObject, found: Finding): Finding {
  if (isDeleting(object) || !snapshot.hasAny(COMPOSITION_ROLLOUT)) return found;
  const byComposition = new Map<string, Finding>();
  for (const member of membersOf(snapshot.treeOf(object))) {
    const record = snapshot.get(rolloutRefsOf(member)[0]);
    const state = record && currentRolloutOf(record);
    if (state && (isUnderWay(state) || state.phase === 'Undone') && !byComposition.has(state.composition))
      byComposition.set(state.composition, findingOf(state, member));
  }
  const [first, ...others] = byComposition.values();
  if (!first) return found;
  if (found.reason === 'Ready' && found.causes.length === 0 && sameKind(object, COMPOSITION)) return first;
  // A finding with no causes is a root cause, and must stay one.
  const own = found.causes.length > 0 || found.reason === 'Ready' ? found.causes : [found];
  const top = own.includes(found)
    ? { ...found, reason: 'Ready' as const, message: 'not being deleted', remedies: [] }
    : found;
  return { ...top, causes: [...own, first, ...others] };
}
