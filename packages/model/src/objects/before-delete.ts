import { inventoryOf, parseRef } from './composite.ts';
import { dig, digArray, digRecord, digString, filterEntries, parseJson } from './json.ts';
import { ANNOTATION } from './keys.ts';
import { annotationOf, type Manifest, type ObjectRef } from './object.ts';

// A step is a resource with the annotation `before-delete`. It is made when its composite's teardown begins. The
// composite lists its steps, and records how far each has got. Their manifests may hold secrets, and are elsewhere.

export type DeleteStep = Readonly<{
  /** Its composition resource name. */
  name: string;
  ref: ObjectRef;
  /** It lives on without the composite. */
  outlives?: boolean;
  /** No render has given it a manifest, so a teardown can only stop at it. */
  unrendered?: boolean;
}>;

export const isDeleteStep = (object: Manifest): boolean =>
  annotationOf(object, ANNOTATION.beforeDelete) === 'true';

const recordOf = (composite: Manifest, key: string): unknown => {
  const text = annotationOf(composite, key);
  return text && parseJson(text);
};

export const stepsOf = (composite: Manifest): DeleteStep[] =>
  digArray(recordOf(composite, ANNOTATION.steps), 'steps').flatMap((entry) => {
    const name = digString(entry, 'name');
    // Whoever may write a namespaced composite writes this list too, so it reaches no further.
    const ref = parseRef(digRecord(entry, 'ref'), composite.metadata.namespace);
    const [outlives, unrendered] = ['outlives', 'unrendered'].map((flag) => dig(entry, flag) === true);
    return name && ref ? [{ name, ref, outlives, ...(unrendered && { unrendered }) }] : [];
  });

/** Names the stored manifests. It is the UID of the composite that first had them, and passes on with the list. */
export const stepsIdOf = (composite: Manifest): string =>
  digString(recordOf(composite, ANNOTATION.steps), 'id') ?? composite.metadata.uid ?? '';

export const stepsRecord = (composite: Manifest, steps: readonly DeleteStep[]): string | null =>
  steps.length > 0 ? JSON.stringify({ id: stepsIdOf(composite), steps }) : null;

export type StepProgress = Readonly<{
  /** The names of the steps that have finished. */
  done: readonly string[];
  /** By name, the UID of the object that was made. If that vanishes, the step is not run again unasked. */
  made: Readonly<Record<string, string>>;
  /** The UIDs of failed objects that a retry replaces. */
  discarded: readonly string[];
  /** The last value of the annotation `retry` that was acted on. */
  retried?: string;
  /** The same, once the status no longer shows the failure from before that retry. */
  answered?: string;
}>;

/** Undefined until the steps have begun. That of an earlier composite, which a copy may carry, does not count. */
export function stepProgressOf(composite: Manifest): StepProgress | undefined {
  const record = recordOf(composite, ANNOTATION.stepProgress);
  if (!record || digString(record, 'uid') !== composite.metadata.uid) return undefined;
  const made = filterEntries(digRecord(record, 'made'), (_, uid) => typeof uid === 'string');
  return {
    done: digArray(record, 'done').map(String),
    made: made as Record<string, string>,
    discarded: digArray(record, 'discarded').map(String),
    retried: digString(record, 'retried'),
    answered: digString(record, 'answered'),
  };
}

export const stepProgressRecord = (composite: Manifest, progress: StepProgress): string =>
  JSON.stringify({ uid: composite.metadata.uid, ...progress });

export const hasBegunSteps = (composite: Manifest): boolean => stepProgressOf(composite) !== undefined;

/** A retry was asked for after the steps had begun, and has not been acted on. */
export function isRetryDue(composite: Manifest): boolean {
  const [request, progress] = [annotationOf(composite, ANNOTATION.retry), stepProgressOf(composite)];
  return request !== undefined && !!progress && request !== progress.retried;
}

/** The steps that have neither finished nor been skipped. */
export function pendingStepsOf(composite: Manifest): DeleteStep[] {
  const steps = stepsOf(composite);
  const skippedFor = annotationOf(composite, ANNOTATION.stepsSkipped);
  if (steps.length === 0 || (skippedFor && skippedFor === composite.metadata.uid)) return [];
  const done = stepProgressOf(composite)?.done ?? [];
  return steps.filter(({ name }) => !done.includes(name));
}

/** Those that a teardown would run. It runs none if its resources were orphaned or never made, since it deletes nothing. */
export const dueStepsOf = (composite: Manifest, ownsAnything: boolean): DeleteStep[] =>
  ownsAnything || hasBegunSteps(composite) || inventoryOf(composite).length === 0
    ? pendingStepsOf(composite).filter(({ unrendered }) => ownsAnything || !unrendered)
    : [];

/**
 * The namespaces whose deletion would leave the steps nowhere to be made, or take a resource before they have run.
 * The deletion of `home`, where the top of the tree lives, starts the teardown and so waits for the steps.
 */
export function namespacesNeededBySteps(composite: Manifest, home: string | undefined): string[] {
  const steps = pendingStepsOf(composite);
  if (steps.length === 0) return [];
  const elsewhere = inventoryOf(composite).filter(({ namespace }) => namespace !== home);
  return [...new Set([...steps.map(({ ref }) => ref), ...elsewhere].flatMap((ref) => ref.namespace ?? []))];
}
