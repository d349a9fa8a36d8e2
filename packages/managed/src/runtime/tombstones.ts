import type { Indexer } from '@leafward/core';
import { digString, type KubeObject, keyOf, refKey } from '@leafward/model';
import type { External, Place } from '../api/external.ts';
import { withWantedMark } from '../api/ownership.ts';
import { TOMBSTONE, type TombstoneOutcome, tombstoneNameOf, writeTombstone } from '../api/tombstone.ts';
import { thingKey } from './observe.ts';
import type { Run } from './run.ts';

const byThing: Indexer = (tombstone) => {
  const { resource, external } = TOMBSTONE.parse(tombstone).spec;
  return external ? [thingKey({ ...resource, metadata: resource }, external)] : [];
};

/** `mark` says who may take the thing up again, whatever mark it is left with. */
export async function leaveTombstone(
  run: Run,
  outcome: TombstoneOutcome,
  thing: External,
  mark: string,
): Promise<void> {
  const live = (await run.watches.synced(TOMBSTONE)).get(tombstoneNameOf(run.object));
  const remains = { outcome, thing: withWantedMark(thing, mark), owners: run.owners };
  await writeTombstone(run.runtime.client, run.object, remains, live);
}

export const tombstonesOf = async (run: Run, place: Place): Promise<KubeObject[]> =>
  (await run.watches.synced(TOMBSTONE)).find(byThing, thingKey(run.object, place));

/** For a thing that was taken up again or destroyed. Those of an earlier thing with its name stay. */
export async function clearTombstones(run: Run, thing: External): Promise<void> {
  const isFor = (tombstone: KubeObject) =>
    (digString(tombstone, 'spec', 'external', 'id') ?? thing.id) === thing.id ||
    refKey(TOMBSTONE.parse(tombstone).spec.resource) === keyOf(run.object);
  for (const tombstone of (await tombstonesOf(run, thing)).filter(isFor))
    await run.runtime.client.delete(tombstone);
}
