import { type Client, StaleError, type Turn, unlessForbidden, unlessMissing } from '@leafward/core';
import {
  FINALIZER,
  hasFinalizer,
  isDeleting,
  isOwned,
  isOwnedBy,
  type KubeObject,
  keyOf,
  MAX_BLOCKERS,
  UserError,
} from '@leafward/model';
import { guardSpecOf } from '@leafward/teardown';
import type { Context } from '../context.ts';
import { msUntilAlone } from '../holders/bulk-delete.ts';
import { LOOK_AGAIN_MS } from '../observe/observer.ts';
import { answers, type Query, type Selections, selectorOf } from '../observe/selections.ts';
import { isOver, type Observed, subjectOf } from './decide.ts';

/** A kind that the cluster does not have has no objects, for now. */
async function queriesOf(client: Client, guard: KubeObject, turn: Turn): Promise<Query[]> {
  const queries = await Promise.all(
    guardSpecOf(guard).dependents.map(async (query, i) => {
      const served = await client.discovery.resolveAnyVersion(query);
      if (!served) turn.requeueAfter(LOOK_AGAIN_MS);
      if (served && !served.namespaced && query.namespace) {
        throw new UserError(`spec.dependents[${i}].namespace: ${query.kind} is cluster-scoped`);
      }
      return served ? [{ ...query, apiVersion: served.apiVersion }] : [];
    }),
  );
  return queries.flat();
}

/** The first few. What the subject has composed goes after it is deleted, and cannot be waited for. */
function someOf(objects: Iterable<KubeObject | undefined>, subject: KubeObject): KubeObject[] {
  const some: KubeObject[] = [];
  for (const object of objects) {
    const isBeneath = object && isOwned(object) && isOwnedBy(object, subject);
    if (object && !isBeneath && keyOf(object) !== keyOf(subject)) some.push(object);
    if (some.length === MAX_BLOCKERS) break;
  }
  return some;
}

async function listLive(client: Client, queries: readonly Query[]): Promise<KubeObject[]> {
  const list = async (query: Query) => {
    // Their CRD may have gone with the last of them.
    const listing = await unlessMissing(client.list(query, selectorOf(query)));
    if (listing) return listing.objects.filter((object) => answers(object, query));
    client.discovery.forget(query);
    if (await client.discovery.resolveAnyVersion(query))
      throw new StaleError(`${query.kind} has changed its version`);
    return [];
  };
  return (await Promise.all(queries.map(list))).flat();
}

async function readSubject(
  { runtime, observer }: Context,
  guard: KubeObject,
): Promise<KubeObject | undefined> {
  const ref = subjectOf(guard);
  if (isDeleting(guard)) return unlessForbidden(observer.read(ref));
  const served = await runtime.client.discovery.resolveAnyVersion(ref);
  if (served && served.namespaced !== !!ref.namespace) {
    const scope = served.namespaced ? 'namespaced, so this is required' : 'cluster-scoped';
    throw new UserError(`spec.subject.namespace: ${ref.kind} is ${scope}`);
  }
  return observer.read(ref);
}

/** `keys` are those of all the dependents, and stay current. */
export async function observeGuard(
  context: Context,
  selections: Selections,
  guard: KubeObject,
  turn: Turn,
): Promise<Observed & Readonly<{ keys?: ReadonlySet<string> }>> {
  const { runtime, observer, lineage } = context;
  const subject = await readSubject(context, guard);
  const [, composite] = lineage.chainOf(guard);
  const situation = {
    guard,
    subject,
    heedsFinalizer: lineage.isLeafwards(subjectOf(guard)),
    isSubjectLeaving: !!subject && lineage.isLeaving(subject),
    hasLiveComposite: !!composite && !lineage.isLeaving(composite),
    msUntilAlone: msUntilAlone(guard),
  };
  // No event says that time is up, or that what stands above the subject is no longer leaving.
  if (isDeleting(guard)) turn.requeueAfter(situation.msUntilAlone || LOOK_AGAIN_MS);
  if (!subject || isOver(situation)) return { ...situation, dependents: [] };

  const queries = await queriesOf(runtime.client, guard, turn);
  const keys = await selections.follow(keyOf(guard), queries);
  function* cached() {
    for (const key of keys) yield observer.get(key);
  }
  const dependents = someOf(cached(), subject);
  // The cache may not yet show a dependent that was made a moment ago.
  const isLastLook = dependents.length === 0 && isDeleting(subject) && hasFinalizer(subject, FINALIZER.guard);
  return {
    ...situation,
    keys,
    dependents: isLastLook ? someOf(await listLive(runtime.client, queries), subject) : dependents,
  };
}
