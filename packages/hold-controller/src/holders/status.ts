import type { StatusUpdate } from '@leafward/core';
import {
  blockersOf,
  type ConditionUpdate,
  type KubeObject,
  notReady,
  synced,
  syncFailed,
  timestamp,
  type Wait,
  withBlockers,
  withConditions,
} from '@leafward/model';
import { settingProblems } from '@leafward/model/api';
import { currentReason } from '@leafward/teardown';
import type { Plan } from './plan.ts';

function statusOf(holder: KubeObject, updates: readonly ConditionUpdate[], waits: readonly Wait[]) {
  const now = timestamp();
  const observed = updates.map((update) => ({ ...update, observedGeneration: holder.metadata.generation }));
  return { conditions: withConditions(holder, observed, now), blockers: withBlockers(holder, waits, now) };
}

function syncOf(holder: KubeObject): ConditionUpdate {
  const problems = settingProblems(holder).join('; ');
  return problems ? syncFailed(problems) : synced();
}

export const plannedStatus = (
  object: KubeObject,
  { ready, waits = [], isProgress }: Plan,
): StatusUpdate | undefined =>
  ready && { object, status: statusOf(object, [ready, syncOf(object)], waits), isProgress };

export function failureStatus(object: KubeObject | undefined, message: string): StatusUpdate | undefined {
  if (!object) return undefined;
  // Ready records what was seen, such as a user that has since gone, and a passing fault must not erase that.
  const unready = currentReason(object) ? [] : [notReady('ReconcileError', message)];
  return { object, status: statusOf(object, [...unready, syncFailed(message)], blockersOf(object)) };
}
