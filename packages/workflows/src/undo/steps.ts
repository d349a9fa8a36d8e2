import { each } from '@leafward/inspect/each';
import type { Cluster } from '@leafward/inspect/resolve';
import {
  ANNOTATION,
  describe,
  describeRef,
  isComposite,
  isDeleting,
  type KubeObject,
  listSome,
  type ObjectRef,
  pendingStepsOf,
  refOf,
  stepProgressOf,
  UserError,
} from '@leafward/model';
import { blockerOnStep, hasFailed } from '@leafward/teardown';
import type { Reporter } from '../reporter.ts';
import { annotate } from './live.ts';
import { type Awaited, failure, success, type UndoOutcome } from './outcomes.ts';
import { readMembers } from './root.ts';

export const awaitsSteps = (object: KubeObject): boolean =>
  isComposite(object) && isDeleting(object) && pendingStepsOf(object).length > 0;

const describeSteps = (owner: KubeObject) =>
  `${listSome(pendingStepsOf(owner).map(({ name }) => name))} of ${describe(owner)}`;

/** Waits until the steps that a retry has started have finished, or one has failed anew. */
export function stepsAnswerOf(owner: KubeObject, request: string): Awaited {
  const steps = `before-delete step ${describeSteps(owner)}`;
  const isFinished = (live?: KubeObject) => live?.metadata.uid !== owner.metadata.uid || !awaitsSteps(live);
  const isAnswered = (live: KubeObject) => stepProgressOf(live)?.answered === request;
  const failureIn = (live: KubeObject) => {
    const step = isAnswered(live) ? pendingStepsOf(live).find((it) => hasFailed(live, it)) : undefined;
    return step && `${step.name} of ${describe(live)}: ${blockerOnStep(live, step)?.message}`;
  };
  function outcomeOf(live?: KubeObject) {
    if (!live || isFinished(live)) return success(`${steps}: finished`);
    const state =
      stepProgressOf(live)?.retried === request ? 'still running' : 'no answer in time; is Leafward running?';
    return failure(failureIn(live) ?? `${steps}: ${state}`);
  }
  return { ref: refOf(owner), isOver: (live) => !live || isFinished(live) || !!failureIn(live), outcomeOf };
}

/** Lets the teardowns at and beneath an object go on without the steps that they are waiting for. */
export async function skip(cluster: Cluster, ref: ObjectRef, reporter: Reporter): Promise<UndoOutcome[]> {
  const waiting = (await readMembers(cluster, ref)).filter(awaitsSteps);
  if (waiting.length === 0) {
    throw new UserError(
      `no teardown of ${describeRef(ref)} is waiting for a before-delete step; try: leafward why`,
    );
  }
  await reporter.confirm(
    `Delete the resources without the before-delete step ${listSome(waiting.map(describeSteps))}?`,
  );
  await each(waiting, (owner) =>
    annotate(cluster.client, owner, { [ANNOTATION.stepsSkipped]: owner.metadata.uid }),
  );
  return waiting.map((owner) => success(`before-delete step ${describeSteps(owner)}: skipped`));
}
