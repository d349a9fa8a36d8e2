import type { Indexer, Turn } from '@leafward/core';
import { unlessForbidden } from '@leafward/core';
import {
  controllerOf,
  FINALIZER,
  hasFinalizer,
  isDeleting,
  type KubeObject,
  keyOf,
  messageOf,
  type ObjectRef,
  refKey,
  UserError,
} from '@leafward/model';
import { USAGE_KINDS, type UsageEnd, usageEndRef, usageOf } from '@leafward/model/api';
import { byUsed, endsOf } from '@leafward/teardown';
import type { Context } from '../context.ts';
import { msUntilAlone } from '../holders/bulk-delete.ts';
import { isBulky } from '../observe/bulky.ts';
import { HELD, LOOK_AGAIN_MS, type Observer } from '../observe/observer.ts';
import type { Selections } from '../observe/selections.ts';
import type { DeletedUsage, End, LiveUsage } from './decide.ts';

type Side = 'of' | 'by';

export type UsageContext = Context & Readonly<{ selections: Readonly<Record<Side, Selections>> }>;

export const usagesWith = (observer: Observer, indexer: Indexer, key: string): KubeObject[] =>
  USAGE_KINDS.flatMap((kind) => observer.find(indexer, key, kind));

/** The end as the cluster serves it, or an error that says why this Usage could never be enforced. */
async function servedEnd({ runtime }: Context, end: UsageEnd, side: Side): Promise<UsageEnd> {
  const { discovery } = runtime.client;
  const { apiVersion, namespaced } =
    (await discovery.resolveAnyVersion(end)) ??
    (await discovery.resolve(end).catch((error) => {
      throw new UserError(`spec.${side}: ${messageOf(error)}`, { cause: error });
    }));
  if (namespaced && !end.namespace) {
    throw new UserError(`spec.${side}: ${end.kind} is namespaced, so it takes a Usage in its namespace`);
  }
  if (!namespaced && end.namespace && side === 'of') {
    throw new UserError(`spec.of: ${end.kind} is cluster-scoped, so it takes a ClusterUsage`);
  }
  return { ...end, apiVersion, namespace: namespaced ? end.namespace : undefined };
}

/** Reads an end, and sees to it that the Usage is woken when that comes or goes. */
async function follow({ observer, holds }: Context, usage: KubeObject, ref: ObjectRef, turn: Turn) {
  await observer.require(keyOf(usage), ref, isBulky(ref) ? HELD : undefined);
  if (isBulky(ref) && !holds.isWanted(refKey(ref), 'inUse', 'tracked')) turn.requeueAfter(LOOK_AGAIN_MS);
  return observer.read(ref);
}

/** A selector resolves to its first match. Without a match, the selection wakes the Usage later. */
async function observeEnd(
  context: UsageContext,
  usage: KubeObject,
  side: Side,
  given: UsageEnd,
  turn: Turn,
): Promise<End> {
  const { observer, selections } = context;
  const end = await servedEnd(context, given, side);
  const ref = usageEndRef(end);
  if (ref) {
    selections[side].end(keyOf(usage));
    return { ref, exists: !!(await follow(context, usage, ref, turn)) };
  }
  const { apiVersion, kind, namespace, selector: { matchLabels, matchControllerRef } = {} } = end;
  const controllerUid = matchControllerRef ? controllerOf(usage)?.uid : undefined;
  if (matchControllerRef && !controllerUid) return {};
  const query = { apiVersion, kind, namespace, controllerUid, selector: { matchLabels } };
  const keys = await selections[side].follow(keyOf(usage), [query]);
  const matches = [...keys].sort().flatMap((key) => observer.get(key) ?? []);
  const match = matches.find((object) => !isDeleting(object)) ?? matches[0];
  const elsewhere = namespace === usage.metadata.namespace ? undefined : namespace;
  return { match: match && { resourceRef: { name: match.metadata.name, namespace: elsewhere } } };
}

async function observeDeleted(context: Context, usage: KubeObject, turn: Turn): Promise<DeletedUsage> {
  const { runtime, observer, lineage } = context;
  const by = hasFinalizer(usage, FINALIZER.usage) ? endsOf(usage).by : undefined;
  const served = by && (await runtime.client.discovery.resolveAnyVersion(by));
  const ref = served && {
    ...by,
    apiVersion: served.apiVersion,
    namespace: served.namespaced ? by.namespace : undefined,
  };
  const user =
    ref &&
    (!served.namespaced || ref.namespace) &&
    (await unlessForbidden(follow(context, usage, ref, turn)));
  if (!user) return { usage, msUntilAlone: 0 };

  // The user, and whatever uses that by way of Usages that are deleted too.
  const users = new Set([keyOf(user)]);
  for (const key of users) {
    for (const { by } of usagesWith(observer, byUsed, key).filter(isDeleting).map(endsOf))
      if (by) users.add(refKey(by));
  }
  const [, ...above] = lineage.chainOf(usage);
  const related = [user, ...above, ...[...users].flatMap((key) => observer.get(key) ?? [])];
  return {
    usage,
    user: ref,
    isUserLeaving: related.some((object) => lineage.isLeaving(object)),
    isAwaitedByUser: above.includes(user) || byUsed(usage).some((used) => users.has(used)),
    msUntilAlone: msUntilAlone(usage),
  };
}

export async function observeUsage(
  context: UsageContext,
  key: string,
  turn: Turn,
): Promise<LiveUsage | DeletedUsage | undefined> {
  const { observer, lineage, holds, selections } = context;
  const usage = observer.get(key);
  if (!usage || isDeleting(usage)) for (const each of Object.values(selections)) each.end(key);
  if (!usage) {
    holds.want(key, []);
    return void observer.release(key);
  }
  if (isDeleting(usage)) return observeDeleted(context, usage, turn);
  const { of, by } = usageOf(usage);
  if (!by) selections.by.end(key);
  return {
    usage,
    of: await observeEnd(context, usage, 'of', of, turn),
    by: by && (await observeEnd(context, usage, 'by', by, turn)),
    isLeaving: lineage.isLeaving(usage),
  };
}
