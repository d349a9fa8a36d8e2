import { type Client, removeFinalizer } from '@leafward/core';
import { each } from '@leafward/inspect/each';
import {
  conditionsOf,
  digRecord,
  FINALIZER,
  filterEntries,
  groupKindOf,
  inventoryOf,
  isCauseKey,
  type Kind,
  type KubeObject,
  keysRemovedAt,
  LABEL,
  type Labels,
  labelOf,
  parseRef,
  SECRET,
  sameKind,
  WAIT_CONDITIONS,
} from '@leafward/model';
import { CLAIM_ANCHOR, type Definition } from '@leafward/model/api';

/** The claims and composites of an API. */
export async function instancesOf(client: Client, { claim, composite }: Definition): Promise<KubeObject[]> {
  return listAll(client, [claim ?? [], composite].flat());
}

export async function listAll(
  client: Client,
  kinds: readonly Kind[],
  labelSelector?: string,
): Promise<KubeObject[]> {
  const distinct = new Map(kinds.map((kind) => [groupKindOf(kind), kind])).values();
  const listOne = async (kind: Kind) => {
    const served = await client.discovery.resolveAnyVersion(kind);
    return served ? (await client.list(served, { labelSelector })).objects : [];
  };
  return (await each(distinct, listOne)).flat();
}

type Keys = Readonly<{ labels?: readonly string[]; annotations?: readonly string[] }>;

/** Takes off these keys and the marks of holds. A hold that a running Leafward still wants comes back. */
export async function strip(client: Client, object: KubeObject, keys: Keys = {}): Promise<KubeObject> {
  const nulls = (entries: Labels | undefined, isOurs: (key: string) => boolean) =>
    Object.fromEntries(Object.keys(filterEntries(entries, isOurs)).map((key) => [key, null]));
  const labelKeys = [LABEL.held, LABEL.protected, ...(keys.labels ?? [])];
  const labels = nulls(object.metadata.labels, (key) => labelKeys.includes(key));
  const annotations = nulls(
    object.metadata.annotations,
    (key) => isCauseKey(key) || (keys.annotations ?? []).includes(key),
  );
  if (Object.keys({ ...labels, ...annotations }).length === 0) return object;
  return client.mergePatch(object, { metadata: { labels, annotations } });
}

/** Crossplane keeps conditions that it does not know for ever. */
async function clearWaits(client: Client, object: KubeObject): Promise<void> {
  const conditions = conditionsOf(object).filter(({ type }) => !WAIT_CONDITIONS.includes(type));
  if (conditions.length === conditionsOf(object).length) return;
  await client.jsonPatch(
    object,
    [{ op: 'replace', path: '/status/conditions', value: conditions }],
    'status',
  );
}

/**
 * Removes what would get in Crossplane's way: above all the "owned" hold, since Crossplane leaves deleting to
 * the garbage collector, and the anchors, whose finalizer it would never remove. True if it found any of those.
 */
export async function unmark(client: Client, definition: Definition): Promise<boolean> {
  const instances = await instancesOf(client, definition);
  const uids = new Set(instances.map(({ metadata }) => metadata.uid));

  // An instance's own "owned" hold is its parent's business, and the parent may stay with Leafward.
  await each(instances, async (instance) =>
    clearWaits(client, await strip(client, instance, keysRemovedAt('handback'))),
  );

  const held = await listAll(client, [SECRET, ...instances.flatMap(inventoryOf)], LABEL.owned);
  const owned = held.filter((object) => uids.has(labelOf(object, LABEL.owned) ?? ''));
  await each(owned, (child) => strip(client, child, keysRemovedAt('owner-handback')));

  const anchors = (await listAll(client, [CLAIM_ANCHOR])).filter((anchor) => {
    const claim = parseRef(digRecord(anchor, 'spec', 'claim'));
    return claim && definition.claim && sameKind(claim, definition.claim);
  });
  await each(anchors, async (anchor) =>
    client.delete(await removeFinalizer(client, anchor, FINALIZER.anchor)),
  );
  return owned.length + anchors.length > 0;
}
