import { decide } from '@leafward/binding/decide';
import { Cache } from '@leafward/core';
import {
  applyMergePatch,
  CLAIM_MANAGER,
  compositeRefOf,
  conditionsOf,
  decodeSecret,
  describe,
  digRecord,
  groupKindOf,
  isDeleting,
  type KubeObject,
  keyOf,
  NAMESPACE,
  refKey,
  refOf,
  sameJson,
  sameKind,
} from '@leafward/model';
import { fromCaches } from '@leafward/observation/claim';
import type { Change } from '../document.ts';
import type { Api } from './apis.ts';
import { enlist } from './place.ts';
import { publishSecret, removeFormerSecrets } from './secrets.ts';
import type { Place, Running } from './simulation.ts';

/** Anchors matter only to a delete. */
const NO_ANCHORS = new Cache();
NO_ANCHORS.onEvent({ type: 'LISTED', apiVersion: '', objects: [], resourceVersion: '0' });

/** A composite that has composed the claim reads the status that comes up. */
function passStatusUp({ world, wake }: Running, claim: KubeObject, parent: KubeObject): void {
  const ref = compositeRefOf(claim);
  const composite = ref && world.at(refKey(ref));
  if (!composite || !world.isTouched(keyOf(composite))) return;
  const status = { ...digRecord(composite, 'status'), conditions: conditionsOf(composite) };
  if (sameJson(claim.status, status)) return;
  world.put({ ...claim, status });
  wake(parent);
}

/** One reconcile of a claim, by the claim controller's `decide`. */
export async function passOverClaim(running: Running, { definition }: Api, place: Place): Promise<void> {
  const { world, writer, caches, skipped, incomplete } = running;
  const { instance: claim, tree, resource, parent, names } = place;
  const key = keyOf(claim);
  const composites = await world.synced(definition.composite);
  const gap =
    world.gapAt(groupKindOf(definition.composite)) ??
    world.gapAt(refKey({ ...NAMESPACE, name: claim.metadata.namespace ?? '' }));
  if (gap) return incomplete.add(gap.message, describe(claim));
  if (isDeleting(claim)) return void skipped.set(key, { object: refOf(claim), reason: 'Deleting' });

  const sources = { ...caches, definition, claims: composites, composites, anchors: NO_ANCHORS };
  const { steps, state } = decide(
    fromCaches({ ...sources, seenForeground: new Set() }, refOf(claim), claim),
  ).claim;
  const obstacles: Change[] = [];
  tree.obstacles.set(key, obstacles);
  if (state?.is === 'paused') skipped.set(key, { object: refOf(claim), reason: 'Paused' });
  if (state?.is === 'refused')
    obstacles.push({ outcome: 'refused', object: refOf(claim), resource, note: state.message });
  if (state?.is === 'awaitingTeardown')
    incomplete.add('it gets its composite only once that of an earlier namesake is gone', describe(claim));

  const latest = (object: KubeObject) => world.at(keyOf(object)) ?? object;
  for (const step of steps) {
    if (step.do === 'patch') {
      const patched = world.put(applyMergePatch(latest(step.object), step.patch));
      if (sameKind(patched, definition.composite)) running.wake(patched);
    } else if (step.do === 'applyComposite') {
      const { manifest, tracked } = step;
      const live = step.live && latest(step.live);
      const isGuess = !!running.standIn && JSON.stringify(manifest).includes(running.standIn);
      const intent = { manifest, tracked, live, names: [...names, manifest.metadata.name], isGuess };
      const { object, isChanged, refusal } = await writer.write({
        ...intent,
        how: 'apply',
        manager: CLAIM_MANAGER,
      });
      if (refusal) obstacles.push({ outcome: 'refused', object: refOf(manifest), resource, note: refusal });
      if (!object || !isChanged) continue;
      enlist(tree, object, { resource });
      running.wake(object);
    } else if (step.do === 'create' && sameKind(step.manifest, definition.composite)) {
      running.wake(world.put(step.manifest));
    } else if (step.do === 'publishSecret') {
      const published = publishSecret(running, place, step.target, decodeSecret(step.source));
      if (typeof published === 'object') obstacles.push(published);
      else if (published && parent) running.wake(parent);
    } else if (step.do === 'removeFormerSecrets') {
      removeFormerSecrets(running, place);
    }
  }
  if (parent) passStatusUp(running, latest(claim), parent);
}
