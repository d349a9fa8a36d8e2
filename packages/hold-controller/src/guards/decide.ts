import {
  ANNOTATION,
  available,
  conditionOf,
  describe,
  describeRef,
  FINALIZER,
  finalizersOf,
  hasFinalizer,
  isDeleting,
  isProtected,
  type KubeObject,
  notReady,
  type ObjectRef,
  refOf,
  type Wait,
  waitOn,
} from '@leafward/model';
import { type GuardedSubject, guardSpecOf, outlastsOwnDelete, refusesSubject } from '@leafward/teardown';
import { letGo, type Plan, type Step } from '../holders/plan.ts';
import type { Want } from '../marks/wants.ts';

/** All that is known before the dependents are read. */
export type Situation = GuardedSubject &
  Readonly<{
    guard: KubeObject;
    subject?: KubeObject;
    /** The subject is deleted, or is beneath or inside something that is. */
    isSubjectLeaving: boolean;
    msUntilAlone: number;
  }>;

/** `dependents` are the first few. */
export type Observed = Situation & Readonly<{ dependents: readonly KubeObject[] }>;

export type GuardPlan = Plan & Readonly<{ deletesDependents?: boolean }>;

/** The reasons of the Ready condition under which dependents exist. */
const GUARDING = 'Guarding';
const WAITING = 'DependentsRemain';

export function subjectOf(guard: KubeObject): ObjectRef {
  const { subject } = guardSpecOf(guard);
  return { ...subject, namespace: subject.namespace || undefined };
}

export function guardWants(guard: KubeObject, hasDependents: boolean, heedsFinalizer: boolean): Want[] {
  const { dependents } = guardSpecOf(guard);
  const base = { target: subjectOf(guard), kinds: [refOf(guard)] };
  const kinds = [...new Set(dependents.map(({ kind }) => kind))].join(' and ');
  const cause = `${kinds} objects depend on it, says ${describe(guard)}. Delete those first, or set its strategy to Cascading`;
  const refuses = hasDependents && refusesSubject(guard, heedsFinalizer);
  return [{ ...base, mark: 'guarded' }, ...(refuses ? [{ ...base, mark: 'inUse', cause } as const] : [])];
}

const isDeletedWithSubject = ({ subject, isSubjectLeaving, msUntilAlone }: Situation) =>
  !!subject && (isSubjectLeaving || msUntilAlone > 0);

/** A deleted guard that lets go whatever its dependents are, so that one whose dependents cannot be read can go. */
export const isOver = (situation: Situation): boolean =>
  isDeleting(situation.guard) &&
  !(
    hasFinalizer(situation.guard, FINALIZER.guarding) &&
    (isDeletedWithSubject(situation) || outlastsOwnDelete(situation))
  );

function waitFor(dependent: KubeObject): Wait {
  const wait = isDeleting(dependent)
    ? waitOn(dependent, 'Deleting', `${describe(dependent)} is being deleted`)
    : waitOn(dependent, 'DependentsRemain', `${describe(dependent)} depends on the subject`);
  return { ...wait, resource: undefined };
}

export function decideGuard(observed: Observed): GuardPlan {
  const { guard, subject, dependents, heedsFinalizer } = observed;
  const target = subjectOf(guard);
  const name = describeRef(target);
  const hasDependents = dependents.length > 0;
  const isDone = !hasDependents && (!subject || isDeleting(subject) || !isDeletedWithSubject(observed));
  if (isOver(observed) || (isDeleting(guard) && isDone)) return { steps: letGo(target, FINALIZER.guarding) };

  // It holds nothing before it has its finalizer, or it could vanish under a subject that relies on it.
  const patch = { metadata: { finalizers: [...finalizersOf(guard), FINALIZER.guarding] } };
  const prepare: Step[] = hasFinalizer(guard, FINALIZER.guarding) ? [] : [{ action: 'patch', patch }];
  const hold: Step[] = [
    ...prepare,
    { action: 'want', wants: guardWants(guard, hasDependents, heedsFinalizer) },
  ];
  const awaitMarks: Step = { action: 'awaitMarks', target };
  const waiting = (message: string) => ({
    ready: { ...available(), reason: WAITING, message },
    waits: dependents.map(waitFor),
    isProgress: conditionOf(guard, 'Ready')?.reason === WAITING,
  });

  if (!subject) return { steps: hold, ready: notReady('Waiting', `${name} does not exist`) };
  if (isDeleting(guard) && !isDeletedWithSubject(observed)) {
    const wayOut = `To end it sooner, annotate it with ${ANNOTATION.allowOrphan}=true`;
    return { steps: hold, ...waiting(`It lasts until nothing depends on ${name}. ${wayOut}`) };
  }
  if (!isDeleting(subject))
    return {
      steps: [...hold, awaitMarks],
      ready: hasDependents ? { ...available(), reason: GUARDING } : available(),
    };
  if (!hasDependents) {
    const ready = notReady('Done', `Nothing depends on ${name} any more`);
    return { steps: [...prepare, { action: 'want', wants: [] }, awaitMarks], ready };
  }
  const deletesDependents = guardSpecOf(guard).strategy === 'Cascading' && !isProtected(subject);
  const wayOut = deletesDependents
    ? 'They are being deleted'
    : 'Delete them, or set spec.strategy to Cascading';
  return { steps: hold, deletesDependents, ...waiting(`${name} waits for its dependents. ${wayOut}`) };
}
