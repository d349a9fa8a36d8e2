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
  membersOf,
  type ObjectRef,
  readTree,
  refOf,
  UserError,
} from '@leafward/model';
import { isManaged } from '@leafward/teardown';
import { annotate } from './live.ts';
import { type Awaited, awaitOutcomes, failure, success, troubleOf, type UndoOutcome } from './outcomes.ts';
import { compositeLeftBy, definitionFor } from './reclaim.ts';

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

/** After a background delete the claim is gone, while its composite is still being torn down. */
async function findRoot(cluster: Cluster, ref: ObjectRef): Promise<KubeObject> {
  const { client } = cluster;
  const root =
    (await client.get(ref)) ?? (await compositeLeftBy(client, await definitionFor(cluster, ref), ref));
  if (!root) throw new UserError(`${describeRef(ref)} was not found`);
  return root;
}

/** Has a managed resource, or the stuck ones beneath an object, try again now. */
export async function retry(cluster: Cluster, ref: ObjectRef, timeoutMs: number): Promise<UndoOutcome[]> {
  const { client } = cluster;
  const root = await findRoot(cluster, ref);
  const members = membersOf(await readTree(root, (it) => client.get(it)));
  const targets = members.filter((it) => isManaged(it) && (it === root || isStuck(it)));
  if (targets.length === 0) {
    throw new UserError(`no managed resource beneath ${describeRef(ref)} is failing; try: leafward why`);
  }
  const request = new Date().toISOString();
  // Any provider reconciles when an annotation changes. Only those on Leafward's runtime say when they have.
  await each(targets, (target) => annotate(client, target, { [ANNOTATION.retry]: request }));
  const asked = targets
    .filter((it) => !isOnLeafwardRuntime(it))
    .map((it) => success(`${describe(it)}: its provider was asked to try again`));
  const answers = targets.filter(isOnLeafwardRuntime).map((it) => answerOf(it, request));
  return [...asked, ...(await awaitOutcomes(client, answers, timeoutMs))];
}
