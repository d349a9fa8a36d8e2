import {
  ANNOTATION,
  applyMergePatch,
  digRecord,
  FINALIZER,
  filterEntries,
  finalizersOf,
  inventoryOf,
  isBookkeeping,
  type JsonObject,
  type KubeObject,
  LABEL,
  labelOf,
  type Manifest,
  type ObjectRef,
  refKey,
  refOf,
  sameJson,
  selectionOf,
  sha256,
  withoutHolds,
} from '@leafward/model';
import { type Definition, formerCompositeOf, formerStatusOf, releasedKindIn } from '@leafward/model/api';
import { rootNameOf } from '../children.ts';
import type { Releasing, TakingUp } from '../observed.ts';
import type { ReleasePlan, TakeUpPlan } from '../plan.ts';
import { atMachinery } from '../prepare.ts';

// Resources pass from a deleted composite to a ReleasedComposite, and from that to the composite's namesake. The new
// owner lists them before it gets them, and the old one goes last, so a crash leaves each with an owner that knows it.

/** What a teardown reads from the owner, since it cannot render. */
const TEARDOWN_KEYS: readonly string[] = [ANNOTATION.order, ANNOTATION.inferOrder, ANNOTATION.steps];

const annotationsAmong = ({ metadata }: Manifest, keys: readonly string[]) =>
  filterEntries(metadata.annotations, (key) => keys.includes(key));

function inventoryWith(owner: Manifest, more: readonly ObjectRef[]): ObjectRef[] {
  const refs = new Map([...inventoryOf(owner), ...more].map((ref) => [refKey(ref), ref]));
  return [...refs.values()].map(({ namespace, ...ref }) =>
    namespace && !owner.metadata.namespace ? { ...ref, namespace } : ref,
  );
}

const CONTROLLERS_STATUS = [
  'blockers',
  'claimConditionTypes',
  'conditions',
  'connectionDetails',
  'observedGeneration',
];

/** The composite as its author would apply it again, and what its Composition has written to its status. */
function authored({ spec }: Definition, composite: KubeObject): JsonObject {
  const { apiVersion, kind, metadata } = composite;
  // With its tracking ID, Argo CD would prune a restored composite again.
  const isSpent = (key: string) =>
    isBookkeeping(key) || key === ANNOTATION.retry || key === ANNOTATION.argocdTrackingId;
  const bare = applyMergePatch(
    composite,
    atMachinery(spec.scope === 'LegacyCluster', { resourceRefs: null }),
  );
  const status = filterEntries(
    digRecord(composite, 'status'),
    (field) => !CONTROLLERS_STATUS.includes(field),
  );
  return {
    apiVersion,
    kind,
    name: metadata.name,
    uid: metadata.uid,
    labels: withoutHolds(metadata.labels, 'labels'),
    annotations: filterEntries(withoutHolds(metadata.annotations, 'annotations'), (key) => !isSpent(key)),
    spec: digRecord(bare, 'spec'),
    status: Object.keys(status).length > 0 ? status : undefined,
  };
}

/** It has none of the composite's own labels, by which a GitOps tool would find it and prune it. */
function releasedFor(definition: Definition, composite: KubeObject): Manifest {
  const { name, namespace, uid } = composite.metadata;
  const grace = (definition.deleteGraceMs ?? Number.NaN) / 1000;
  const labels = {
    [LABEL.released]: 'true',
    [LABEL.composite]: rootNameOf(composite),
    ...filterEntries(definition.xrd.metadata.labels, (key) => key === LABEL.shard),
  };
  return {
    ...releasedKindIn(namespace),
    metadata: {
      name: `${name.slice(0, 52).replace(/\.$/, '')}-${sha256(uid).slice(0, 10)}`,
      namespace,
      labels,
      // The "false" that allowed the delete has to allow the teardown too.
      annotations: annotationsAmong(composite, [...TEARDOWN_KEYS, ANNOTATION.protected]),
      finalizers: [FINALIZER.composite],
    },
    spec: {
      composite: authored(definition, composite),
      graceSeconds: Number.isFinite(grace) ? grace : undefined,
    },
  };
}

export function decideRelease({ definition, composite, children, released }: Releasing): ReleasePlan {
  const heir = released ?? releasedFor(definition, composite);
  const resourceRefs = inventoryWith(heir, children.owned.map(refOf));
  return {
    action: 'release',
    stored: released,
    released: applyMergePatch(heir, { spec: { resourceRefs } }),
    children: children.owned,
  };
}

/** A manifest in Git seldom names the Composition or the revision that Leafward chose, and another may drop resources. */
function formerSelection({ composite, released, hasRevision }: TakingUp): JsonObject {
  const [now, then] = [selectionOf(composite), selectionOf(formerCompositeOf(released))];
  const compositionRef = now.compositionRef ?? then.compositionRef;
  if (!sameJson(now.compositionSelector, then.compositionSelector)) return {};
  if (!sameJson(compositionRef, then.compositionRef)) return {};
  const keepsRevision =
    hasRevision &&
    !now.compositionRevisionRef &&
    [undefined, now.compositionUpdatePolicy].includes(then.compositionUpdatePolicy) &&
    (!now.compositionRevisionSelector ||
      sameJson(now.compositionRevisionSelector, then.compositionRevisionSelector));
  return { compositionRef, ...(keepsRevision && { compositionRevisionRef: then.compositionRevisionRef }) };
}

export function decideTakeUp(observed: TakingUp): TakeUpPlan {
  const { definition, composite, released, children } = observed;
  const isLegacy = definition.spec.scope === 'LegacyCluster';
  const finalizers = [...new Set([...finalizersOf(composite), FINALIZER.composite])];
  // The ReleasedComposite may be adopting the loose ones just now. Both write to them, so one of the two starts again.
  const taken = [...children.owned, ...children.loose];
  const resourceRefs = inventoryWith(composite, taken.map(refOf));
  const former = formerStatusOf(released);
  return {
    action: 'takeUp',
    stored: released,
    released: applyMergePatch(released, {
      metadata: {
        annotations: { [ANNOTATION.takenBy]: composite.metadata.uid, [ANNOTATION.deleteAfter]: null },
      },
    }),
    composite: applyMergePatch(composite, {
      metadata: {
        finalizers,
        labels: { [LABEL.composite]: labelOf(released, LABEL.composite) },
        annotations: annotationsAmong(released, TEARDOWN_KEYS),
      },
      ...atMachinery(isLegacy, { ...formerSelection(observed), resourceRefs }),
    }),
    status: former && { ...former, ...digRecord(composite, 'status') },
    children: taken,
  };
}
