import {
  ANNOTATION,
  annotationOf,
  FINALIZER,
  hasFinalizer,
  isDeleting,
  type KubeObject,
  LABEL,
  labelOf,
  type ObjectRef,
  ownersOf,
  refKey,
} from '@leafward/model';
import { byAnchoredClaim, dropAnchor } from './anchor.ts';
import { byClaimKey, mayBind } from './binding.ts';
import type { Context } from './context.ts';
import { decideFate, type Fate } from './delete-policy.ts';

export const isReleased = (composite: KubeObject) => labelOf(composite, LABEL.released) !== undefined;

const releaseMarks = (released: 'true' | null, deleteAfter?: string) => ({
  metadata: {
    labels: { [LABEL.released]: released },
    annotations: { [ANNOTATION.deleteAfter]: deleteAfter ?? null },
  },
});

export async function carryOut({ runtime }: Context, composite: KubeObject, fate: Fate): Promise<void> {
  if (isDeleting(composite)) return;
  if (fate.do === 'delete') {
    await runtime.client.delete(composite, fate.propagation);
    return;
  }
  if (isReleased(composite) && annotationOf(composite, ANNOTATION.deleteAfter) === fate.deleteAfter) return;
  await runtime.client.mergePatch(composite, releaseMarks('true', fate.deleteAfter));
  const until = fate.deleteAfter ? `until ${fate.deleteAfter}` : 'until it is deleted';
  runtime.events.record(
    composite,
    'Normal',
    'Released',
    `Its claim is gone. It keeps running ${until}, and binds again if the claim returns`,
  );
}

export const unrelease = async ({ runtime }: Context, composite: KubeObject): Promise<KubeObject> =>
  isReleased(composite) ? runtime.client.mergePatch(composite, releaseMarks(null)) : composite;

/** A claim that is deleting without our finalizer is as good as gone. */
const isPresent = (claim: KubeObject | undefined): claim is KubeObject =>
  claim !== undefined && (!isDeleting(claim) || hasFinalizer(claim, FINALIZER.claim));

/** The composites and anchors under this claim's name that the claim, if there is one, does not account for. */
function leftovers(
  { composites, anchors, namespaces }: Context,
  ref: ObjectRef,
  found: KubeObject | undefined,
) {
  const claim = isPresent(found) ? found : undefined;
  const namespaceUid = namespaces.get(ref.namespace ?? '')?.metadata.uid;
  return {
    // One without a binding was never ours to release: an operator made it for a claim that is yet to come.
    composites: composites
      .find(byClaimKey, refKey(ref))
      .filter((composite) => !isDeleting(composite) && annotationOf(composite, ANNOTATION.binding))
      .filter((composite) => !claim || !mayBind(claim, composite, namespaceUid)),
    anchors: anchors
      .find(byAnchoredClaim, refKey(ref))
      .filter(({ metadata }) => metadata.name !== claim?.metadata.uid),
  };
}

const msToDeadline = (composite: KubeObject) =>
  Date.parse(annotationOf(composite, ANNOTATION.deleteAfter) ?? '') - Date.now();

/** Releases composites whose claim vanished, deletes released ones at their deadline, and drops stray anchors. */
export async function tendLeftovers(context: Context, ref: ObjectRef): Promise<void> {
  const { runtime, turn, definition, claims } = context;
  const seen = leftovers(context, ref, claims.get(ref.name, ref.namespace));
  const needsWork = (composite: KubeObject) => !isReleased(composite) || msToDeadline(composite) <= 0;
  for (const ms of seen.composites.map(msToDeadline)) if (ms > 0) turn.requeueAfter(ms);
  if (seen.anchors.length === 0 && !seen.composites.some(needsWork)) return;

  const { composites, anchors } = leftovers(context, ref, await runtime.client.get(ref));
  const policy = definition.enforcedDeletePolicy ?? 'Background';
  for (const composite of composites) {
    // Only an anchor that its claim still owned proves a deletion. Without one, a restore may be under way.
    const binding = annotationOf(composite, ANNOTATION.binding);
    const wasStripped = anchors.flatMap(ownersOf).some(({ uid }) => uid === binding);
    if (msToDeadline(composite) <= 0)
      await carryOut(context, composite, { do: 'delete', propagation: policy });
    else if (isReleased(composite)) continue;
    else if (!wasStripped) await carryOut(context, composite, { do: 'release' });
    else
      await carryOut(context, composite, decideFate({ definition, policy, abandoned: true, at: new Date() }));
  }
  for (const anchor of anchors) await dropAnchor(context, anchor);
}
