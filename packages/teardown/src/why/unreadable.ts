import {
  conditionOf,
  digArray,
  digString,
  isDeleting,
  type KubeObject,
  NAMESPACE,
  refsBeneath,
  sameKind,
} from '@leafward/model';
import { installedBy } from '../packages/relations.ts';
import { kindsDefinedBy, type Snapshot, type UnreadableKind } from '../snapshot.ts';
import type { Finding } from './finding.ts';
import { finalized, finding } from './own.ts';
import { dropApiService, inspectApi } from './remedies.ts';

// Waits whose cause is an API that does not answer, and not any one object.

export const unreadableKind = ({ kind, message, definition }: UnreadableKind): Finding => ({
  object: { kind },
  reason: 'Error',
  message: `objects of this kind cannot be read: ${message}`,
  remedies: definition ? [inspectApi(definition)] : [],
  causes: [],
});

function unavailableApi(service: KubeObject): Finding {
  const { message, lastTransitionTime: since } = conditionOf(service, 'Available') ?? {};
  const text = `is not available, and no namespace can be deleted until it is${message ? `: ${message}` : ''}`;
  return finding(service, 'Error', text, { since, remedies: [inspectApi(service), dropApiService(service)] });
}

/** The APIs that have to answer again before the object can go. */
export function apiFaultsOf(snapshot: Snapshot, object: KubeObject): Finding[] {
  const isNamespace = sameKind(object, NAMESPACE);
  const needed = [
    ...refsBeneath(object),
    ...[object, ...installedBy(snapshot, object)].flatMap(kindsDefinedBy),
  ];
  const kinds = snapshot.unreadable.filter((it) =>
    isNamespace ? it.namespaced : needed.some((kind) => sameKind(kind, it)),
  );
  return [
    ...kinds.map(unreadableKind),
    ...(isNamespace ? snapshot.unavailableApis().map(unavailableApi) : []),
  ];
}

/** In the order in which the namespace controller meets them. */
const NAMESPACE_FAULTS = [
  'NamespaceDeletionDiscoveryFailure',
  'NamespaceDeletionGroupVersionParsingFailure',
  'NamespaceDeletionContentFailure',
  'NamespaceFinalizersRemaining',
  'NamespaceContentRemaining',
];

/** What a terminating namespace says of itself, for when nothing that can be seen explains it. */
export function stuckNamespace(namespace: KubeObject): Finding | undefined {
  if (!sameKind(namespace, NAMESPACE) || !isDeleting(namespace)) return undefined;
  const fault = NAMESPACE_FAULTS.map((type) => conditionOf(namespace, type)).find(
    (it) => it?.status === 'True',
  );
  if (fault) {
    const reason = fault.type.endsWith('Failure') ? 'Error' : 'Deleting';
    return finding(namespace, reason, fault.message ?? fault.reason);
  }
  const others = digArray(namespace, 'spec', 'finalizers')
    .flatMap((name) => digString(name) ?? [])
    .filter((name) => name !== 'kubernetes');
  return others.length > 0
    ? finding(namespace, 'ExternalFinalizer', `waits for ${others.join(', ')} in spec.finalizers`)
    : finalized(namespace);
}
