import { type Client, deleteOnRecord, startController, triggerKeys, unlessForbidden } from '@leafward/core';
import {
  type KubeObject,
  keyOf,
  type ObjectRef,
  type OwnerReference,
  ownersOf,
  refOf,
} from '@leafward/model';
import { filter, pipe, tap } from 'rxjs';
import type { Context } from '../context.ts';
import { causeOfReplay, decideReplay, type Freed, mayBeCollected, type Owner } from './decide.ts';

async function readOwner(client: Client, ref: OwnerReference, namespace?: string): Promise<Owner> {
  const served = await client.discovery.findServed(ref);
  const canBeLookedUp = !!served && !(served.namespaced && !namespace);
  const live = canBeLookedUp ? await client.get({ ...ref, namespace }) : undefined;
  return { uid: ref.uid, canBeLookedUp, live };
}

/**
 * The collector and the namespace controller back off after a refusal, for minutes. When a hold ends, this sends the
 * delete that they would send. Without the rights for that, or after a restart, it is left to their next try.
 */
export function startReplayController({ runtime, observer, lineage, holds }: Context): void {
  const { client } = runtime;
  /** An object leaves the caches with its last mark. */
  const freed = new Map<string, ObjectRef>();

  const triggerCollectable = pipe(
    filter((object: KubeObject) => mayBeCollected(object, lineage.isInTerminatingNamespace(object))),
    tap((object) => freed.set(keyOf(object), refOf(object))),
    triggerKeys((object) => [keyOf(object)]),
  );

  async function readFreed(ref: ObjectRef): Promise<Freed | undefined> {
    const object = await observer.read(ref);
    if (!object) return undefined;
    const isInTerminatingNamespace = lineage.isInTerminatingNamespace(object);
    const ownersMatter = !isInTerminatingNamespace && mayBeCollected(object, isInTerminatingNamespace);
    const refs = ownersMatter ? ownersOf(object) : [];
    const owners = await Promise.all(refs.map((owner) => readOwner(client, owner, ref.namespace)));
    return { object, isInTerminatingNamespace, owners };
  }

  startController(runtime, {
    name: 'replay',
    triggers: [holds.freed$.pipe(triggerCollectable)],
    async observe(key) {
      const ref = freed.get(key);
      return ref && { key, found: await unlessForbidden(readFreed(ref)) };
    },
    decide: ({ found }) => found && decideReplay(found),
    async act(step, { key, found }) {
      if (found && step === 'delete')
        await unlessForbidden(deleteOnRecord(runtime, found.object, causeOfReplay(found)));
      freed.delete(key);
    },
  });
}
