import { type Change, type Indexer, startController, triggerKeys, triggerSelf } from '@leafward/core';
import { keyOf, refKey, sameJson } from '@leafward/model';
import { isUsage, USAGE_KINDS } from '@leafward/model/api';
import { byUsed, endsOf } from '@leafward/teardown';
import { filter, merge } from 'rxjs';
import type { Context } from '../context.ts';
import { perform } from '../holders/act.ts';
import { failureStatus, plannedStatus } from '../holders/status.ts';
import { initialLast, isLifecycleChange } from '../observe/observer.ts';
import { Selections } from '../observe/selections.ts';
import { decideUsage, usageWants } from './decide.ts';
import { observeUsage, usagesWith } from './observe.ts';

// The user of a namespaced Usage may be cluster-scoped.
const byUser: Indexer = (usage) => {
  const { by } = endsOf(usage);
  return by ? [refKey(by), refKey({ ...by, namespace: undefined })] : [];
};

const hasNewEnds = ({ object, previous, deleted }: Change) =>
  !deleted && (!previous || !sameJson(endsOf(previous), endsOf(object)));

/** Runs Usages and ClusterUsages, in all of Crossplane's groups. */
export function startUsageController(shared: Context): void {
  const { runtime, observer, holds } = shared;
  const selections = { of: new Selections(observer), by: new Selections(observer) };
  const context = { ...shared, selections };
  const usageChanges$ = observer.changes$.pipe(filter(({ object }) => isUsage(object)));
  const usagesNaming = ({ object }: Change) =>
    [byUsed, byUser].flatMap((indexer) => usagesWith(observer, indexer, keyOf(object))).map(keyOf);

  // A Usage holds from the moment that it is seen, also if its reconcile is late or fails.
  usageChanges$.subscribe(
    (change) => hasNewEnds(change) && holds.want(keyOf(change.object), usageWants(change.object)),
  );

  startController(runtime, {
    name: 'usage',
    triggers: [
      usageChanges$.pipe(triggerSelf(initialLast)),
      observer.changes$.pipe(filter(isLifecycleChange), triggerKeys(usagesNaming)),
      merge(selections.of.changed$, selections.by.changed$).pipe(triggerKeys((key) => [key])),
    ],
    observe: (key, turn) => observeUsage(context, key, turn),
    decide: decideUsage,
    act: (plan, { usage }, turn) => perform(context, plan, usage, turn),
    status: (usage, _, plan) => plannedStatus(usage, plan),
    failureStatus: (message, key) => failureStatus(observer.get(key), message),
  });
  for (const kind of USAGE_KINDS) void observer.watch(context, kind);
}
