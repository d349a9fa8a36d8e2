import { type Client, StaleError, type Turn, unlessMissing } from '@leafward/core';
import {
  describe,
  isDeleting,
  isOwned,
  isOwnedBy,
  type KubeObject,
  keyOf,
  MAX_BLOCKERS,
  UserError,
  type Wait,
  waitOn,
} from '@leafward/model';
import type { GuardSpec } from '@leafward/model/api';
import { LOOK_AGAIN_MS } from '../engine/holds.ts';
import { answers, type Query, selectorOf } from '../observe/selections.ts';

/** A kind that is not served has no objects, for now. */
export async function queriesOf(client: Client, { dependents }: GuardSpec, turn: Turn): Promise<Query[]> {
  const queries = await Promise.all(
    dependents.map(async (query, i) => {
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
export function someOf(objects: Iterable<KubeObject | undefined>, subject: KubeObject): KubeObject[] {
  const some: KubeObject[] = [];
  for (const object of objects) {
    const isBeneath = object && isOwned(object) && isOwnedBy(object, subject);
    if (object && !isBeneath && keyOf(object) !== keyOf(subject)) some.push(object);
    if (some.length === MAX_BLOCKERS) break;
  }
  return some;
}

export async function listLive(client: Client, queries: readonly Query[]): Promise<KubeObject[]> {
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

export function waitFor(dependent: KubeObject): Wait {
  const wait = isDeleting(dependent)
    ? waitOn(dependent, 'Deleting', `${describe(dependent)} is being deleted`)
    : waitOn(dependent, 'DependentsRemain', `${describe(dependent)} depends on the subject`);
  return { ...wait, resource: undefined };
}
