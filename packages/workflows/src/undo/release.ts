import { type Client, onLive, removeFinalizer } from '@leafward/core';
import { describePlace, readableExternalOf, readOwners } from '@leafward/managed';
import {
  connectionSecretOf,
  describe,
  FINALIZER,
  hasFinalizer,
  isDeleting,
  isOnLeafwardRuntime,
  isOwnedBy,
  type KubeObject,
  UserError,
} from '@leafward/model';
import type { Reporter } from '../reporter.ts';
import { success, type UndoOutcome } from './outcomes.ts';
import { recordLettingGo } from './record.ts';
import { recordRelease } from './tombstones.ts';

/** Needs neither the service nor a running controller, since either may be why the object is stuck. */
export async function release(
  client: Client,
  object: KubeObject,
  reporter: Reporter,
): Promise<UndoOutcome[]> {
  if (!isOnLeafwardRuntime(object)) {
    throw new UserError(
      `${describe(object)} is not one of Leafward's managed resources; to find the one that is stuck, try: leafward why`,
    );
  }
  if (!isDeleting(object)) {
    throw new UserError(
      `${describe(object)} is not being deleted; to let go of it, set spec.deletionPolicy to Retain and delete it`,
    );
  }
  if (!hasFinalizer(object, FINALIZER.managed)) {
    throw new UserError(
      `${describe(object)} is not waiting for Leafward, but for ${object.metadata.finalizers}`,
    );
  }
  const thing = readableExternalOf(object);
  const left = thing ? describePlace(thing) : 'its external thing';
  await reporter.confirm(`Let ${describe(object)} go, and leave ${left} as it is?`);

  const tombstone = await onLive(client, object, async (live) => {
    const written = await recordRelease(client, live, await readOwners(live, (ref) => client.get(ref)));
    await recordLettingGo(client, live, 'it was given up with "leafward release"');
    const target = connectionSecretOf(live);
    const secret = target && (await client.get(target));
    if (secret && isOwnedBy(secret, live)) await client.delete(secret);
    await removeFinalizer(client, live, FINALIZER.managed);
    return written;
  });
  if (!tombstone) throw new UserError(`${describe(object)} was not released: its delete finished meanwhile`);
  return [success(`${describe(object)}: released; ${describe(tombstone)} records ${left}`)];
}
