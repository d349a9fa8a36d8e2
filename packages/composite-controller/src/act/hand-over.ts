import type { ReleasePlan, TakeUpPlan } from '@leafward/composition';
import { byOwnerUid, hasCode, removeFinalizer } from '@leafward/core';
import {
  describe,
  FINALIZER,
  isCopyOfComposed,
  type KubeObject,
  LABEL,
  labelOf,
  ownedLabel,
  ownersWith,
} from '@leafward/model';
import pMap from 'p-map';
import { type Context, REQUESTS_PER_COMPOSITE } from '../context.ts';
import { store } from './store.ts';

/** One write changes both the owner and the hold, so the garbage collector never finds a resource without them. */
async function passOn(
  { runtime, secrets }: Context,
  children: readonly KubeObject[],
  from: KubeObject,
  to: KubeObject,
) {
  const connectionSecrets = secrets
    .find(byOwnerUid, from.metadata.uid)
    .filter((secret) => labelOf(secret, LABEL.owned) === from.metadata.uid && !isCopyOfComposed(secret));
  const byUid = new Map([...connectionSecrets, ...children].map((object) => [object.metadata.uid, object]));
  const pass = (object: KubeObject) => {
    const ownerReferences = ownersWith(object, to).filter(({ uid }) => uid !== from.metadata.uid);
    return runtime.client.mergePatch(object, { metadata: { ownerReferences, labels: ownedLabel(to) } });
  };
  await pMap(byUid.values(), pass, { concurrency: REQUESTS_PER_COMPOSITE });
}

/** Gives a deleted composite's resources to a ReleasedComposite, and lets the composite go. */
export async function release(context: Context, plan: ReleasePlan, composite: KubeObject): Promise<void> {
  const { client, events } = context.runtime;
  const released = plan.stored
    ? await store(context, plan.stored, plan.released)
    : await client.create(plan.released);
  await passOn(context, plan.children, composite, released);
  if (!plan.stored) {
    const message = `Its resources keep running under ${describe(released)}, and come back if it is applied again`;
    events.record(composite, 'Normal', 'Released', message);
  }
  await removeFinalizer(client, composite, FINALIZER.composite);
}

async function withStatus({ runtime }: Context, composite: KubeObject, status: TakeUpPlan['status']) {
  try {
    return status ? await runtime.writer.status(composite, status) : composite;
  } catch (error) {
    // The XRD's schema may have changed since. The render then has to do without.
    if (hasCode(error, 422)) return composite;
    throw error;
  }
}

/** The first write stops the clock, and fails if the deadline's delete came first. */
export async function takeUp(context: Context, plan: TakeUpPlan, observed: KubeObject): Promise<KubeObject> {
  const { client, events } = context.runtime;
  const released = await store(context, plan.stored, plan.released);
  const composite = await withStatus(context, await store(context, observed, plan.composite), plan.status);
  await passOn(context, plan.children, released, composite);
  // It owns nothing now, and must not run the composite's `before-delete` steps.
  await client.delete(await removeFinalizer(client, released, FINALIZER.composite));
  events.record(composite, 'Normal', 'TakenUp', `Took back the resources that ${describe(released)} kept`);
  return composite;
}
