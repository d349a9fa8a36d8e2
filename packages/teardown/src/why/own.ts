import {
  type Blocker,
  conditionOf,
  FINALIZER,
  finalizersOf,
  isClaim,
  isComposite,
  isConditionTrue,
  type KubeObject,
  refOf,
} from '@leafward/model';
import { isManaged, isXrd, PROVIDER_CONFIG_IN_USE } from '../kinds.ts';
import { resourceNameOf } from '../tree.ts';
import { failureOf, foreignFinalizersOf, heedsPause, pauseOf } from '../waits.ts';
import type { Finding } from './finding.ts';
import { dropFinalizer, inspect, pastProviderError, skipCollector, unpause } from './remedies.ts';

// What an object shows by itself, with no need to look at any other.

export const finding = (
  object: KubeObject,
  reason: Finding['reason'],
  message: string,
  rest: Partial<Finding> = {},
): Finding => ({
  object: refOf(object),
  resource: resourceNameOf(object),
  reason,
  message,
  since: object.metadata.deletionTimestamp || undefined,
  remedies: [],
  causes: [],
  ...rest,
});

export const fromBlocker = ({ resource, kind, name, reason, message, since }: Blocker): Finding => ({
  object: { kind, name },
  resource,
  reason,
  message: message ?? reason,
  since,
  remedies: [],
  causes: [],
});

export function paused(object: KubeObject): Finding | undefined {
  const pause = heedsPause(object) && pauseOf(object);
  return pause ? finding(object, 'Paused', pause, { remedies: [unpause(object)] }) : undefined;
}

/** The finalizers whose work is not Leafward's or Crossplane's, and so cannot be looked into. */
export const opaqueFinalizersOf = (object: KubeObject): string[] =>
  foreignFinalizersOf(object).filter(
    (name) =>
      name !== FINALIZER.guard &&
      name !== PROVIDER_CONFIG_IN_USE &&
      !(isXrd(object) && (name === FINALIZER.defined || name === FINALIZER.offered)),
  );

export function finalized(object: KubeObject): Finding | undefined {
  const finalizers = opaqueFinalizersOf(object);
  if (finalizers.length === 0) return undefined;
  // From the last, so that each command leaves the positions in the others as they are.
  const remedies = finalizers.toReversed().map((name) => dropFinalizer(object, name));
  return finding(object, 'ExternalFinalizer', `waits for finalizer ${finalizers.join(', ')}`, { remedies });
}

export function failing(object: KubeObject): Finding | undefined {
  const failure = failureOf(object);
  if (!failure) return undefined;
  const [message, since] = [failure.message ?? failure.reason, failure.lastTransitionTime];
  if (!isManaged(object)) return finding(object, 'Error', message, { since });
  const remedies = object.metadata.deletionTimestamp ? pastProviderError(object) : [];
  return finding(object, 'ProviderError', message, { since, remedies });
}

const WAITS_FOR_COLLECTOR =
  'waits only for the garbage collector. If this lasts, the object has dependents that Leafward did not make, or the collector has lost track of it, as after an API version is retired, which a restart of kube-controller-manager mends';

export function underWay(object: KubeObject): Finding {
  // An object that only a plan has deleted has no time.
  if (object.metadata.deletionTimestamp && finalizersOf(object).join() === FINALIZER.foreground)
    return finding(object, 'Deleting', WAITS_FOR_COLLECTOR, { remedies: [skipCollector(object)] });
  if (!isManaged(object)) return finding(object, 'Deleting', 'being deleted');
  const message = 'its provider is deleting it, and reports no error';
  return finding(object, 'Deleting', message, { remedies: [inspect(object)] });
}

/** An XRD or a CRD has these conditions in place of Ready. */
export function unestablished(object: KubeObject): Finding | undefined {
  const fault = ['Established', 'Offered']
    .map((type) => conditionOf(object, type))
    .find((it) => it?.status === 'False');
  const message = fault && `not ${fault.type.toLowerCase()}: ${fault.message ?? fault.reason}`;
  return message ? finding(object, 'Error', message, { since: fault.lastTransitionTime }) : undefined;
}

export function unready(object: KubeObject): Finding {
  const ready = conditionOf(object, 'Ready');
  const detail = ready?.status === 'True' ? undefined : (ready?.message ?? ready?.reason);
  const since = ready?.lastTransitionTime ?? object.metadata.creationTimestamp;
  return finding(object, 'NotReady', detail ? `not ready: ${detail}` : 'not ready', { since });
}

/** No news is not good news, for a kind whose controller has to say that it is ready. */
export function unconfirmed(object: KubeObject): Finding | undefined {
  const reports = isClaim(object) || isComposite(object) || isManaged(object);
  if (!reports || isConditionTrue(object, 'Ready')) return undefined;
  if (conditionOf(object, 'Ready')) return unready(object);
  return { ...unready(object), message: 'not ready; if this lasts, check that its controller is running' };
}
