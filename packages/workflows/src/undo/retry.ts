import { each } from '@leafward/inspect/each';
import type { Cluster } from '@leafward/inspect/resolve';
import {
  ANNOTATION,
  conditionOf,
  describe,
  describeRef,
  digString,
  isDeleting,
  isOnLeafwardRuntime,
  type KubeObject,
  keyOf,
  type ObjectRef,
  pendingStepsOf,
  refKey,
  refOf,
  UserError,
} from '@leafward/model';
import { isManaged } from '@leafward/teardown';
import { annotate } from './live.ts';
import { type Awaited, awaitOutcomes, failure, success, troubleOf, type UndoOutcome } from './outcomes.ts';
import { readMembers } from './root.ts';
import { awaitsSteps, stepsAnswerOf } from './steps.ts';

const isStuck = (object: KubeObject) =>
  isDeleting(object) || conditionOf(object, 'Synced')?.status === 'False';

function answerOf(object: KubeObject, request: string): Awaited {
  const isGone = (live?: KubeObject) => live?.metadata.uid !== object.metadata.uid;
  const isOver = (live?: KubeObject) => isGone(live) || digString(live, 'status', 'lastRetry') === request;
  function outcomeOf(live?: KubeObject) {
    if (!isOver(live)) return failure(`${describe(object)}: no answer in time; is Leafward running?`);
    if (!live || isGone(live)) return success(`${describe(object)}: deleted`);
    if (!isStuck(live)) return success(`${describe(object)}: synced`);
    return failure(`${describe(object)}: ${troubleOf(live) ?? "waiting for someone else's finalizer"}`);
  }
  return { ref: refOf(object), isOver, outcomeOf };
}

/** Has a managed resource, or the stuck ones and the `before-delete` steps beneath an object, try again now. */
export async function retry(cluster: Cluster, ref: ObjectRef, timeoutMs: number): Promise<UndoOutcome[]> {
  const { client } = cluster;
  const members = await readMembers(cluster, ref);
  const resources = members.filter((it) => isManaged(it) && (it === members[0] || isStuck(it)));
  // A step that is a managed resource is its provider's to try again.
  const retried = new Set(resources.map(keyOf));
  const owners = members
    .filter(awaitsSteps)
    .filter((it) => pendingStepsOf(it).some(({ ref }) => !retried.has(refKey(ref))));
  if (resources.length + owners.length === 0) {
    throw new UserError(
      `no managed resource or before-delete step beneath ${describeRef(ref)} is failing; try: leafward why`,
    );
  }
  const request = new Date().toISOString();
  // Any provider reconciles when an annotation changes. Only those on Leafward's runtime say when they have.
  await each([...resources, ...owners], (target) =>
    annotate(client, target, { [ANNOTATION.retry]: request }),
  );
  const asked = resources
    .filter((it) => !isOnLeafwardRuntime(it))
    .map((it) => success(`${describe(it)}: its provider was asked to try again`));
  const answers = [
    ...resources.filter(isOnLeafwardRuntime).map((it) => answerOf(it, request)),
    ...owners.map((it) => stepsAnswerOf(it, request)),
  ];
  return [...asked, ...(await awaitOutcomes(client, answers, timeoutMs))];
}
