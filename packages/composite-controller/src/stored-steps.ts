import { stepsSecretNameOf } from '@leafward/composition';
import { type Cache, type Runtime, startController, triggerSelf } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  type KubeObject,
  type ObjectRef,
  parseJson,
  parseKey,
  parseRef,
} from '@leafward/model';
import { releasedKindIn } from '@leafward/model/api';

const LOOK_AGAIN_MS = 10 * 60_000;

/**
 * A teardown removes the Secret with its composite's `before-delete` manifests. This removes those of composites that
 * were forced away, which the garbage collector cannot do across namespaces. `cachedAt` gives a composite and its
 * ReleasedComposites, as far as the caches have them.
 */
export function startStoredStepsSweep(
  runtime: Runtime,
  secrets: Cache,
  cachedAt: (place: ObjectRef) => readonly KubeObject[],
): void {
  const { client } = runtime;

  async function isUsed(secret: KubeObject, place: ObjectRef): Promise<boolean> {
    const uses = (owner: KubeObject | undefined) =>
      !!owner && stepsSecretNameOf(owner) === secret.metadata.name;
    if (cachedAt(place).some(uses) || uses(await client.get(place))) return true;
    const { namespace } = place;
    return (await client.list(releasedKindIn(namespace), { namespace })).objects.some(uses);
  }

  startController(runtime, {
    name: 'stored-steps',
    triggers: [secrets.changes$.pipe(triggerSelf('background'))],
    async observe(key) {
      const { name, namespace } = parseKey(key);
      const secret = secrets.get(name, namespace);
      const place = secret && parseRef(parseJson(annotationOf(secret, ANNOTATION.stepsOf) ?? ''));
      return place && { secret, isUsed: await isUsed(secret, place) };
    },
    decide: (observed) => (observed.isUsed ? 'keep' : 'delete'),
    async act(step, { secret }, turn) {
      if (step === 'keep') turn.requeueAfter(LOOK_AGAIN_MS);
      else await client.delete(secret);
    },
  });
}
