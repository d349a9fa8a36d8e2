import {
  ANNOTATION,
  blockersOf,
  type Condition,
  conditionOf,
  describeRef,
  dig,
  externalFinalizers,
  finalizerWait,
  hasFinalizer,
  holdsOn,
  isClaim,
  isComposite,
  isPaused,
  keyOf,
  listSome,
  type Manifest,
  type Wait,
  waitOn,
} from '@leafward/model';
import { isUsage, packageTypeOf } from '@leafward/model/api';
import { isManaged, lifecycleFinalizerOf } from './kinds.ts';
import { endsOf, type UsageIndex } from './order/usages.ts';
import { resourceNameOf } from './tree.ts';

/** Why admission would refuse to delete the object. */
export function holdOn(object: Manifest, usagesOf: UsageIndex): Wait | undefined {
  const [hold] = holdsOn(object);
  if (!hold) return undefined;
  if (hold.reason === 'Protected') return waitOn(object, 'Protected', `protected: ${hold.cause}`);
  const users = usagesOf(keyOf(object)).flatMap((usage) => endsOf(usage).by ?? []);
  const message =
    users.length > 0 ? `in use by ${listSome(users.map(describeRef))}` : `in use: ${hold.cause}`;
  return waitOn(object, 'InUse', message);
}

export function pauseOf(object: Manifest): string | undefined {
  if (isPaused(object)) return `paused by the annotation ${ANNOTATION.paused}`;
  const actions = dig(object, 'spec', 'managementPolicies');
  const isIdle = Array.isArray(actions) && actions.length === 0 && isManaged(object);
  return isIdle ? 'paused by empty spec.managementPolicies' : undefined;
}

export const heedsPause = (object: Manifest): boolean =>
  isClaim(object) || isComposite(object) || isManaged(object) || !!packageTypeOf(object);

/** The API server knows of no pause. So what has no finalizer of its controller's goes all the same. */
export const isHeldByPause = (object: Manifest): boolean =>
  heedsPause(object) && !!pauseOf(object) && hasFinalizer(object, lifecycleFinalizerOf(object));

/** Upjet's providers delete in the background, and report on that in a condition of its own. */
export const failureOf = (object: Manifest): Condition | undefined =>
  ['Synced', 'LastAsyncOperation']
    .map((type) => conditionOf(object, type))
    .find((condition) => condition?.status === 'False' && condition.reason !== 'ReconcilePaused');

export const foreignFinalizersOf = (object: Manifest): string[] =>
  externalFinalizers(object, lifecycleFinalizerOf(object));

/** Why an object that was deleted is still there, going by the object alone. */
export function lingering(object: Manifest): Wait {
  const since = object.metadata.deletionTimestamp;
  const pause = pauseOf(object);
  if (pause) return waitOn(object, 'Paused', pause);
  const foreign = foreignFinalizersOf(object);
  if (foreign.length > 0) return { ...finalizerWait(object, foreign), resource: resourceNameOf(object) };
  if (isManaged(object) && failureOf(object)) {
    return waitOn(object, 'ProviderError', 'its provider reports an error');
  }
  const user = isUsage(object) ? endsOf(object).by : undefined;
  const message = user ? `lasts as long as ${describeRef(user)}` : 'being deleted';
  return { ...waitOn(object, 'Deleting', message), since };
}

/** A nested composite is explained by its own blockers, as `outer/inner`. */
export function waitsOfDeleting(object: Manifest): Wait[] {
  const own = lingering(object);
  const inner = isComposite(object) && own.reason === 'Deleting' ? blockersOf(object) : [];
  // Until it has seen the delete, it still lists what it was waiting to create.
  const current = inner.filter(
    ({ reason }) => !['NotComposed', 'NotReady', 'PruneWithheld'].includes(reason),
  );
  if (current.length === 0) return [own];
  const outer = resourceNameOf(object) ?? object.metadata.name;
  return current.map((wait) => ({ ...wait, resource: wait.resource ? `${outer}/${wait.resource}` : outer }));
}
