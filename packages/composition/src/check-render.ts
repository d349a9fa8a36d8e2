import { type Composed, objectsByName } from '@leafward/functions';
import { annotationProblems, misplacedSettings } from '@leafward/model/api';
import { declaredCycle, unknownDependencies } from '@leafward/teardown';

/** `resource` is absent if the cause lies between several. */
export type RenderFault = Readonly<{ resource?: string; cause: string }>;

/** What makes a render unsafe to act on, although every step succeeded. */
export function renderFaults(composed: Composed): RenderFault[] {
  const objects = objectsByName(composed);
  const badAnnotations = [...objects].flatMap(([resource, object]) =>
    annotationProblems(object).map((cause) => ({ resource, cause })),
  );
  const cycle = declaredCycle(objects, composed.order);
  return cycle ? [...badAnnotations, { cause: cycle }] : badAnnotations;
}

export const describeFault = ({ resource, cause }: RenderFault): string =>
  resource === undefined ? cause : `resource "${resource}": ${cause}`;

/** One message for each `depends-on` that names nothing that is, or will be, composed. */
export const dependencyWarnings = (composed: Composed): string[] =>
  unknownDependencies(objectsByName(composed), [...composed.skipped.keys(), ...Object.keys(composed.order)]);

/** Unlike a bad value, a setting without effect leaves no doubt about what to write, so the render goes on. */
export const settingsWithoutEffect = (composed: Composed): string[] =>
  [...objectsByName(composed)].flatMap(([resource, object]) =>
    misplacedSettings(object, { isComposed: true }).map((cause) => describeFault({ resource, cause })),
  );
