import {
  controllerRefTo,
  digRecord,
  FINALIZER,
  hasCurrentOwner,
  isDeleting,
  isOwnedBy,
  type KubeObject,
  ownersWith,
  parseRef,
  refKey,
} from '@leafward/model';
import { CLAIM_ANCHOR } from '@leafward/model/api';
import type { Observed, Step } from './plan.ts';

// A cluster-scoped composite cannot name a namespaced owner, so the collector would see a claim without
// dependents and end a foreground delete at once. The anchor is that dependent. It is named by the claim's UID.

export const anchorRefOf = ({ metadata }: KubeObject) => ({
  apiVersion: CLAIM_ANCHOR.apiVersion,
  kind: CLAIM_ANCHOR.kind,
  name: metadata.uid,
  namespace: metadata.namespace,
});

export const byAnchoredClaim = (anchor: KubeObject): string[] => {
  const ref = parseRef(digRecord(anchor, 'spec', 'claim'), anchor.metadata.namespace);
  return ref ? [refKey(ref)] : [];
};

export const anchorOf = ({ anchors }: Observed, claim: KubeObject): KubeObject | undefined =>
  anchors.find(({ metadata }) => metadata.name === claim.metadata.uid);

export function ensureAnchor(observed: Observed, claim: KubeObject, isBound: boolean): Step[] {
  const anchor = anchorOf(observed, claim);
  // A terminating namespace may delete the anchor before the claim, and admits no new one. Its finalizer keeps it.
  const isClosed = !!observed.namespace && isDeleting(observed.namespace);
  const { apiVersion, kind, name, namespace } = anchorRefOf(claim);
  const spec = {
    claim: { apiVersion: claim.apiVersion, kind: claim.kind, name: claim.metadata.name, uid: name },
  };
  if (anchor && (isClosed || !isDeleting(anchor)) && isOwnedBy(anchor, claim)) {
    if (hasCurrentOwner(anchor, claim)) return [];
    return [
      {
        do: 'patch',
        object: anchor,
        patch: { metadata: { ownerReferences: ownersWith(anchor, claim) }, spec },
      },
    ];
  }
  const metadata = {
    name,
    namespace,
    finalizers: [FINALIZER.anchor],
    ownerReferences: [controllerRefTo(claim)],
  };
  const create: Step = { do: 'create', manifest: { apiVersion, kind, metadata, spec } };
  // A foreground or orphan delete of the claim does this to an anchor, and the cache may not show that yet.
  const drop: Step[] = anchor
    ? [
        { do: 'confirmLive', object: claim },
        { do: 'dropAnchor', object: anchor },
      ]
    : [];
  // A composite that exists is still served. For a new one, the refusal of this create is the answer.
  return isClosed && isBound ? drop : [...drop, create];
}
