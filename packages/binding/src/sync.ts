import {
  type Claim,
  type Composite,
  connectionSecretOf,
  controllerOf,
  isConditionTrue,
  isDeleting,
  isOwnedBy,
  isProtected,
  type KubeObject,
  LABEL,
  labelOf,
  type ObjectRef,
  refOf,
  sameJson,
  sameKind,
} from '@leafward/model';
import { ensureAnchor } from './anchor.ts';
import { decideBinding } from './binding.ts';
import type { ClaimPlan, Observed, Step } from './plan.ts';
import { unrelease } from './release.ts';
import { choosesAgain, dropOldSelection, mirroredSelection, overruledSelection } from './selection.ts';
import { claimRecord, compositeManifest, type Pair } from './spec.ts';

/**
 * What a composite that was forced away has left standing, if protection keeps any of it. A new composite that
 * lists these adopts them. The claim's author can choose its name, so they must be from this claim's namespace
 * as it is now, and not from an earlier one of that name.
 */
function keptResources(
  { leftResources, namespace }: Observed,
  { definition, claim, compositeName }: Pair,
): ObjectRef[] {
  const wasThisClaims = (resource: KubeObject) => {
    const controller = controllerOf(resource);
    return (
      controller?.name === compositeName &&
      sameKind(controller, definition.composite) &&
      labelOf(resource, LABEL.claimName) === claim.metadata.name &&
      labelOf(resource, LABEL.claimNamespace) === claim.metadata.namespace &&
      (resource.metadata.creationTimestamp ?? '') >= (namespace?.metadata.creationTimestamp ?? '')
    );
  };
  const kept = leftResources.filter((resource) => wasThisClaims(resource) && !isDeleting(resource));
  return kept.some(isProtected) ? kept.map(refOf) : [];
}

function copySecret(
  { connectionSecretAt }: Observed,
  claim: Claim,
  composite: Composite | undefined,
): Step[] {
  const [from, target] = [composite && connectionSecretOf(composite), connectionSecretOf(claim)];
  if (!target) return [{ do: 'removeFormerSecrets', object: claim }];
  const source = from && connectionSecretAt(from);
  // The composite's reference could name anyone's Secret. Only its own may be copied to a tenant.
  const isUsable = source && composite && isOwnedBy(source, composite) && isConditionTrue(composite, 'Ready');
  return isUsable ? [{ do: 'publishSecret', object: claim, target, source }] : [];
}

/** Binds a live claim and sends its spec down. */
export function decideSync(observed: Observed, claim: Claim, namespaceUid: string): ClaimPlan {
  const { definition, naming, catalog, compositeNamed } = observed;
  const binding = decideBinding({ claim, namespaceUid, naming, compositeNamed });
  if (binding.state === 'refused') return { steps: [], state: { is: 'refused', message: binding.message } };
  if (binding.state === 'awaitingTeardown')
    return { steps: [], state: { is: 'awaitingTeardown', composite: binding.composite } };

  const composite = binding.state === 'bound' ? binding.composite : undefined;
  const compositeName = binding.state === 'bound' ? binding.composite.metadata.name : binding.name;
  const pair: Pair = { definition, claim, compositeName, composite };
  const isChoosingAgain = choosesAgain(pair, catalog);
  const { patch, recorded } = claimRecord(pair, mirroredSelection(pair, catalog, isChoosingAgain));
  const { manifest, tracked } = compositeManifest({ ...pair, claim: recorded }, namespaceUid);
  const resourceRefs = composite ? [] : keptResources(observed, pair);
  const record: Step[] = sameJson(recorded, claim) ? [] : [{ do: 'patch', object: claim, patch }];
  const overruled = overruledSelection(pair, isChoosingAgain).map(
    (message): Step => ({ do: 'event', object: claim, reason: 'SelectionOverruled', message }),
  );
  return {
    steps: [
      // Finalizer, name and anchor all come before the composite, so that no crash can leave it untracked.
      ...record,
      ...overruled,
      ...ensureAnchor(observed, claim, composite !== undefined),
      ...(composite ? unrelease(composite) : []),
      // An inventory that was applied would go again with the next apply.
      resourceRefs.length > 0
        ? { do: 'create', manifest: { ...manifest, spec: { ...manifest.spec, resourceRefs } } }
        : { do: 'applyComposite', manifest, tracked, live: composite },
      ...dropOldSelection({ ...pair, claim: recorded }, isChoosingAgain),
      ...copySecret(observed, claim, composite),
    ],
    state: { is: 'bound', composite: refOf(manifest) },
  };
}
