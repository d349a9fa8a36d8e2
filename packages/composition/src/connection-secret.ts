import {
  conditionOf,
  connectionSecretOf,
  dig,
  filterEntries,
  type KubeObject,
  sameJson,
} from '@leafward/model';
import { decideDetails } from './connection-details.ts';
import { isEvicted } from './eviction.ts';
import type { Rendered } from './observed.ts';
import type { SecretStep } from './plan.ts';

export type SecretDecision = Readonly<{
  step: SecretStep;
  problem?: string;
  /** Keys that the XRD promises and no resource has given. */
  missingKeys?: readonly string[];
}>;

/** Only a legacy composite publishes connection details. Others compose their Secret as an ordinary resource. */
export function decideSecret(observed: Rendered, next: KubeObject): SecretDecision {
  const { composite, definition, composed, secret } = observed;
  const target = definition.spec.scope === 'LegacyCluster' ? connectionSecretOf(next) : undefined;
  if (!target) return { step: { action: 'removeFormer' } };
  if (secret?.object && isEvicted(observed, secret.object)) {
    const problem = `spec.writeConnectionSecretToRef: namespace ${target.namespace} is being deleted`;
    return { step: { action: 'delete', secret: secret.object }, problem };
  }
  const wanted = decideDetails({
    published: secret?.details ?? {},
    rendered: composed.connectionDetails,
    awaited: composed.awaitedDetails,
    othersKeys: secret?.othersKeys ?? [],
    isEdited:
      dig(composite, 'status', 'observedGeneration') !== composite.metadata.generation ||
      !sameJson(composite.spec, next.spec),
    isComplete:
      composed.skipped.size === 0 && [...composed.resources.values()].every((it) => it.observed && it.ready),
  });
  const keys = definition.spec.connectionSecretKeys ?? [];
  const details = filterEntries(wanted, (key) => keys.length === 0 || keys.includes(key));
  const mayBeReady = composed.ready ?? [...composed.resources.values()].every(({ ready }) => ready);
  // To put off a write that has failed would report the failure as over.
  const isFailing = conditionOf(composite, 'Synced')?.status === 'False';
  const isProgress = !secret?.object && !mayBeReady && !isFailing && Object.keys(details).length === 0;
  return {
    step: { action: 'publish', target, details, ...(isProgress && { isProgress }) },
    missingKeys: keys.filter((key) => !(key in details)),
  };
}
