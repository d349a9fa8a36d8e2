import { removeFinalizer, type Turn, unlessForbidden } from '@leafward/core';
import { isDeleting, type KubeObject, keyOf } from '@leafward/model';
import type { Context } from '../context.ts';
import type { Plan } from './plan.ts';

/** Carries out the plan of a Usage or a guard, whose key names it as a source. Resolves to it as it then is. */
export async function perform(
  { runtime: { client }, holds }: Context,
  plan: Plan,
  observed: KubeObject,
  turn: Turn,
): Promise<KubeObject> {
  let holder = observed;
  if (plan.requeueAfterMs) turn.requeueAfter(plan.requeueAfterMs);
  for (const step of plan.steps) {
    switch (step.action) {
      case 'want':
        holds.want(keyOf(holder), step.wants);
        break;
      case 'awaitMarks': {
        const written = turn.releaseWorkerWhile(holds.written(step.target));
        // What was never within Leafward's rights to enforce must still be possible to delete.
        await (isDeleting(holder) ? unlessForbidden(written) : written);
        break;
      }
      case 'patch':
        holder = await client.mergePatch(holder, step.patch);
        break;
      case 'removeFinalizer':
        await removeFinalizer(client, holder, step.finalizer);
        break;
      case 'delete':
        await client.delete(holder);
    }
  }
  return holder;
}
