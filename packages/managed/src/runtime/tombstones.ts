import type { Indexer } from '@leafward/core';
import { digString, type KubeObject } from '@leafward/model';
import type { External } from '../api/external.ts';
import { type Outcome, TOMBSTONE, tombstoneNameOf, writeTombstone } from '../api/tombstone.ts';
import { type Run, thingKey } from './run.ts';

const byThing: Indexer = (tombstone) => {
  const { resource, external } = TOMBSTONE.parse(tombstone).spec;
  return external ? [thingKey({ ...resource, metadata: resource }, external)] : [];
};

export async function leaveTombstone(run: Run, outcome: Outcome): Promise<void> {
  const live = (await run.watches.synced(TOMBSTONE)).get(tombstoneNameOf(run.object));
  await writeTombstone(run.runtime.client, run.object, outcome, live);
}

/** For a thing that was taken up again or destroyed. Those of an earlier thing with its name stay. */
export async function clearTombstones(run: Run, thing: External): Promise<void> {
  const isFor = (tombstone: KubeObject) =>
    (digString(tombstone, 'spec', 'external', 'id') ?? thing.id) === thing.id ||
    digString(tombstone, 'spec', 'resource', 'name') === run.object.metadata.name;
  const tombstones = (await run.watches.synced(TOMBSTONE)).find(byThing, thingKey(run.object, thing));
  for (const tombstone of tombstones.filter(isFor)) await run.runtime.client.delete(tombstone);
}
