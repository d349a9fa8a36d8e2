import {
  ANNOTATION,
  annotationOf,
  blockersOf,
  type Claim,
  type Composite,
  connectionSecretOf,
  externalFinalizers,
  FINALIZER,
  finalizersOf,
  hasFinalizer,
  isCaughtUp,
  isDeleting,
  isOwnedBy,
  isPaused,
  isProtectionFromClaim,
  protectionPassedDown,
  type Wait,
  waitOn,
  waitsBeforeDelete,
} from '@leafward/model';
import { compositeFateOf, deletePolicyOf } from '@leafward/model/api';
import { anchorOf } from './anchor.ts';
import { mayBind } from './binding.ts';
import type { ClaimPlan, Observed, Step } from './plan.ts';
import { deferGrace, isReleased, stepsFor } from './release.ts';

/** The composite on which both sides agree. A hand-made copy of it has the same binding, so the name comes first. */
export function compositeOf({ naming, namespace }: Observed, claim: Claim): Composite | undefined {
  const own = naming.filter((composite) => mayBind(claim, composite, namespace?.metadata.uid));
  return (
    own.find(({ metadata }) => metadata.name === claim.spec?.resourceRef?.name) ??
    own.find((composite) => annotationOf(composite, ANNOTATION.binding) === claim.metadata.uid)
  );
}

/** What a composite that is being deleted waits for, down to its leaves. */
export function teardownWaits(composite: Composite): Wait[] {
  const waits = isCaughtUp(composite) ? blockersOf(composite) : [];
  const since = composite.metadata.deletionTimestamp;
  return waits.length > 0 ? waits : [{ ...waitOn(composite, 'Deleting', 'being deleted'), since }];
}

/**
 * A later background delete erases the collector's finalizer, but not the collector's delete of the anchor, which
 * it sends for no other reason while the claim exists. The namespace controller deletes anchors too.
 */
function wasForegroundRequested(observed: Observed, claim: Claim): boolean {
  const { namespace, sawForeground } = observed;
  const anchor = anchorOf(observed, claim);
  const anchorWasCollected = !!anchor && isDeleting(anchor) && !!namespace && !isDeleting(namespace);
  return (
    hasFinalizer(claim, FINALIZER.foreground) ||
    annotationOf(claim, ANNOTATION.foreground) !== undefined ||
    anchorWasCollected ||
    sawForeground
  );
}

const recordForeground = (claim: Claim): Step[] =>
  annotationOf(claim, ANNOTATION.foreground) || claim.spec?.compositeDeletePolicy === 'Foreground'
    ? []
    : [
        {
          do: 'patch',
          object: claim,
          patch: { metadata: { annotations: { [ANNOTATION.foreground]: 'true' } } },
        },
      ];

/** The delete may have come right behind a change of protection, and the composite has to outlive the claim with it. */
function passProtectionDown(claim: Claim, composite: Composite): Step[] {
  const passed = protectionPassedDown(claim, composite);
  if (annotationOf(composite, ANNOTATION.protected) === passed[ANNOTATION.protected]) return [];
  if (!(ANNOTATION.protected in passed || isProtectionFromClaim(composite))) return [];
  const annotations = { [ANNOTATION.protected]: null, [ANNOTATION.protectedByClaim]: null, ...passed };
  return [{ do: 'patch', object: composite, patch: { metadata: { annotations } } }];
}

/** Takes a deleting claim one step further. */
export function decideDelete(observed: Observed, claim: Claim): ClaimPlan {
  const { definition, now } = observed;
  if (!hasFinalizer(claim, FINALIZER.claim)) {
    // Stripped of our finalizer, it may still wait for its Secret, which the collector is held off.
    const isFree = externalFinalizers(claim, FINALIZER.claim).length === 0;
    return { steps: isFree ? [{ do: 'retireSecrets', object: claim }] : [] };
  }
  const foregroundRequested = wasForegroundRequested(observed, claim);
  const steps = foregroundRequested ? recordForeground(claim) : [];
  if (isPaused(claim)) return { steps, state: { is: 'paused' } };
  const waits = waitsBeforeDelete(claim, FINALIZER.claim);
  if (waits.length > 0) return { steps, state: { is: 'deleting', waits } };

  const policy = deletePolicyOf(definition, claim, foregroundRequested);
  const anchor = anchorOf(observed, claim);
  const composite = compositeOf(observed, claim);
  if (composite) steps.push(...passProtectionDown(claim, composite));
  if (composite && isDeleting(composite)) {
    if (policy === 'Foreground') return { steps, state: { is: 'deleting', waits: teardownWaits(composite) } };
  } else if (composite && isReleased(composite)) {
    steps.push(...deferGrace(composite, definition.deleteGraceMs, now));
  } else if (composite) {
    // The only trace of an orphan delete is an anchor that has lost its owner.
    const fate = compositeFateOf(definition, policy, anchor !== undefined && !isOwnedBy(anchor, claim));
    steps.push(...stepsFor(fate, composite, now, finalizersOf(claim).length > 1));
    if (fate.do === 'delete' && policy === 'Foreground') return { steps };
  }

  // While the composite exists, a change to Foreground still means that the claim has to wait. So the finalizer
  // goes only from an unchanged claim, and the anchor keeps such a request open until it has gone.
  steps.push(
    { do: 'retireSecrets', object: claim, target: connectionSecretOf(claim) },
    { do: 'removeFinalizer', object: claim, ifUnchanged: composite !== undefined },
  );
  return { steps: anchor ? [...steps, { do: 'dropAnchor', object: anchor }] : steps };
}
