import { finalizersWith, type Indexer, removeFinalizer, type Turn } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  available,
  type ConditionUpdate,
  describeRef,
  FINALIZER,
  hasFinalizer,
  isDeleting,
  isOwned,
  type KubeObject,
  keyOf,
  notReady,
  type ObjectRef,
  refKey,
} from '@leafward/model';
import { isUsage, USAGE_KINDS, usageEndRef } from '@leafward/model/api';
import { byUsed, endsOf } from '@leafward/teardown';
import type { Context } from '../context.ts';
import { LOOK_AGAIN_MS } from '../engine/holds.ts';
import { HELD, isBulky, isLifecycleChange } from '../observe/observer.ts';
import { Selections } from '../observe/selections.ts';
import { currentReason, msUntilAlone, report, reportingFailure, unlessForbidden } from './report.ts';
import { resolveSelector, selectionOf, servedEnd } from './usage-ends.ts';
import {
  detailsOf,
  hasOutlastedDelete,
  hasSeenUser,
  usageWants,
  userGone,
  userRemains,
} from './usage-state.ts';

// The user of a namespaced Usage may be cluster-scoped.
const byUser: Indexer = (usage) => {
  const { by } = endsOf(usage);
  return by ? [refKey(by), refKey({ ...by, namespace: undefined })] : [];
};

/** Runs Usages and ClusterUsages, in all of Crossplane's groups. */
export function runUsages(context: Context): void {
  const { runtime, observer, lineage, holds } = context;
  const { client } = runtime;
  const selections = new Selections(observer);
  /** UIDs of Usages that have let go, and still have their finalizer. */
  const ended = new Set<string>();
  /** By a composed Usage's UID, the key of a user that is gone, which its status may not say yet. */
  const goneUsers = new Map<string, string>();
  const usagesWith = (indexer: Indexer, key: string) =>
    USAGE_KINDS.flatMap((kind) => observer.find(indexer, key, kind));

  function hold(key: string): void {
    const usage = observer.get(key);
    const isOver = !usage || ended.has(usage.metadata.uid);
    holds.want(`usage ${key}`, isOver ? [] : usageWants(usage, goneUsers.get(usage.metadata.uid)));
  }

  function noteGoneUser(usage: KubeObject): void {
    const { by } = endsOf(usage);
    if (by) goneUsers.set(usage.metadata.uid, refKey(by));
    hold(keyOf(usage));
  }

  function forgetGoneUser(usage: KubeObject): void {
    if (goneUsers.delete(usage.metadata.uid)) hold(keyOf(usage));
  }

  /** Reads an end, and sees to it that the Usage is woken when that comes or goes. */
  async function follow(usage: KubeObject, ref: ObjectRef, turn: Turn): Promise<KubeObject | undefined> {
    await observer.require(keyOf(usage), ref, isBulky(ref) ? HELD : undefined);
    if (isBulky(ref) && !holds.isWanted(refKey(ref), 'inUse', 'tracked')) turn.requeueAfter(LOOK_AGAIN_MS);
    return observer.read(ref);
  }

  /** Whether a deleted Usage is going together with its user, and so has to outlast it. */
  function isDeletedWithUser(usage: KubeObject, user: KubeObject): boolean {
    const [, ...above] = lineage.chainOf(usage);
    // Its own composite is waiting for it.
    if (above.includes(user)) return false;
    const users = new Set([keyOf(user)]);
    for (const key of users) {
      for (const { by } of usagesWith(byUsed, key).filter(isDeleting).map(endsOf))
        if (by) users.add(refKey(by));
    }
    // In a ring of Usages that are all deleted, each would wait for the next.
    if (byUsed(usage).some((used) => users.has(used))) return false;
    const objects = [user, ...above, ...[...users].flatMap((key) => observer.get(key) ?? [])];
    return hasOutlastedDelete(usage) || objects.some((object) => lineage.isLeaving(object));
  }

  async function finish(usage: KubeObject, turn: Turn): Promise<void> {
    const { of, by } = endsOf(usage);
    const served = by && (await client.discovery.resolveAnyVersion(by));
    const userRef = served && {
      ...by,
      apiVersion: served.apiVersion,
      namespace: served.namespaced ? by.namespace : undefined,
    };
    const user =
      userRef &&
      (!served.namespaced || userRef.namespace) &&
      (await unlessForbidden(follow(usage, userRef, turn)));
    if (user && !ended.has(usage.metadata.uid)) {
      forgetGoneUser(usage);
      if (isDeletedWithUser(usage, user)) return report(runtime, usage, { ready: userRemains(userRef) });
      if (msUntilAlone(usage) > 0) return turn.requeueAfter(msUntilAlone(usage));
    }
    ended.add(usage.metadata.uid);
    hold(keyOf(usage));
    // Whoever waits for the Usage to go may then delete what it held. A hold that cannot be lifted now is swept.
    if (of) await unlessForbidden(holds.settle(of));
    await removeFinalizer(client, usage, FINALIZER.usage);
  }

  async function prepare(usage: KubeObject): Promise<KubeObject> {
    const resolve = async (side: 'of' | 'by') =>
      resolveSelector(context, selections, usage, side, await servedEnd(context, usage, side));
    const [of, by] = [await resolve('of'), await resolve('by')];
    const details = detailsOf(usage);
    const isDescribed = details === undefined || details === annotationOf(usage, ANNOTATION.usageDetails);
    if (!of && !by && isDescribed && hasFinalizer(usage, FINALIZER.usage)) return usage;
    const metadata = {
      finalizers: finalizersWith(usage, FINALIZER.usage),
      annotations: { [ANNOTATION.usageDetails]: details },
    };
    return client.mergePatch(usage, { metadata, spec: { of, by } });
  }

  async function enforce(usage: KubeObject, turn: Turn): Promise<ConditionUpdate | undefined> {
    const [of, by] = [await servedEnd(context, usage, 'of'), await servedEnd(context, usage, 'by')];
    const [usedRef, userRef] = [usageEndRef(of), usageEndRef(by)];
    if (!usedRef || (by && !userRef)) {
      return notReady('Unresolved', `spec.${usedRef ? 'by' : 'of'}.resourceSelector matches nothing yet`);
    }
    const [used, user] = [
      await follow(usage, usedRef, turn),
      userRef && (await follow(usage, userRef, turn)),
    ];
    if (userRef && !user && hasSeenUser(usage)) {
      // A composite would make its Usage again.
      if (!isOwned(usage)) return void (await client.delete(usage));
      // A live composite may just have named another user, which only a status write would find out.
      const isLeaving = lineage.isLeaving(usage);
      if (isLeaving || currentReason(usage) === 'UserGone') noteGoneUser(usage);
      // In a teardown the Usage's delete is on the way, and a status write would make that fail.
      return isLeaving && !turn.progressIsDue() ? undefined : userGone(userRef);
    }
    forgetGoneUser(usage);
    if (used) await holds.settle(usedRef);
    const missing = used ? !user && userRef : usedRef;
    return missing ? notReady('Waiting', `${describeRef(missing)} does not exist`) : available();
  }

  async function reconcile(key: string, turn: Turn): Promise<void> {
    const usage = observer.get(key);
    if (!usage || isDeleting(usage))
      for (const side of ['of', 'by'] as const) selections.end(selectionOf(key, side));
    if (!usage) return observer.release(key);
    if (isDeleting(usage)) return hasFinalizer(usage, FINALIZER.usage) ? finish(usage, turn) : undefined;
    const prepared = await prepare(usage);
    const ready = await enforce(prepared, turn);
    if (ready) await report(runtime, prepared, { ready });
  }

  const queue = runtime.controller('usage', {
    reconcile: (key, turn) =>
      reportingFailure(
        runtime,
        () => observer.get(key),
        () => reconcile(key, turn),
      ),
  });

  const wake = (usages: readonly KubeObject[]) => {
    for (const usage of usages) queue.add(keyOf(usage));
  };
  selections.changed$.subscribe((owner) => queue.add(owner.slice(owner.indexOf(' ') + 1)));
  observer.changes$.subscribe((change) => {
    const key = keyOf(change.object);
    if (isUsage(change.object)) {
      if (change.deleted) for (const uids of [ended, goneUsers]) uids.delete(change.object.metadata.uid);
      hold(key);
      queue.add(key, change.initial ? 'background' : 'urgent');
    }
    if (isLifecycleChange(change)) wake([...usagesWith(byUsed, key), ...usagesWith(byUser, key)]);
  });
  for (const kind of USAGE_KINDS) void observer.watch(runUsages, kind);
}
