import { FINALIZER, finalizersOf, isDeleting, type KubeObject } from '@leafward/model';

export type Observed = Readonly<{
  object: KubeObject;
  /** A version that the object was written at, and that is no longer served. */
  retiredVersion: string | undefined;
  hasDependents: boolean;
}>;

export const waitsOnlyForCollector = (object: KubeObject): boolean =>
  isDeleting(object) && finalizersOf(object).join() === FINALIZER.foreground;

/** Anywhere but after a retirement, the collector is at work and may know of dependents that Leafward does not. */
export function decide({ object, retiredVersion, hasDependents }: Observed): 'finish' | 'wait' | 'leave' {
  if (!retiredVersion || !waitsOnlyForCollector(object)) return 'leave';
  return hasDependents ? 'wait' : 'finish';
}
