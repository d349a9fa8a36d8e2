import { digArray, digString, sameJson } from './json.ts';

export type ConditionUpdate = Readonly<{
  type: string;
  status: 'True' | 'False' | 'Unknown';
  reason: string;
  message?: string;
  observedGeneration?: number;
}>;
export type Condition = ConditionUpdate & Readonly<{ lastTransitionTime: string }>;

/** Set by the controller, here or in Crossplane, and never by a function. */
export const SYSTEM_CONDITIONS: readonly string[] = ['Ready', 'Synced', 'Healthy', 'UpToDate', 'Responsive'];

export const conditionsOf = (object: unknown): Condition[] =>
  digArray(object, 'status', 'conditions').filter((item): item is Condition => !!digString(item, 'type'));

export const conditionOf = (object: unknown, type: string): Condition | undefined =>
  conditionsOf(object).find((condition) => condition.type === type);

export const isConditionTrue = (object: unknown, type: string): boolean =>
  conditionOf(object, type)?.status === 'True';

/** The object's conditions with these set. One that says the same as before keeps its time. */
export function withConditions(
  object: unknown,
  updates: readonly ConditionUpdate[],
  now: string,
): Condition[] {
  const byType = new Map(conditionsOf(object).map((condition) => [condition.type, condition]));
  for (const update of updates) {
    const old = byType.get(update.type);
    const unchanged =
      old && sameJson([old.status, old.reason, old.message], [update.status, update.reason, update.message]);
    byType.set(update.type, { ...update, lastTransitionTime: unchanged ? old.lastTransitionTime : now });
  }
  return [...byType.values()];
}

export const synced = (): ConditionUpdate => ({ type: 'Synced', status: 'True', reason: 'ReconcileSuccess' });

export const syncFailed = (message: string): ConditionUpdate => ({
  type: 'Synced',
  status: 'False',
  reason: 'ReconcileError',
  message,
});

export const syncPaused = (): ConditionUpdate => ({
  type: 'Synced',
  status: 'False',
  reason: 'ReconcilePaused',
  message: 'Reconciliation (including deletion) is paused by the annotation crossplane.io/paused',
});

export const available = (): ConditionUpdate => ({ type: 'Ready', status: 'True', reason: 'Available' });

export const notReady = (reason: string, message?: string): ConditionUpdate => ({
  type: 'Ready',
  status: 'False',
  reason,
  message,
});

/** `a, b`; `a, b, and c`; `a, b, c, and 2 more`, as Crossplane's messages have it. */
export function listSome(names: readonly string[]): string {
  const sorted = names.toSorted();
  if (sorted.length <= 2) return sorted.join(', ');
  const last = sorted.length === 3 ? sorted[2] : `${sorted.length - 3} more`;
  return `${sorted.slice(0, sorted.length === 3 ? 2 : 3).join(', ')}, and ${last}`;
}
