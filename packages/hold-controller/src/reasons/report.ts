import { hasCode, isStale, type Runtime } from '@leafward/core';
import {
  blockersOf,
  type ConditionUpdate,
  conditionOf,
  type KubeObject,
  messageOf,
  notReady,
  synced,
  syncFailed,
  timestamp,
  type Wait,
  withBlockers,
  withConditions,
} from '@leafward/model';

/** How long a deleted Usage or guard waits to see whether the rest of the same bulk delete follows it. */
const TOGETHER_MS = 3_000;

/** `deletionTimestamp` is cut to whole seconds, and comes from another clock. */
export const msUntilAlone = ({ metadata }: KubeObject): number => {
  const left = Date.parse(metadata.deletionTimestamp ?? '') + TOGETHER_MS - Date.now();
  return left > 0 && left <= 2 * TOGETHER_MS ? left : 0;
};

/** What was never within Leafward's rights to enforce must still be possible to delete. */
export const unlessForbidden = <T>(request: Promise<T>): Promise<T | undefined> =>
  request.catch((error) => (hasCode(error, 403) ? undefined : Promise.reject(error)));

/** The reason of the Ready condition, unless the object has been edited or deleted since. */
export function currentReason(object: KubeObject): string | undefined {
  const ready = conditionOf(object, 'Ready');
  return ready?.observedGeneration === object.metadata.generation ? ready?.reason : undefined;
}

export type Report = Readonly<{ ready: ConditionUpdate; waits?: readonly Wait[] }>;

async function write(
  { writer }: Runtime,
  object: KubeObject,
  updates: readonly ConditionUpdate[],
  waits: readonly Wait[],
) {
  const now = timestamp();
  const observed = updates.map((update) => ({ ...update, observedGeneration: object.metadata.generation }));
  await writer.status(object, {
    conditions: withConditions(object, observed, now),
    blockers: withBlockers(object, waits, now),
  });
}

export const report = (runtime: Runtime, object: KubeObject, { ready, waits = [] }: Report): Promise<void> =>
  write(runtime, object, [ready, synced()], waits);

/** Runs a reconcile, and puts its failure into the status of the object as it then is. */
export async function reportingFailure(
  runtime: Runtime,
  current: () => KubeObject | undefined,
  reconcile: () => Promise<void>,
): Promise<void> {
  try {
    await reconcile();
  } catch (error) {
    const object = isStale(error) ? undefined : current();
    // Ready records what was seen, such as a user that has since gone, and a passing fault must not erase that.
    const unready = object && !currentReason(object) ? [notReady('ReconcileError', messageOf(error))] : [];
    if (object) await write(runtime, object, [...unready, syncFailed(messageOf(error))], blockersOf(object));
    throw error;
  }
}
