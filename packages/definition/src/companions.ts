import { ANNOTATION, type Kind, type Manifest, type ObjectRef, refOf } from '@leafward/model';
import { admissionPolicy, type Definition } from '@leafward/model/api';

export const CLUSTER_ROLE: Kind = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole' };

/** Marks what exists for the sake of one XRD. It has no owner: the collector would take it while claims need it. */
export const COMPANION_LABEL = 'leafward.dev/for-xrd';

function roles({ xrd, spec }: Definition): Manifest[] {
  const plurals = [spec.names.plural, ...(spec.claimNames ? [spec.claimNames.plural] : [])];
  const rule = (suffixes: readonly string[], verbs: readonly string[]) => ({
    apiGroups: [spec.group],
    resources: plurals.flatMap((plural) => suffixes.map((suffix) => plural + suffix)),
    verbs,
  });
  const role = (audience: string, crossplaneAudiences: readonly string[], rules: readonly unknown[]) => {
    const labels = [
      `rbac.leafward.dev/aggregate-to-${audience}`,
      ...crossplaneAudiences.map((name) => `rbac.crossplane.io/aggregate-to-${name}`),
    ];
    const name = `leafward:composite:${xrd.metadata.name}:aggregate-to-${audience}`;
    return {
      ...CLUSTER_ROLE,
      metadata: { name, labels: Object.fromEntries(labels.map((key) => [key, 'true'])) },
      rules,
    };
  };
  return [
    // Setting blockOwnerDeletion needs rights on the owner's finalizers.
    // Beside Crossplane, its Compositions and Usages may name these kinds too.
    role('leafward', ['crossplane'], [rule(['', '/status'], ['*']), rule(['/finalizers'], ['update'])]),
    role('edit', ['admin', 'ns-admin', 'edit', 'ns-edit'], [rule(['', '/status'], ['*'])]),
    role('view', ['view', 'ns-view'], [rule(['', '/status'], ['get', 'list', 'watch'])]),
  ];
}

/** Matches the claim's kind, since its author could remove a label. */
function orphanRefusal({ xrd, spec }: Definition): Manifest[] {
  if (!spec.claimNames) return [];
  const way = `An operator can allow it with the annotation ${ANNOTATION.allowOrphan}: "true" on the XRD ${xrd.metadata.name}.`;
  return admissionPolicy(`leafward-orphan.${xrd.metadata.name}`, {
    matchConstraints: {
      resourceRules: [
        {
          apiGroups: [spec.group],
          apiVersions: ['*'],
          resources: [spec.claimNames.plural],
          operations: ['DELETE'],
        },
      ],
    },
    validations: [
      {
        expression: [
          "request.options.?propagationPolicy.orValue('') != 'Orphan'",
          '!request.options.?orphanDependents.orValue(false)',
        ].join(' && '),
        reason: 'Forbidden',
        message: `An orphan delete would leave the composite of this claim running with no claim. Delete it with --cascade=background or --cascade=foreground. ${way}`,
      },
      {
        expression:
          "has(oldObject.metadata.deletionTimestamp) || !('orphan' in oldObject.metadata.?finalizers.orValue([]))",
        reason: 'Forbidden',
        message: `The "orphan" finalizer asks to leave the composite of this claim running with no claim. Remove it before deleting. ${way}`,
      },
    ],
  });
}

/** The roles and the admission policy that go with an XRD. */
export const companionsOf = (definition: Definition): Manifest[] =>
  [...roles(definition), ...(definition.allowOrphan ? [] : orphanRefusal(definition))].map((manifest) => ({
    ...manifest,
    metadata: { ...manifest.metadata, labels: { ...manifest.metadata.labels, [COMPANION_LABEL]: 'true' } },
  }));

/** Every companion that this XRD may have had. */
export const companionRefsOf = (definition: Definition): ObjectRef[] =>
  companionsOf({ ...definition, allowOrphan: false }).map(refOf);

export const xrdNameOf = (companion: Manifest): string | undefined =>
  /^leafward(?::composite:|-orphan\.)([^:]+)/.exec(companion.metadata.name)?.[1];
