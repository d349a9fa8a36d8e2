import { type Runtime, startController, triggerKeys } from '@leafward/core';
import { isOnLeafwardRuntime, type KubeObject, type ManagedFate, managedFateOf } from '@leafward/model';
import { isManaged } from '@leafward/teardown';
import { filter, tap } from 'rxjs';
import { lastLooks } from './last-looks.ts';

/**
 * The way past another provider's failing delete is to change the resource's policy, after its record was written.
 * The resource is then gone at once, so this goes by how it last looked. Leafward's own runtime corrects for itself.
 */
export function startCorrections(runtime: Runtime): void {
  const { records } = runtime;
  const lastFates = new Map<string, ManagedFate>();
  const endedOtherwise = (object: KubeObject) =>
    records
      .entriesOn(object.metadata.uid)
      .some(({ fate }) => fate !== 'released' && fate !== managedFateOf(object));

  startController(runtime, {
    name: 'history-corrections',
    laneOf: () => '',
    triggers: [
      runtime.caches.changes$.pipe(
        filter(({ object, deleted }) => deleted && isManaged(object) && !isOnLeafwardRuntime(object)),
        lastLooks(),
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
