import { startController, triggerKeys } from '@leafward/core';
import {
  type ConditionUpdate,
  digArray,
  listSome,
  sameJson,
  timestamp,
  withConditions,
} from '@leafward/model';
import { LOCK, LOCK_NAME } from '@leafward/model/api';
import { auditTime, merge } from 'rxjs';
import type { Shared } from '../context.ts';
import { decide } from './decide.ts';

const BATCH_MS = 250;

const resolved = (unresolved: readonly string[]): ConditionUpdate =>
  unresolved.length === 0
    ? { type: 'Resolved', status: 'True', reason: 'DependencyResolutionSucceeded' }
    : {
        type: 'Resolved',
        status: 'False',
        reason: 'DependencyResolutionFailed',
        message: `the dependencies of ${listSome(unresolved)} are not met`,
      };

/** Keeps the Lock as a record, for people and for Crossplane. No package waits for it. */
export function startLockController({ runtime, store }: Shared): void {
  const { client } = runtime;
  startController(runtime, {
    name: 'lock',
    triggers: [
      merge(store.packageChanges$, store.cache(LOCK).changes$).pipe(
        auditTime(BATCH_MS),
        triggerKeys(() => [LOCK_NAME]),
      ),
    ],
    observe: () => ({ lock: store.lock, graph: store.graph }),
    decide: ({ lock, graph }) => decide(graph, (lock && LOCK.parse(lock).packages) ?? []),
    async act({ entries: packages }, { lock }) {
      if (sameJson(digArray(lock, 'packages'), packages)) return lock;
      const { apiVersion, kind } = LOCK;
      return lock
        ? client.mergePatch(lock, { packages })
        : client.create({ apiVersion, kind, metadata: { name: LOCK_NAME }, packages });
    },
    status: (lock, _, { unresolved }) =>
      lock && {
        object: lock,
        status: { conditions: withConditions(lock, [resolved(unresolved)], timestamp()) },
        isProgress: unresolved.length > 0,
      },
  });
}
