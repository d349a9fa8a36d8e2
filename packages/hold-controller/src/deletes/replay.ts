import { type Client, startController, triggerKeys } from '@leafward/core';
import {
  FINALIZER,
  hasFinalizer,
  holdsOn,
  isDeleting,
  isOwned,
  type KubeObject,
  keyOf,
  neededBecause,
  type ObjectRef,
  type OwnerReference,
  ownersOf,
  refOf,
} from '@leafward/model';
import { filter, tap } from 'rxjs';
import type { Context } from '../context.ts';
import { unlessForbidden } from '../holders/act.ts';

/** Whether the collector would take an object away from this owner: it is gone, or waits in the foreground. */
async function hasLeft(client: Client, owner: OwnerReference, namespace?: string): Promise<boolean> {
  const served = await client.discovery.findServed(owner);
  // The collector leaves alone what names an owner that it cannot look up.
  if (!served || (served.namespaced && !namespace)) return false;
  const live = await client.get({ ...owner, namespace });
  return live?.metadata.uid !== owner.uid || (isDeleting(live) && hasFinalizer(live, FINALIZER.foreground));
}

/**
 * The collector and the namespace controller back off after a refusal, for minutes. When a hold ends, this sends the
 * delete that they would send. Without the rights for that, or after a restart, it is left to their next try.
 */
export function startReplayController({ runtime, observer, lineage, holds }: Context): void {
  const { client } = runtime;
  /** An object leaves the caches with its last mark. */
  const freed = new Map<string, ObjectRef>();

  const mayBeCollected = (object: KubeObject) =>
    !isDeleting(object) &&
    !isOwned(object) &&
    (ownersOf(object).length > 0 || lineage.isInTerminatingNamespace(object));

  async function readCollectable(ref: ObjectRef): Promise<KubeObject | undefined> {
    const object = await observer.read(ref);
    if (!object || !mayBeCollected(object)) return undefined;
    if (lineage.isInTerminatingNamespace(object)) return object;
    const left = await Promise.all(ownersOf(object).map((owner) => hasLeft(client, owner, ref.namespace)));
    return left.every(Boolean) ? object : undefined;
  }

  startController(runtime, {
    name: 'replay',
    triggers: [
      holds.freed$.pipe(
        filter(mayBeCollected),
        tap((object) => freed.set(keyOf(object), refOf(object))),
        triggerKeys((object) => [keyOf(object)]),
      ),
    ],
    async observe(key) {
      const ref = freed.get(key);
      return ref && { key, object: await unlessForbidden(readCollectable(ref)) };
    },
    decide: ({ object }) =>
      object && holdsOn(object).length === 0 && !neededBecause(object) ? object : undefined,
    async act(doomed, { key }) {
      if (doomed) await unlessForbidden(client.delete(doomed));
      freed.delete(key);
    },
  });
}
