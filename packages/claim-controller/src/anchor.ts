import { removeFinalizer, StaleError } from '@leafward/core';
import {
  controllerRefTo,
  digRecord,
  FINALIZER,
  isDeleting,
  isOwnedBy,
  type KubeObject,
  parseRef,
  refKey,
  refOf,
} from '@leafward/model';
import { CLAIM_ANCHOR } from '@leafward/model/api';
import type { Context } from './context.ts';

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

export async function ensureAnchor(context: Context, claim: KubeObject): Promise<void> {
  const { client } = context.runtime;
  const { apiVersion, kind, name, namespace } = anchorRefOf(claim);
  const anchor = context.anchors.get(name, namespace);
  if (anchor && !isDeleting(anchor) && isOwnedBy(anchor, claim)) return;
  if (anchor) {
    // A foreground or orphan delete of the claim does this to an anchor, and the cache may not show that yet.
    const live = await client.get(refOf(claim));
    if (live?.metadata.uid !== claim.metadata.uid || isDeleting(live))
      throw new StaleError('the claim is being deleted');
    await dropAnchor(context, anchor);
  }
  await client.create({
    apiVersion,
    kind,
    metadata: { name, namespace, finalizers: [FINALIZER.anchor], ownerReferences: [controllerRefTo(claim)] },
    spec: { claim: { apiVersion: claim.apiVersion, kind: claim.kind, name: claim.metadata.name, uid: name } },
  });
}

export async function dropAnchor({ runtime: { client } }: Context, anchor: KubeObject): Promise<void> {
  await client.delete(await removeFinalizer(client, anchor, FINALIZER.anchor));
}
