import {
  claimRefOf,
  groupKindOf,
  groupOf,
  hasFinalizer,
  holdsOn,
  isComposite,
  type Kind,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  NAMESPACE,
  needingKindsOf,
  ownersOf,
  refsBeneath,
  SECRET,
  sameKind,
} from '@leafward/model';
import {
  CLAIM_ANCHOR,
  COMPOSITION,
  COMPOSITION_REVISION,
  DELETION_RECORD,
  FUNCTION,
  isPackage,
  isUsage,
  PACKAGE_TYPES,
  PROVIDER_REVISION,
  predecessorOf,
} from '@leafward/model/api';
import {
  API_SERVICE,
  endsOf,
  guardSpecOf,
  installedRefsOf,
  isGuard,
  isLeafwardKind,
  isManaged,
  isProviderConfig,
  kindsComposedBy,
  kindsDefinedBy,
  LOCK_REF,
  neededBy,
  PROVIDER_CONFIG_IN_USE,
  perObject,
  pipelinesWith,
  recordedUserOf,
  revisionsOf,
  rolloutRefsOf,
  type Snapshot,
  usesOf,
} from '@leafward/teardown';
import type { Catalog } from '../catalog.ts';
import type { Wanted } from './kind-reader.ts';

// What has to be read in order to understand one object.

export type Listing = Kind & Readonly<{ namespace?: string }>;

export const refsFrom = perObject((object: KubeObject): readonly Wanted[] => {
  const { namespace } = object.metadata;
  const composite = labelOf(object, LABEL.composite);
  const others = [
    isComposite(object) ? claimRefOf(object) : undefined,
    predecessorOf(object),
    isUsage(object) ? endsOf(object).by : undefined,
    isGuard(object) ? guardSpecOf(object).subject : undefined,
    recordedUserOf(object),
    namespace ? { ...NAMESPACE, name: namespace } : undefined,
  ];
  return [
    ...refsBeneath(object).map((ref) => ({ ...ref, composite })),
    ...(composite ? ownersOf(object).map((owner) => ({ ...owner, namespace, composite })) : []),
    ...others.flatMap((ref) => ref ?? []),
    ...rolloutRefsOf(object),
    ...installedRefsOf(object),
    ...(isPackage(object) ? [LOCK_REF] : []),
  ];
});

/** The other packages for a package, and for a provider's resource the revisions, which say whether it runs. */
function packageListingsFor(object: KubeObject): Listing[] {
  if (!isPackage(object)) return isManaged(object) && !isLeafwardKind(object) ? [PROVIDER_REVISION] : [];
  const kinds = PACKAGE_TYPES.flatMap((type) => [type.package, type.revision]);
  return sameKind(object, FUNCTION) ? [...kinds, COMPOSITION, COMPOSITION_REVISION] : kinds;
}

export const listingsFor = (catalog: Catalog, object: KubeObject): Listing[] => [
  ...packageListingsFor(object).map(({ apiVersion, kind }) => ({ apiVersion, kind })),
  ...userListingsFor(catalog, object),
];

function userListingsFor(catalog: Catalog, object: KubeObject): Listing[] {
  if (isGuard(object)) return guardSpecOf(object).dependents;
  const needing = needingKindsOf(object);
  if (needing.length > 0)
    return catalog.resources.filter(
      (kind) => needing.includes(groupKindOf(kind)) && catalog.find(kind) === kind,
    );
  if (hasFinalizer(object, PROVIDER_CONFIG_IN_USE)) {
    return catalog.resources.filter(
      (kind) => groupOf(kind) === groupOf(object) && kind.kind.endsWith('ProviderConfigUsage'),
    );
  }
  const isInUse = holdsOn(object).some(({ reason }) => reason === 'InUse');
  const mayServeOurs = isLeafwardKind(object)
    ? isManaged(object) || isInUse
    : sameKind(object, SECRET) && isInUse;
  if (!mayServeOurs) return [];
  return catalog.resources.filter(
    (kind) => isLeafwardKind(kind) && (isProviderConfig(kind) || kind.categories?.includes('managed')),
  );
}

/** What goes with a namespace, an XRD or a CRD, and what may use a Composition. Events, anchors and records are bookkeeping. */
export function contentListingsFor(catalog: Catalog, object: KubeObject): Listing[] {
  if (!sameKind(object, NAMESPACE)) return [...kindsDefinedBy(object), ...kindsComposedBy(object)];
  const contents = catalog.resources
    .filter(({ namespaced, verbs }) => namespaced && verbs?.includes('list') && verbs.includes('delete'))
    .filter(
      (kind) => kind.kind !== 'Event' && ![CLAIM_ANCHOR, DELETION_RECORD].some((it) => sameKind(kind, it)),
    )
    .map((kind) => ({ ...kind, namespace: object.metadata.name }));
  // The namespace controller cannot finish while any aggregated API is down.
  return [...contents, API_SERVICE];
}

/** Once the above are read: the objects that have to be understood in turn. */
export const neighboursOf = (snapshot: Snapshot, object: KubeObject): (KubeObject | undefined)[] => [
  ...refsFrom(object).map((ref) => snapshot.get(ref)),
  ...snapshot.usagesOf(keyOf(object)).map((usage) => snapshot.at(keyOf(usage))),
  ...snapshot.guardsOf(object),
  ...revisionsOf(snapshot, object),
  ...pipelinesWith(snapshot, object),
  ...snapshot.recordsOn(object),
  ...(isGuard(object) ? snapshot.dependentsOf(object) : []),
  ...neededBy(snapshot, object),
  ...usesOf(snapshot, object).map(({ user }) => user),
];
