import type { Plan, Step } from '@leafward/binding/plan';
import {
  isStale,
  publishConnectionSecret,
  removeFinalizer,
  removeFormerConnectionSecrets,
  retireConnectionSecrets,
  StaleError,
} from '@leafward/core';
import {
  CLAIM_MANAGER,
  decodeSecret,
  FINALIZER,
  isDeleting,
  type KubeObject,
  keyOf,
  refOf,
} from '@leafward/model';
import type { Sources } from '@leafward/observation/claim';

export type Result = {
  /** By key: each object as the steps have left it. */
  readonly written: Map<string, KubeObject>;
  /** When the claim's Secret was last written. */
  publishedAt?: string;
  /** These two leave the claim bound, so they are reported beside the rest of its status. */
  secretFailure?: unknown;
  orphanFailure?: unknown;
};

async function carryOut({ runtime, composites, secrets }: Sources, step: Step, result: Result) {
  const { client, writer, events } = runtime;
  const latest = (object: KubeObject) => result.written.get(keyOf(object)) ?? object;
  switch (step.do) {
    case 'create':
      if (!step.manifest.metadata.namespace) composites.expect(step.manifest.metadata.name);
      return client.create(step.manifest);
    case 'patch':
      return client.mergePatch(latest(step.object), step.patch);
    case 'delete':
      return client.delete(latest(step.object), step.propagation);
    case 'applyComposite':
      if (!step.live) composites.expect(step.manifest.metadata.name);
      return writer.apply(step.manifest, CLAIM_MANAGER, step.live && latest(step.live), step.tracked);
    case 'confirmLive': {
      const live = await client.get(refOf(step.object));
      if (live?.metadata.uid === step.object.metadata.uid && !isDeleting(live)) return undefined;
      throw new StaleError('the claim is being deleted');
    }
    case 'dropAnchor':
      return client.delete(await removeFinalizer(client, step.object, FINALIZER.anchor));
    case 'publishSecret':
      try {
        const details = decodeSecret(step.source);
        result.publishedAt = await publishConnectionSecret(
          runtime,
          secrets,
          step.object,
          step.target,
          details,
        );
      } catch (error) {
        if (isStale(error)) throw error;
        result.secretFailure = error;
      }
      return undefined;
    case 'removeFormerSecrets':
      await removeFormerConnectionSecrets(runtime, secrets, step.object);
      return undefined;
    case 'retireSecrets':
      await retireConnectionSecrets(runtime, secrets, step.object, step.target);
      return undefined;
    case 'removeFinalizer':
      return removeFinalizer(client, latest(step.object), FINALIZER.claim, step);
    case 'event':
      events.record(step.object, 'Normal', step.reason, step.message);
      return undefined;
  }
}

export async function act(sources: Sources, plan: Plan): Promise<Result> {
  const result: Result = { written: new Map() };
  async function carryOutAll(steps: readonly Step[]) {
    for (const step of steps) {
      const written = await carryOut(sources, step, result);
      if (written) result.written.set(keyOf(written), written);
    }
  }
  await carryOutAll(plan.orphans.steps).catch((error) => {
    result.orphanFailure = error;
  });
  await carryOutAll(plan.claim.steps);
  return result;
}
