import {
  ANNOTATION,
  isDeleting,
  type KubeObject,
  membersOf,
  messageOf,
  type OwnerReference,
  type Tree,
  type Wait,
  waitOn,
} from '@leafward/model';
import {
  decideWave,
  type Leaving,
  type Link,
  leavingIn,
  otherOwnersOf,
  outlivesOwner,
  type Step,
  type Teardown,
} from '@leafward/teardown';
import pMap from 'p-map';
import type { Client } from './client.ts';
import { ApiError, hasCode, UnservedKindError } from './errors.ts';
import { disown } from './ownership.ts';

const CONCURRENCY = 16;

export type Removed = Readonly<{
  /** At least one for every doomed child that is still there and still the owner's. */
  waits: Wait[];
  dropped: readonly Link[];
}>;

async function isAlive(client: Client, owner: OwnerReference, namespace?: string): Promise<boolean> {
  try {
    const found = await client.get({ ...owner, namespace });
    return found?.metadata.uid === owner.uid && !isDeleting(found);
  } catch (error) {
    // Leaving the object to an owner that cannot be read is safe: if that is gone, the collector takes it.
    if (hasCode(error, 403) || error instanceof UnservedKindError) return true;
    throw error;
  }
}

async function sharedAmong(client: Client, { owner }: Pick<Teardown, 'owner'>, doomed: readonly Tree[]) {
  const leaving = new Set([owner, ...doomed.flatMap(membersOf)].map(({ metadata }) => metadata.uid ?? ''));
  const alive = new Map<string, boolean>();
  const shared = new Set<string>();
  for (const { object } of doomed.filter(({ object }) => !isDeleting(object))) {
    for (const other of otherOwnersOf(object, leaving)) {
      if (!alive.has(other.uid))
        alive.set(other.uid, await isAlive(client, other, object.metadata.namespace));
      if (alive.get(other.uid)) shared.add(object.metadata.uid);
    }
  }
  return shared;
}

/**
 * Deletes or releases what may go now, and goes on for as long as that frees more. Throws `StaleError`, once
 * the rest of the wave is sent, if a child has changed since it was read. `record` is awaited before any request.
 */
export async function removeInOrder(
  client: Client,
  teardown: Omit<Teardown, 'shared'>,
  record: (leaving: Leaving) => Promise<void>,
): Promise<Removed> {
  const { owner, doomed } = teardown;
  let children = teardown.children;
  const shared = await sharedAmong(
    client,
    teardown,
    children.filter(({ object }) => doomed.has(object.metadata.uid)),
  );
  const refusals = new Map<string, Wait>();
  const failures: unknown[] = [];
  let dropped: readonly Link[] | undefined;

  /** By UID: the essentials that have been marked to outlive their owners. */
  const kept = new Map<string, Promise<KubeObject>>();
  function keep(essential: KubeObject): Promise<KubeObject> {
    const patch = { metadata: { annotations: { [ANNOTATION.onOwnerDelete]: 'Release' } } };
    const marked = kept.get(essential.metadata.uid) ?? client.mergePatch(essential, patch);
    kept.set(essential.metadata.uid, marked);
    return marked;
  }

  /** Resolves to the child as it then is, if it is still there and still the owner's. */
  async function perform(step: Step): Promise<KubeObject | undefined> {
    const { object } = step;
    try {
      if (step.action === 'delete') return await client.delete(object, step.propagation);
      for (const essential of step.essentials ?? []) await keep(essential);
      await disown(client, object, owner);
      return undefined;
    } catch (error) {
      if (!(error instanceof ApiError)) failures.push(error);
      refusals.set(object.metadata.uid, waitOn(object, 'Refused', messageOf(error)));
      return object;
    }
  }

  for (;;) {
    const wave = decideWave({ ...teardown, children, shared });
    dropped ??= wave.order.dropped;
    const steps = wave.steps.filter(({ object }) => !refusals.has(object.metadata.uid));
    if (steps.length === 0)
      return { waits: [...[...wave.waits.values()].flat(), ...refusals.values()], dropped };
    await record(leavingIn({ ...teardown, children, shared }, wave));
    const outcomes = new Map(
      await pMap(steps, async (step) => [step.object, await perform(step)] as const, {
        concurrency: CONCURRENCY,
      }),
    );
    if (failures.length > 0) throw failures[0];
    for (const { object } of children) {
      const marked = await kept.get(object.metadata.uid)?.catch(() => undefined);
      if (marked && !outlivesOwner(object)) outcomes.set(object, marked);
    }
    children = children.flatMap((child) => {
      const object = outcomes.has(child.object) ? outcomes.get(child.object) : child.object;
      return object ? [{ ...child, object }] : [];
    });
  }
}
