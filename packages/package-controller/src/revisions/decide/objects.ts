// What a revision writes: its package's objects, and what it keeps of the revisions before it.
import { satisfies } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  CRD,
  controllerOf,
  controllerRefTo,
  describe,
  describeRef,
  digArray,
  digRecord,
  digString,
  filterEntries,
  hasLabels,
  INSTALLED_LABELS,
  isDeleting,
  isHoldMark,
  isOwnedBy,
  type JsonObject,
  KEY_PREFIX,
  type KubeObject,
  keyOf,
  type Manifest,
  mergePatchBetween,
  type OwnerReference,
  ownersOf,
  sameKind,
} from '@leafward/model';
import { hasCapability, MRD, packageTypeOf, withCommonMetadata } from '@leafward/model/api';
import { isXrd } from '@leafward/teardown';
import type { Content } from '@leafward/xpkg/content';
import { activates } from '../../activation/decide.ts';
import { definedKindOf, isActiveMrd, isDefinition } from '../../state/definitions.ts';

/** Who installs, and beside whom. */
export type Installer = Readonly<{
  pkg: KubeObject;
  revision: KubeObject;
  /** By UID, the package of each revision that is in charge of one. */
  packagesInCharge: ReadonlyMap<string, KubeObject>;
}>;

export type Found = Readonly<{
  wanted: Manifest;
  live?: KubeObject;
  /** The CRDs that it stands for, as far as they exist. The last has its name. */
  crds: readonly KubeObject[];
}>;

export type Write = Readonly<
  { create: Manifest } | { object: KubeObject; patch: JsonObject } | { delete: KubeObject }
>;

const isManagedKind = (crd: Manifest) => !/^(Cluster)?ProviderConfig(Usage)?$/.test(definedKindOf(crd));

/** The package's objects as they are installed. One that a policy would activate is made Active, which saves a write. */
export function manifestsOf(content: Content, revision: Manifest, policies: readonly Manifest[]): Manifest[] {
  const startsActive = ({ metadata }: Manifest) =>
    !hasCapability(content.capabilities, 'safe-start') ||
    policies.some((policy) => activates(policy, metadata.name));
  return content.objects.map((object) => {
    const { name, labels, annotations } = object.metadata;
    const own = Object.keys({ ...labels, ...annotations }).filter((key) => key.startsWith(KEY_PREFIX));
    const merged = withCommonMetadata(object, revision).metadata;
    const metadata = {
      name,
      labels: { ...merged.labels },
      annotations: {
        ...merged.annotations,
        ...(own.length > 0 && { [ANNOTATION.packagedKeys]: own.sort().join() }),
      },
    };
    if (!sameKind(object, CRD) || !isManagedKind(object)) return { ...object, metadata };
    const spec = { ...digRecord(object, 'spec'), state: startsActive(object) ? 'Active' : 'Inactive' };
    return { apiVersion: MRD.apiVersion, kind: MRD.kind, metadata, spec };
  });
}

function holderOf(
  { pkg, packagesInCharge }: Installer,
  object: KubeObject,
  wanted: Manifest,
): string | undefined {
  if (hasLabels(object, INSTALLED_LABELS) && sameKind(object, CRD)) return 'Leafward';
  const controller = controllerOf(object);
  if (!controller || (sameKind(controller, wanted) && controller.name === wanted.metadata.name))
    return undefined;
  if (!packageTypeOf(controller)) return describeRef(controller);
  const other = packagesInCharge.get(controller.uid);
  return other && other.metadata.uid !== pkg.metadata.uid ? describe(other) : undefined;
}

/** The objects that belong to someone else. One without a controller is adopted, as in Crossplane. */
export const conflictsIn = (installer: Installer, all: readonly Found[]): string[] =>
  all.flatMap(({ wanted, live, crds }) => {
    const conflicts = [...(live ? [live] : []), ...crds].flatMap((object) => {
      const holder = holderOf(installer, object, wanted);
      return holder ? [`${describe(object)} belongs to ${holder}`] : [];
    });
    return conflicts.slice(0, 1);
  });

const versionsOf = (definition: unknown) => digArray(definition, 'spec', 'versions');
const nameOf = (version: unknown) => digString(version, 'name');

/** The versions at which objects may be stored, and which the package no longer has. */
export const droppedVersionsOf = ({ wanted, crds }: Pick<Found, 'wanted' | 'crds'>): string[] =>
  [...new Set(crds.flatMap((crd) => digArray(crd, 'status', 'storedVersions').map(String)))].filter(
    (stored) => !versionsOf(wanted).some((version) => nameOf(version) === stored),
  );

/** The object as it should be, given what is there. A CRD from which versions are kept must have its schemas. */
export function settle(found: Found): Manifest {
  const { wanted, live, crds } = found;
  if (!isDefinition(wanted)) return wanted;
  const source = isXrd(wanted) ? live : crds.at(-1);
  const dropped = droppedVersionsOf(found);
  const kept = versionsOf(source)
    .filter((version) => dropped.includes(nameOf(version) ?? ''))
    .map((version) => ({ ...digRecord(version), [isXrd(wanted) ? 'referenceable' : 'storage']: false }));
  // An activation cannot be undone, and a CRD from before there were definitions counts as one.
  const isActive = sameKind(wanted, MRD) && ((live && isActiveMrd(live)) || crds.length > 0);
  const spec = {
    ...digRecord(wanted, 'spec'),
    versions: [...versionsOf(wanted), ...kept],
    ...(isActive && { state: 'Active' }),
  };
  return { ...wanted, spec };
}

const bodyOf = ({ apiVersion: _, kind: __, metadata: ___, status: ____, ...body }: Manifest) => body;

/** Replaces all but the metadata. */
export const specPatchFor = (wanted: Manifest, live: Manifest): JsonObject | undefined =>
  mergePatchBetween(bodyOf(live), JSON.parse(JSON.stringify(bodyOf(wanted))));

/** As in Crossplane, the package's labels and annotations replace what is there. Leafward's stay, unless they came from it. */
function entriesPatch(
  field: 'labels' | 'annotations',
  wanted: Manifest,
  live: Manifest,
): JsonObject | undefined {
  const packaged = [
    ANNOTATION.packagedKeys,
    ...(annotationOf(live, ANNOTATION.packagedKeys)?.split(',') ?? []),
  ];
  const stays = (key: string) =>
    (key.startsWith(KEY_PREFIX) && !packaged.includes(key)) || isHoldMark(key) || key === ANNOTATION.paused;
  const entries = live.metadata[field] ?? {};
  return mergePatchBetween(entries, { ...filterEntries(entries, stays), ...wanted.metadata[field] });
}

/** The revision and its package as owners. An earlier revision stays one, but no longer controls. */
function ownersFor(
  { pkg, revision }: Installer,
  live: Manifest | undefined,
  controller: boolean,
): OwnerReference[] {
  const own = [
    { ...controllerRefTo(revision), controller },
    { ...controllerRefTo(pkg), controller: false },
  ];
  const others = (live ? ownersOf(live) : [])
    .filter(({ uid }) => !own.some((owner) => owner.uid === uid))
    .map((owner) => (owner.controller ? { ...owner, controller: false } : owner));
  // The garbage collector takes off the reference to a package that is being deleted in the foreground.
  return [...others, ...own.slice(0, isDeleting(pkg) ? 1 : 2)];
}

export const isControlledBy = (object: Manifest, revision: Manifest): boolean =>
  controllerOf(object)?.uid === revision.metadata.uid;

/** A field that was added by hand cannot be told from a default. Only a provider's definitions are too many to write anyway. */
const isAsWanted = (live: Manifest, wanted: Manifest) =>
  (live.metadata.generation === 1 || sameKind(live, MRD)) && satisfies(live, wanted);

/** The write that makes the object as wanted. */
export function writeFor(installer: Installer, found: Found): Write[] {
  const { live } = found;
  const wanted = settle(found);
  const ownerReferences = ownersFor(installer, live, true);
  if (!live) return [{ create: { ...wanted, metadata: { ...wanted.metadata, ownerReferences } } }];
  // An XRD is read at one version, and written at the package's, whose defaults differ.
  const object = { ...live, apiVersion: wanted.apiVersion };
  if (isDeleting(live) || (isControlledBy(live, installer.revision) && isAsWanted(object, wanted))) return [];
  const metadata = {
    ownerReferences,
    labels: entriesPatch('labels', wanted, live),
    annotations: entriesPatch('annotations', wanted, live),
  };
  return [{ object, patch: { ...specPatchFor(wanted, live), metadata } }];
}

/** Of what the package has installed before, that which it no longer has and nobody else has taken. */
export function droppedAmong(
  installer: Installer,
  earlier: readonly KubeObject[],
  all: readonly Found[],
): KubeObject[] {
  const wanted = new Set(all.flatMap(({ wanted, crds }) => [wanted, ...crds]).map(keyOf));
  return earlier.filter(
    (object) => !wanted.has(keyOf(object)) && !isDeleting(object) && !holderOf(installer, object, object),
  );
}

/** A webhook that nothing answers would refuse every write. All else stays, for another package to adopt. */
export const isKeptWhenDropped = ({ kind }: Manifest): boolean => !kind.endsWith('WebhookConfiguration');

export function writeForDropped(installer: Installer, object: KubeObject): Write[] {
  if (!isKeptWhenDropped(object)) return [{ delete: object }];
  if (isOwnedBy(object, installer.revision) && !controllerOf(object)) return [];
  return [{ object, patch: { metadata: { ownerReferences: ownersFor(installer, object, false) } } }];
}

/** For a revision that runs again while its package cannot be pulled: its objects stay as they are. */
export function writeForReturn(installer: Installer, object: KubeObject): Write[] {
  if (
    isControlledBy(object, installer.revision) ||
    !controllerOf(object) ||
    holderOf(installer, object, object)
  )
    return [];
  return [{ object, patch: { metadata: { ownerReferences: ownersFor(installer, object, true) } } }];
}
