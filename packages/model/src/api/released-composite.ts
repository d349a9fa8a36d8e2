import * as z from 'zod';
import {
  ANNOTATION,
  annotationOf,
  blockersOf,
  claimRefOf,
  digRecord,
  digString,
  hasBegunSteps,
  isDeleting,
  isOwned,
  type JsonObject,
  type Kind,
  type Manifest,
  type ObjectRef,
  parseRef,
  refKey,
  sameKind,
} from '../objects/index.ts';
import { defineKind } from './custom-kind.ts';
import type { Definition } from './definition.ts';
import {
  anyObject,
  blockerList,
  conditionList,
  observedGeneration,
  shownState,
  stringMap,
  typeRef,
} from './fields.ts';

// A composite without a claim has to go at once, so that its name is free to be applied again. During its grace, one
// of these owns its resources. It has a composite's finalizer and inventory, so it is torn down like any other.

const schema = z
  .object({
    spec: z.object({
      composite: typeRef
        .extend({
          name: z.string(),
          uid: z.string(),
          labels: stringMap.optional(),
          annotations: stringMap.optional(),
          spec: anyObject.optional(),
          status: anyObject.optional(),
        })
        .describe('The composite that was deleted, as `leafward restore` would make it again.'),
      graceSeconds: z
        .number()
        .optional()
        .describe('Counts from when the name is free. Without it, there is no deadline.'),
      resourceRefs: z.array(typeRef.extend({ name: z.string(), namespace: z.string().optional() })),
    }),
    status: z
      .object({
        conditions: conditionList.optional(),
        blockers: blockerList.optional(),
        observedGeneration,
        ...shownState,
      })
      .optional(),
  })
  .describe(
    'Keeps the resources of a deleted composite running until its grace ends. Leafward makes and removes it. Deleting it ends the grace.',
  );

const releasedKind = (kind: string, scope: 'Namespaced' | 'Cluster') =>
  defineKind({
    group: 'leafward.dev',
    version: 'v1alpha1',
    kind,
    plural: `${kind.toLowerCase()}s`,
    scope,
    categories: ['released'],
    columns: [
      { name: 'KIND', type: 'string', jsonPath: '.spec.composite.kind' },
      { name: 'COMPOSITE', type: 'string', jsonPath: '.spec.composite.name' },
      { name: 'DELETE-AFTER', type: 'string', jsonPath: '.metadata.annotations.leafward\\.dev/delete-after' },
    ],
    schema,
  });

export const RELEASED_COMPOSITE = releasedKind('ReleasedComposite', 'Namespaced');
export const CLUSTER_RELEASED_COMPOSITE = releasedKind('ClusterReleasedComposite', 'Cluster');
export const RELEASED_KINDS = [RELEASED_COMPOSITE, CLUSTER_RELEASED_COMPOSITE] as const;

export const isReleasedComposite = (kind: Kind): boolean => RELEASED_KINDS.some((it) => sameKind(it, kind));

/** The kind that stands in for a composite of this namespace, or of none. */
export const releasedKindIn = (namespace: string | undefined): Kind => {
  const { apiVersion, kind } = namespace ? RELEASED_COMPOSITE : CLUSTER_RELEASED_COMPOSITE;
  return { apiVersion, kind };
};

/** The place of the deleted composite. Undefined for an object of any other kind. */
export const formerRefOf = (released: Manifest): ObjectRef | undefined =>
  isReleasedComposite(released)
    ? parseRef(digRecord(released, 'spec', 'composite'), released.metadata.namespace)
    : undefined;

export const formerUidOf = (released: Manifest): string | undefined =>
  isReleasedComposite(released) ? digString(released, 'spec', 'composite', 'uid') : undefined;

/** The ReleasedComposite whose teardown a composite waits for, because it was applied again after the deadline. */
export function predecessorOf(composite: Manifest): ObjectRef | undefined {
  const { namespace } = composite.metadata;
  const kind = releasedKindIn(namespace);
  const name = blockersOf(composite).find((it) => it.kind === kind.kind && !it.resource)?.name;
  return name ? { ...kind, name, namespace } : undefined;
}

/** What the Composition had written to the deleted composite's status. */
export const formerStatusOf = (released: Manifest): JsonObject | undefined =>
  digRecord(released, 'spec', 'composite', 'status');

export const byFormerKey = (released: Manifest): string[] => [formerRefOf(released) ?? []].flat().map(refKey);

/** The deleted composite, to be made again. It finds its resources by its name. */
export function formerCompositeOf(released: Manifest): Manifest {
  const { apiVersion, kind, name, labels, annotations, spec } =
    RELEASED_COMPOSITE.parse(released).spec.composite;
  const { namespace } = released.metadata;
  return { apiVersion, kind, metadata: { name, namespace, labels, annotations }, spec };
}

/** Whether a person, and neither a claim nor another composite, says when it comes and goes. */
export const standsAlone = (composite: Manifest): boolean =>
  !claimRefOf(composite) && !(isOwned(composite) && annotationOf(composite, ANNOTATION.resourceName));

/**
 * For how long the resources of a deleted composite keep running. A claim's composite has had its grace by then,
 * and a nested one has to go in its owner's order. The composite controller and `plan delete` both ask here.
 */
export function graceOf(
  { deleteGraceMs, xrd }: Pick<Definition, 'deleteGraceMs' | 'xrd'>,
  composite: Manifest,
  namespace: Manifest | undefined,
  isDeleted: (object: Manifest) => boolean = isDeleting,
): number | undefined {
  const isTooLate = (!!namespace && isDeleted(namespace)) || isDeleted(xrd) || hasBegunSteps(composite);
  return standsAlone(composite) && !isTooLate ? deleteGraceMs || undefined : undefined;
}
