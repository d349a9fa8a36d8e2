import {
  ANNOTATION,
  annotationOf,
  conditionOf,
  FINALIZER,
  hasFinalizer,
  holdsOn,
  isDeleting,
  type Manifest,
} from '@leafward/model';
import { guardSpecOf } from './order/usages.ts';

// When a Usage or a guard keeps an object in use. The hold controller acts on this, and `plan` and `why` predict by it.

/** The reason of the Ready condition, unless the object has been edited or deleted since. */
export function currentReason(object: Manifest): string | undefined {
  const ready = conditionOf(object, 'Ready');
  return ready?.observedGeneration === object.metadata.generation ? ready?.reason : undefined;
}

export const isUsageInForce = (usage: Manifest, isUserGone = currentReason(usage) === 'UserGone'): boolean =>
  !isUserGone && (!isDeleting(usage) || hasFinalizer(usage, FINALIZER.usage));

/**
 * Whether the guard's dependents keep its subject in use. Leafward's own controllers heed the guard's finalizer, so
 * their objects may terminate and wait. Any other controller would begin to uninstall at once.
 */
export const refusesSubject = (guard: Manifest, heedsFinalizer: boolean): boolean =>
  guardSpecOf(guard).strategy === 'Blocking' && !heedsFinalizer;

export type GuardedSubject = Readonly<{
  guard: Manifest;
  subject?: Manifest;
  heedsFinalizer: boolean;
  /** A composite that stays has composed the guard. */
  hasLiveComposite: boolean;
}>;

/**
 * A refused delete leaves no trace, so a guard that refuses its subject cannot tell whether the two were deleted
 * together. It assumes that they were, unless it is told to let go, or its composite no longer wants it.
 */
export const outlastsOwnDelete = ({
  guard,
  subject,
  heedsFinalizer,
  hasLiveComposite,
}: GuardedSubject): boolean =>
  !!subject &&
  refusesSubject(guard, heedsFinalizer) &&
  !hasLiveComposite &&
  annotationOf(guard, ANNOTATION.allowOrphan) !== 'true' &&
  hasFinalizer(subject, FINALIZER.guard) &&
  holdsOn(subject).some(({ reason }) => reason === 'InUse');
