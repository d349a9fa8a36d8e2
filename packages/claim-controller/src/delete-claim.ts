import { deletingReport, type Report, removeFinalizer, retireConnectionSecrets } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  compositeRefOf,
  connectionSecretOf,
  externalFinalizers,
  FINALIZER,
  isDeleting,
  isOwnedBy,
  isProtectionFromClaim,
  type KubeObject,
  keyOf,
  protectionPassedDown,
  waitsBeforeDelete,
} from '@leafward/model';
import { anchorRefOf, dropAnchor } from './anchor.ts';
import { byClaimKey, mayBind } from './binding.ts';
import type { Context } from './context.ts';
import { compositeWaits, decideFate, deletePolicyOf } from './delete-policy.ts';
import { carryOut, isReleased } from './release.ts';

/** The composite on which both sides agree. Its absence from the cache is confirmed. */
async function findComposite(context: Context, claim: KubeObject): Promise<KubeObject | undefined> {
  const { runtime, definition, composites, namespaces } = context;
  const namespaceUid = namespaces.get(claim.metadata.namespace ?? '')?.metadata.uid;
  const name = compositeRefOf(claim)?.name;
  const cached = composites
    .find(byClaimKey, keyOf(claim))
    .filter((composite) => mayBind(claim, composite, namespaceUid))
    .find((it) => it.metadata.name === name || annotationOf(it, ANNOTATION.binding) === claim.metadata.uid);
  if (cached || !name || composites.sawDeleted(name)) return cached;
  const live = await runtime.client.get({ ...definition.composite, name });
  return live && mayBind(claim, live, namespaceUid) ? live : undefined;
}

/** The delete may have come right behind a change of protection, and the composite has to outlive the claim with it. */
async function passProtectionDown({ runtime }: Context, claim: KubeObject, composite: KubeObject) {
  const passed = protectionPassedDown(claim, composite);
  if (annotationOf(composite, ANNOTATION.protected) === passed[ANNOTATION.protected]) return composite;
  if (!(ANNOTATION.protected in passed || isProtectionFromClaim(composite))) return composite;
  const annotations = { [ANNOTATION.protected]: null, [ANNOTATION.protectedByClaim]: null, ...passed };
  return runtime.client.mergePatch(composite, { metadata: { annotations } });
}

/** Takes a deleting claim one step further. Returns its waits, or nothing once it has let go. */
export async function deleteClaim(context: Context, claim: KubeObject): Promise<Report | undefined> {
  const { runtime, definition, anchors, secrets } = context;
  const { client } = runtime;
  const ownWaits = waitsBeforeDelete(claim, FINALIZER.claim);
  if (ownWaits.length > 0) return deletingReport(ownWaits);

  const policy = deletePolicyOf(definition, claim);
  const anchorRef = anchorRefOf(claim);
  let composite = await findComposite(context, claim);
  if (composite) composite = await passProtectionDown(context, claim, composite);
  if (composite && !isDeleting(composite) && !isReleased(composite)) {
    // The only trace of an orphan delete is on the anchor, and its cache may be behind the claim's.
    const anchor = await client.get(anchorRef);
    const abandoned = anchor !== undefined && !isOwnedBy(anchor, claim);
    const at = new Date(claim.metadata.deletionTimestamp ?? '');
    await carryOut(context, composite, decideFate({ definition, policy, abandoned, at }));
    composite = await findComposite(context, claim);
  }
  const waits = compositeWaits(composite, policy);
  if (waits.length > 0) return deletingReport(waits);

  await retireConnectionSecrets(runtime, secrets, claim, connectionSecretOf(claim));
  const anchor = anchors.get(anchorRef.name, anchorRef.namespace);
  if (anchor) await dropAnchor(context, anchor);
  // While the composite exists, a change to Foreground still means that the claim has to wait.
  await removeFinalizer(client, claim, FINALIZER.claim, { ifUnchanged: composite !== undefined });
  return undefined;
}

/** A claim that was stripped of our finalizer may still wait for its Secret, which the collector is held off. */
export async function unblockCollector({ runtime, secrets }: Context, claim: KubeObject): Promise<void> {
  if (externalFinalizers(claim, FINALIZER.claim).length > 0) return;
  await retireConnectionSecrets(runtime, secrets, claim, undefined);
}
