import { type KubeObject, keyOf, membersOf, type ObjectRef, readTree, refKey } from '@leafward/model';
import type { Lookup } from '@leafward/observation/composite/lookup';
import { byUsed, endsOf, planPrune, Snapshot } from '@leafward/teardown';
import type { Change } from '../document.ts';
import { changeOfPlanned } from '../from-delete.ts';
import { beneath } from './place.ts';
import type { Place, Running } from './simulation.ts';

/** The composite with all beneath it, and the Usages that hold any of that. */
async function snapshotOf({ caches, apis }: Running, { tree }: Place, owner: KubeObject, lookup: Lookup) {
  const read = (ref: ObjectRef) => lookup.composed(ref);
  const members = membersOf(await readTree(owner, read));
  const usages = members.flatMap((it) => caches.usages.flatMap((cache) => cache.find(byUsed, keyOf(it))));
  const users = await Promise.all(usages.flatMap((usage) => endsOf(usage).by ?? []).map(read));
  const xrds = members.flatMap((it) => apis.of(it)?.definition.xrd ?? []);
  const hasLeafward = tree.engine === 'Leafward';
  // A snapshot knows Leafward's composites by this field, which a new one lacks.
  const marked = hasLeafward ? { ...owner, status: { observedGeneration: 1 } } : owner;
  const all = [...users.flatMap((it) => it ?? []), ...usages, ...xrds, ...members, marked];
  const objects = [...new Map(all.map((it) => [keyOf(it), it])).values()];
  return { snapshot: new Snapshot({ objects, hidden: new Set(), unlisted: [], hasLeafward }), marked };
}

/** Removes what a composite gives up, with all beneath it. Gives what protection or a Usage keeps. */
export async function prune(
  running: Running,
  place: Place,
  owner: KubeObject,
  doomed: readonly KubeObject[],
  lookup: Lookup,
): Promise<Change[]> {
  if (doomed.length === 0) return [];
  const { world } = running;
  const { snapshot, marked } = await snapshotOf(running, place, owner, lookup);
  const kept: Change[] = [];
  for (const planned of planPrune(snapshot, marked, new Set(doomed.map(keyOf)))) {
    const change = { ...changeOfPlanned(planned), resource: beneath(place.resource, planned.resource) };
    const key = refKey(planned.object);
    if (planned.outcome === 'blocked') {
      kept.push(change);
      continue;
    }
    if (world.storedOf(world.at(key)))
      place.tree.departures.push(running.standIn ? { ...change, later: true } : change);
    place.tree.members.delete(key);
    world.remove(key);
  }
  return kept;
}
