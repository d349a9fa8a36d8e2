import {
  type ConditionUpdate,
  digRecord,
  type KubeObject,
  messageOf,
  notReady,
  timestamp,
  type Wait,
  withBlockers,
  withConditions,
} from '@leafward/core/objects';
import { isStale, type Runtime } from '@leafward/core/runtime';

/** How long a deleted Usage or guard waits to see whether the rest of the same bulk delete follows it. */
const TOGETHER_MS = 3_000;

/** `deletionTimestamp` is cut to whole seconds, and comes from another clock. */
export const msUntilAlone = ({ metadata }: KubeObject): number => {
  const left = Date.parse(metadata.deletionTimestamp ?? '') + TOGETHER_MS - Date.now();
  return left > 0 && left <= 2 * TOGETHER_MS ? left : 0;
};

export type Report = Readonly<{ ready: ConditionUpdate; waits?: readonly Wait[] }>;

export async function report(
  { writer }: Runtime,
  object: KubeObject,
  { ready, waits = [] }: Report,
): Promise<void> {
  const now = timestamp();
  await writer.status(object, {
    ...digRecord(object, 'status'),
    conditions: withConditions(object, [{ ...ready, observedGeneration: object.metadata.generation }], now),
    blockers: withBlockers(object, waits, now),
  });
}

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
    if (object) await report(runtime, object, { ready: notReady('ReconcileError', messageOf(error)) });
    throw error;
  }
}
