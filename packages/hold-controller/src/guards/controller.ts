import { type Change, type Indexer, startController, triggerKeys, triggerSelf } from '@leafward/core';
import { conditionOf, FINALIZER, hasFinalizer, isDeleting, keyOf, refKey } from '@leafward/model';
import { DELETION_GUARD } from '@leafward/model/api';
import { cascadeFrom, isGuard } from '@leafward/teardown';
import { filter } from 'rxjs';
import type { Context } from '../context.ts';
import { perform } from '../holders/act.ts';
import { failureStatus, plannedStatus } from '../holders/status.ts';
import { isLifecycleChange } from '../observe/observer.ts';
import { Selections } from '../observe/selections.ts';
import { decideGuard, guardWants, subjectOf } from './decide.ts';
import { observeGuard } from './observe.ts';

const bySubject: Indexer = (guard) => [refKey(subjectOf(guard))];

/** Runs DeletionGuards. */
export function startGuardController(context: Context): void {
  const { runtime, observer, lineage, holds, cascade } = context;
  const selections = new Selections(observer);
  /** The guards that are deleting their dependents, each with the keys that it has handed to the cascade. */
  const cascading = new Map<string, ReadonlySet<string>>();
  cascade.add((object) => {
    const key = cascading.size > 0 && selections.ownersOf(keyOf(object)).find((it) => cascading.has(it));
    const guard = key && observer.get(key);
    return guard ? cascadeFrom(subjectOf(guard)) : undefined;
  });

  const guardChanges$ = observer.changes$.pipe(filter(({ object }) => isGuard(object)));
  const subjectChanges$ = observer.changes$.pipe(
    filter((change) => isLifecycleChange(change) || isDeleting(change.object)),
  );
  const guardsOf = ({ object }: Change) => observer.find(bySubject, keyOf(object), DELETION_GUARD).map(keyOf);

  // After a restart a guard holds as it last reported, until it has looked for itself.
  guardChanges$.subscribe(({ object: guard, previous, deleted }) => {
    if (previous || deleted || !hasFinalizer(guard, FINALIZER.guarding)) return;
    const hadDependents = !!guard.status && conditionOf(guard, 'Ready')?.reason !== 'Available';
    holds.presume(keyOf(guard), guardWants(guard, hadDependents, lineage.isLeafwards(subjectOf(guard))));
  });

  startController(runtime, {
    name: 'guard',
    triggers: [
      guardChanges$.pipe(triggerSelf()),
      subjectChanges$.pipe(triggerKeys(guardsOf)),
      selections.changed$.pipe(triggerKeys((key) => [key])),
    ],
    observe(key, turn) {
      const guard = observer.get(key);
      if (guard) return observeGuard(context, selections, guard, turn);
      cascading.delete(key);
      selections.end(key);
      return void holds.want(key, []);
    },
    decide: (observed) => decideGuard(observed),
    act(plan, { guard, keys }, turn) {
      const doomed = plan.deletesDependents ? keys : undefined;
      if (doomed && cascading.get(keyOf(guard)) !== doomed) cascade.consider(doomed);
      if (doomed) cascading.set(keyOf(guard), doomed);
      else cascading.delete(keyOf(guard));
      return perform(context, plan, guard, turn);
    },
    status: (guard, _, plan) => plannedStatus(guard, plan),
    failureStatus: (message, key) => failureStatus(observer.get(key), message),
  });
  void observer.watch(context, DELETION_GUARD);
}
