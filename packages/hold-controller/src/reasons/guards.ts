import { addFinalizer, type Indexer, removeFinalizer, type Turn } from '@leafward/core';
import {
  available,
  conditionOf,
  describe,
  describeRef,
  FINALIZER,
  hasFinalizer,
  isDeleting,
  isProtected,
  type KubeObject,
  keyOf,
  notReady,
  refKey,
  sameKind,
  UserError,
} from '@leafward/model';
import { DELETION_GUARD, type GuardSpec } from '@leafward/model/api';
import type { Context } from '../context.ts';
import { LOOK_AGAIN_MS, type Want } from '../engine/holds.ts';
import { isLifecycleChange } from '../observe/observer.ts';
import { Selections } from '../observe/selections.ts';
import { listLive, queriesOf, someOf, waitFor } from './guard-dependents.ts';
import { msUntilAlone, type Report, report, reportingFailure, unlessForbidden } from './report.ts';

const specOf = (guard: KubeObject): GuardSpec => DELETION_GUARD.parse(guard).spec;

const subjectOf = (guard: KubeObject) => {
  const { subject } = specOf(guard);
  return { ...subject, namespace: subject.namespace || undefined };
};

const bySubject: Indexer = (guard) => [refKey(subjectOf(guard))];

/** The reasons of the Ready condition under which dependents exist. */
const GUARDING = 'Guarding';
const WAITING = 'DependentsRemain';

/** Runs DeletionGuards. */
export function runGuards({ runtime, observer, lineage, holds, cascade }: Context): void {
  const { client } = runtime;
  const selections = new Selections(observer);
  /** The guards that are deleting their dependents, each with the keys that it is working on. */
  const cascading = new Map<string, ReadonlySet<string>>();
  cascade.add(
    (object) => cascading.size > 0 && selections.ownersOf(keyOf(object)).some((key) => cascading.has(key)),
  );

  function hold(guard: KubeObject, hasDependents: boolean): void {
    const { dependents, strategy } = specOf(guard);
    const target = subjectOf(guard);
    const kinds = [...new Set(dependents.map(({ kind }) => kind))].join(' and ');
    const cause = `${kinds} objects depend on it, says ${describe(guard)}. Delete those first, or set its strategy to Cascading`;
    // Leafward's own controllers wait for the finalizer. Any other would begin to uninstall at once.
    const refuses = hasDependents && strategy === 'Blocking' && !lineage.isLeafwards(target);
    const inUse: Want[] = refuses ? [{ target, mark: 'inUse', cause }] : [];
    holds.want(`guard ${keyOf(guard)}`, [{ target, mark: 'guarded' }, ...inUse]);
  }

  function letGo(key: string): void {
    cascading.delete(key);
    holds.want(`guard ${key}`, []);
  }

  async function readSubject(guard: KubeObject): Promise<KubeObject | undefined> {
    const ref = subjectOf(guard);
    const served = await client.discovery.resolveAnyVersion(ref);
    if (served && served.namespaced !== !!ref.namespace && !isDeleting(guard)) {
      const scope = served.namespaced ? 'namespaced, so this is required' : 'cluster-scoped';
      throw new UserError(`spec.subject.namespace: ${ref.kind} is ${scope}`);
    }
    return isDeleting(guard) ? unlessForbidden(observer.read(ref)) : observer.read(ref);
  }

  function* cached(keys: Iterable<string>) {
    for (const key of keys) yield observer.get(key);
  }

  /** Resolves to what the guard has to say, or to nothing once it has let go for good. */
  async function advance(guard: KubeObject, turn: Turn): Promise<Report | undefined> {
    const key = keyOf(guard);
    const subject = await readSubject(guard);
    const name = describeRef(subjectOf(guard));
    if (isDeleting(guard) && !(subject && (lineage.isLeaving(subject) || msUntilAlone(guard) > 0)))
      return undefined;
    if (isDeleting(guard)) turn.requeueAfter(msUntilAlone(guard) || LOOK_AGAIN_MS);
    if (!subject) {
      cascading.delete(key);
      hold(guard, false);
      return { ready: notReady('Waiting', `${name} does not exist`) };
    }
    const queries = await queriesOf(client, specOf(guard), turn);
    const keys = await selections.follow(key, queries);
    let dependents = someOf(cached(keys), subject);
    if (!isDeleting(subject)) {
      cascading.delete(key);
      hold(guard, dependents.length > 0);
      await holds.settle(subjectOf(guard));
      return { ready: dependents.length > 0 ? { ...available(), reason: GUARDING } : available() };
    }
    // The cache may not yet show a dependent that was made a moment ago.
    if (dependents.length === 0 && hasFinalizer(subject, FINALIZER.guard))
      dependents = someOf(await listLive(client, queries), subject);
    if (dependents.length === 0) {
      letGo(key);
      await holds.settle(subjectOf(guard));
      return isDeleting(guard)
        ? undefined
        : { ready: notReady('Done', `Nothing depends on ${name} any more`) };
    }
    hold(guard, true);
    const cascades = specOf(guard).strategy === 'Cascading' && !isProtected(subject);
    if (cascades && cascading.get(key) !== keys) cascade.consider(keys);
    if (cascades) cascading.set(key, keys);
    else cascading.delete(key);
    const wayOut = cascades ? 'They are being deleted' : 'Delete them, or set spec.strategy to Cascading';
    const ready = { ...available(), reason: WAITING, message: `${name} waits for its dependents. ${wayOut}` };
    return { ready, waits: dependents.map(waitFor) };
  }

  async function reconcile(key: string, turn: Turn): Promise<void> {
    let guard = observer.get(key);
    if (guard && !isDeleting(guard)) guard = await addFinalizer(client, guard, FINALIZER.guarding);
    const news = guard && hasFinalizer(guard, FINALIZER.guarding) ? await advance(guard, turn) : undefined;
    if (guard && news) {
      const isProgress = news.ready.reason === WAITING && conditionOf(guard, 'Ready')?.reason === WAITING;
      if (!isProgress || turn.progressIsDue()) await report(runtime, guard, news);
      return;
    }
    letGo(key);
    selections.end(key);
    if (!guard) return;
    await unlessForbidden(holds.settle(subjectOf(guard)));
    await removeFinalizer(client, guard, FINALIZER.guarding);
  }

  const queue = runtime.controller('guard', {
    reconcile: (key, turn) =>
      reportingFailure(
        runtime,
        () => observer.get(key),
        () => reconcile(key, turn),
      ),
  });

  selections.changed$.subscribe((key) => queue.add(key));
  observer.changes$.subscribe((change) => {
    const { object, previous, deleted } = change;
    if (sameKind(object, DELETION_GUARD)) {
      // After a restart it holds as it last reported, until it has looked for itself. A new guard holds nothing
      // before it has its finalizer, or it could vanish under a subject that relies on it.
      if (!previous && !deleted && hasFinalizer(object, FINALIZER.guarding))
        hold(object, conditionOf(object, 'Ready')?.reason !== 'Available' && !!object.status);
      queue.add(keyOf(object));
    }
    if (!isLifecycleChange(change) && !isDeleting(object)) return;
    for (const guard of observer.find(bySubject, keyOf(object), DELETION_GUARD)) queue.add(keyOf(guard));
  });
  void observer.watch(runGuards, DELETION_GUARD);
}
