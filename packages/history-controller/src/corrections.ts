import { type Change, type Runtime, startController, triggerKeys } from '@leafward/core';
import { isOnLeafwardRuntime, type KubeObject, type ManagedFate, managedFateOf } from '@leafward/model';
import { isManaged } from '@leafward/teardown';
import QuickLru from 'quick-lru';
import { filter, map, tap } from 'rxjs';

/**
 * The way past another provider's failing delete is to change the resource's policy, after its record was written.
 * The resource is then gone at once, so this goes by how it last looked. Leafward's own runtime corrects for itself.
 */
export function startCorrections(runtime: Runtime): void {
  const { records } = runtime;
  const lastFates = new Map<string, ManagedFate>();
  const endedOtherwise = (object: KubeObject) =>
    isManaged(object) &&
    !isOnLeafwardRuntime(object) &&
    records
      .entriesOn(object.metadata.uid)
      .some(({ fate }) => fate !== 'released' && fate !== managedFateOf(object));

  // An object can be in two caches, and one whose watch was broken has only an old copy of it.
  const seenToGo = new QuickLru<string, true>({ maxSize: 5_000 });
  function isLatestNews({ object, deleted, missedAfter }: Change): boolean {
    if (!deleted) return false;
    if (missedAfter !== undefined) return !seenToGo.has(object.metadata.uid);
    seenToGo.set(object.metadata.uid, true);
    return true;
  }

  startController(runtime, {
    name: 'history-corrections',
    laneOf: () => '',
    triggers: [
      runtime.caches.changes$.pipe(
        filter(isLatestNews),
        map(({ object }) => object),
        filter(endedOtherwise),
        tap((object) => lastFates.set(object.metadata.uid, managedFateOf(object))),
        triggerKeys(({ metadata }) => [metadata.uid]),
      ),
    ],
    observe: (uid) => ({ uid, fate: lastFates.get(uid) }),
    decide: ({ fate }) => fate,
    async act(fate, { uid }) {
      if (fate) await records.correct(uid, fate);
      lastFates.delete(uid);
    },
  });
}
