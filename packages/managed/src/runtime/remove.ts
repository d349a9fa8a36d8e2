import { CONNECTION_SECRETS, removeFinalizer, retireConnectionSecrets, StaleError } from '@leafward/core';
import { connectionSecretOf, FINALIZER, SECRET, UserError } from '@leafward/model';
import { assertSameService, describePlace } from '../api/external.ts';
import { decideRemoval, type Retirement } from './decide.ts';
import { recordFate } from './record.ts';
import type { Run } from './run.ts';
import { clearTombstones, leaveTombstone } from './tombstones.ts';

export async function finalize({ object, runtime, watches }: Run): Promise<void> {
  const secrets = await watches.synced(SECRET, CONNECTION_SECRETS);
  await retireConnectionSecrets(runtime, secrets, object, connectionSecretOf(object));
  await removeFinalizer(runtime.client, object, FINALIZER.managed);
}

/** Archives or destroys the external thing, and makes sure that it worked. */
export async function retire(run: Run, retirement: Retirement): Promise<void> {
  const { fate, thing, mark } = retirement;
  const { operations } = run.kind;
  const { session, digests } = await run.connect();
  const resource = await run.resource(thing);
  const seen = await operations.observe(session, resource);
  const step = decideRemoval(retirement, seen);

  await recordFate(run, thing, step === 'leave' ? 'released' : fate);
  if (step === 'leave') {
    const message = `${describePlace(thing)} is no longer the thing that this object made, so it is left alone`;
    return run.warn('ExternalResourceNotOurs', message);
  }
  if (!seen) {
    assertSameService(thing, digests);
    await operations.confirmAbsent?.(session, resource);
  } else {
    const owner = seen.owner ?? thing.owner;
    if (fate === 'archived') await leaveTombstone(run, 'Archived', { ...thing, owner }, mark);
    if (step === 'archived') return;
    await assertUnchanged(run);
    await (step === 'archive'
      ? operations.archive?.(session, { ...resource, owner }, seen)
      : operations.delete(session, resource, seen));
    // Services answer "done" to deletes that they did not carry out.
    if (decideRemoval(retirement, await operations.observe(session, resource)) === step) {
      throw new UserError(`${describePlace(thing)} is still there after ${step}`);
    }
  }
  if (fate === 'destroyed') await clearTombstones(run, thing);
}

/** The service may have been slow, and a pause, a protection or a change of policy may have come meanwhile. */
async function assertUnchanged({ object, kind, watches }: Run): Promise<void> {
  const now = (await watches.synced(kind)).get(object.metadata.name, object.metadata.namespace);
  if (now?.metadata.resourceVersion !== object.metadata.resourceVersion) {
    throw new StaleError('the object changed before the delete was sent');
  }
}
