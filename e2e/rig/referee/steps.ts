import {
  ANNOTATION,
  annotationOf,
  describe,
  dig,
  isConditionTrue,
  isDeleteStep,
  isDeleting,
  isOwnedBy,
  type KubeObject,
  stepsOf,
} from '@leafward/model';
import { type Wishes, wasPruneAskedFor } from './data-loss.ts';
import type { Change } from './history.ts';
import { resourceNameOf, type World } from './world.ts';

// The promises about `before-delete` steps, judged from the objects, and not from the composite's record of them.

const hasFinished = (step: KubeObject) =>
  ['Ready', 'Complete'].some((type) => isConditionTrue(step, type)) ||
  dig(step, 'status', 'readyToUse') === true ||
  step.kind === 'ConfigMap';

/** Every stored state of what was made for this step since the composite's delete. */
const runsOf = (composite: KubeObject, name: string | undefined, world: World) => {
  const made = world.steps.filter(
    ({ created, actor, object }) =>
      created &&
      actor === 'leafward' &&
      isOwnedBy(object, composite) &&
      isDeleteStep(object) &&
      resourceNameOf(object) === name,
  );
  return made.map(({ object }) => world.steps.filter((it) => it.object.metadata.uid === object.metadata.uid));
};

/** For a change by which a cascade starts a deletion. */
export function* unfinishedSteps({ object }: Change, world: World, wishes: Wishes) {
  const parent = world.parentOf(object);
  if (!parent || !isDeleting(parent) || isDeleteStep(object) || stepsOf(parent).length === 0) return;
  if (annotationOf(parent, ANNOTATION.stepsSkipped) === parent.metadata.uid) return;
  // A prune may have been on its way when the composite was deleted.
  if (wasPruneAskedFor(object, parent, world, wishes)) return;
  for (const { name } of stepsOf(parent)) {
    if (
      !runsOf(parent, name, world)
        .flat()
        .some((state) => hasFinished(state.object))
    )
      yield `${describe(object)} was deleted before the step ${name} had finished`;
  }
}

export function* stepsRunOnce({ object, actor, created }: Change, world: World) {
  const parent = actor === 'leafward' && created && isDeleteStep(object) && world.parentOf(object);
  if (!parent) return;
  if (!isDeleting(parent)) yield `the step ${describe(object)} was made while ${describe(parent)} lived`;
  const retries = new Set(
    world.steps
      .filter((it) => it.object.metadata.uid === parent.metadata.uid)
      .flatMap((it) => annotationOf(it.object, ANNOTATION.retry) ?? []),
  );
  if (runsOf(parent, resourceNameOf(object), world).length > retries.size)
    yield `the step ${describe(object)} was made again, and nobody had asked for that`;
}
