import { CONNECTION_SECRETS, removeFinalizer, retireConnectionSecrets, StaleError } from '@leafward/core';
import {
  connectionSecretOf,
  externalFinalizers,
  FINALIZER,
  finalizerWait,
  SECRET,
  UserError,
  type Wait,
  waitOn,
} from '@leafward/model';
import {
  assertSameService,
  describePlace,
  type External,
  externalOf,
  ownerMarkOf,
  serviceDigestOf,
} from '../api/external.ts';
import { configNameOf, fateOf } from '../api/policy.ts';
import { decideRemoval } from './decide.ts';
import { isGuarded, UNPROTECT_HINT } from './protection.ts';
import { referrersOf } from './references.ts';
import { type Run, Waiting } from './run.ts';
import { clearTombstones, leaveTombstone } from './tombstones.ts';

/** Carries out the deletion policy, and only then lets the object go. */
export async function remove(run: Run): Promise<void> {
  const { object, kind, runtime } = run;
  const waits = waitsOf(run);
  if (waits.length > 0) throw new Waiting(waits);

  const thing = externalOf(object);
  const fate = fateOf(kind, object);
  if (thing && !(await run.rival(thing))) {
    if (fate === 'retained') await leaveTombstone(run, 'Retained');
    else await run.exclusively(thing, () => retire(run, thing, fate));
  }
  const secrets = await run.watches.synced(SECRET, CONNECTION_SECRETS);
  await retireConnectionSecrets(runtime, secrets, object, connectionSecretOf(object));
  await removeFinalizer(runtime.client, object, FINALIZER.managed);
}

function waitsOf({ object, kind, shared }: Run): Wait[] {
  if (isGuarded(kind, object, shared.protect)) return [waitOn(object, 'Protected', UNPROTECT_HINT)];
  const finalizers = externalFinalizers(object, FINALIZER.managed);
  if (finalizers.length > 0) return [finalizerWait(object, finalizers)];
  if (fateOf(kind, object) === 'retained') return [];
  return referrersOf(shared.caches, object).map((referrer) => ({
    ...waitOn(referrer, 'InUse', `refers to ${object.kind} ${object.metadata.name}, and has to go first`),
    resource: undefined,
  }));
}

async function retire(run: Run, thing: External, fate: 'archived' | 'destroyed'): Promise<void> {
  const { operations } = run.kind;
  const { session, config } = await run.connect();
  const owner = ownerMarkOf(run.object, config.clusterName);
  const resource = await run.resource(thing);
  const seen = await operations.observe(session, resource);
  const step = decideRemoval(fate, thing, owner, seen);

  if (step === 'leave') {
    const message = `${describePlace(thing)} is no longer the thing that this object made, so it is left alone`;
    run.runtime.events.record(run.object, 'Warning', 'ExternalResourceNotOurs', message);
    return;
  }
  if (!seen) {
    assertSameService(thing, serviceDigestOf(configNameOf(run.object), config));
    await operations.confirmAbsent?.(session, resource);
  } else {
    if (fate === 'archived') await leaveTombstone(run, 'Archived');
    if (step === 'archived') return;
    await assertUnchanged(run);
    await (step === 'archive'
      ? operations.archive?.(session, resource, seen)
      : operations.delete(session, resource, seen));
    // Services answer "done" to deletes that they did not carry out.
    const after = await operations.observe(session, resource);
    if (after && decideRemoval(fate, thing, owner, after) === step) {
      throw new UserError(`${describePlace(thing)} is still there after ${step}`);
    }
  }
  if (fate === 'destroyed') await clearTombstones(run, thing);
}

/** The service may have been slow, and a pause, a protection or a change of policy may have come meanwhile. */
async function assertUnchanged({ object, kind, watches }: Run): Promise<void> {
  const now = (await watches.synced(kind)).get(object.metadata.name);
  if (now?.metadata.resourceVersion !== object.metadata.resourceVersion) {
    throw new StaleError('the object changed before the delete was sent');
  }
}
