import { hasCode } from '@leafward/core';
import {
  FINALIZER,
  hasFinalizer,
  holdsOn,
  isDeleting,
  isOwned,
  type KubeObject,
  keyOf,
  type ObjectRef,
  type OwnerReference,
  ownersOf,
  refOf,
} from '@leafward/model';
import type { Context } from '../context.ts';

/**
 * The collector and the namespace controller back off after a refusal, for minutes. When a hold ends, this
 * sends the delete that they would send. A person's refused delete leaves no trace, and stays refused.
 */
export function replayCollectorsDeletes({ runtime, observer, lineage, holds }: Context): void {
  const { client } = runtime;
  const freed = new Map<string, ObjectRef>();

  async function isWaiting(owner: OwnerReference, namespace?: string): Promise<boolean> {
    const served = await client.discovery.resolveAnyVersion(owner);
    // The collector leaves alone what names an owner that it cannot look up.
    if (!served || (served.namespaced && !namespace)) return false;
    const live = await client.get({ ...owner, namespace });
    return live?.metadata.uid !== owner.uid || (isDeleting(live) && hasFinalizer(live, FINALIZER.foreground));
  }

  async function isCollectable(object: KubeObject): Promise<boolean> {
    if (lineage.isInTerminatingNamespace(object)) return true;
    const owners = ownersOf(object).map((owner) => isWaiting(owner, object.metadata.namespace));
    return owners.length > 0 && (await Promise.all(owners)).every(Boolean);
  }

  const queue = runtime.controller('replay', {
    async reconcile(key) {
      const ref = freed.get(key);
      try {
        const object = ref && (await observer.read(ref));
        if (object && holdsOn(object).length === 0 && (await isCollectable(object)))
          await client.delete(object);
      } catch (error) {
        // Without the rights to do it sooner, it is left to the collector's next try.
        if (!hasCode(error, 403)) throw error;
      }
      freed.delete(key);
    },
  });

  holds.freed$.subscribe((object) => {
    const mayBeCollected = ownersOf(object).length > 0 || lineage.isInTerminatingNamespace(object);
    if (isDeleting(object) || isOwned(object) || !mayBeCollected) return;
    freed.set(keyOf(object), refOf(object));
    queue.add(keyOf(object));
  });
}
