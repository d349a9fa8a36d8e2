// Crossplane's three kinds of package, and their revisions.
import * as z from 'zod';
import { applyMergePatch, digRecord, type Kind, type Manifest, sameKind } from '../objects/index.ts';
import { conditionColumn, defineKind } from './custom-kind.ts';
import { blockerList, conditionList, nameRef, stringMap, typeRef } from './fields.ts';

export const PACKAGE_GROUP = 'pkg.crossplane.io';

export const PACKAGE_LABEL = {
  package: `${PACKAGE_GROUP}/package`,
  revision: `${PACKAGE_GROUP}/revision`,
  provider: `${PACKAGE_GROUP}/provider`,
  function: `${PACKAGE_GROUP}/function`,
  family: `${PACKAGE_GROUP}/provider-family`,
} as const;

export const REVISION_FINALIZER = `revision.${PACKAGE_GROUP}`;

/** The release of Crossplane against which a package's `spec.crossplane.version` is checked. */
export const CROSSPLANE_VERSION = 'v2.3.4';

const count = z.int().meta({ format: 'int64' });

export const runtimeConfigRef = z.object({
  apiVersion: z.string().default(`${PACKAGE_GROUP}/v1beta1`),
  kind: z.string().default('DeploymentRuntimeConfig'),
  name: z.string(),
});

/** What a package passes on to its revisions. */
const passedOn = z.object({
  packagePullPolicy: z.string().default('IfNotPresent').describe('IfNotPresent, Always or Never.'),
  packagePullSecrets: z.array(nameRef.partial()).optional(),
  ignoreCrossplaneConstraints: z.boolean().default(false),
  skipDependencyResolution: z.boolean().default(false),
  commonLabels: stringMap.optional(),
  commonAnnotations: stringMap.optional(),
});

/** What a package or its revision adds to the metadata of each object that it installs. */
export function commonMetadataOf(owner: Manifest | undefined) {
  const read = (field: string) => stringMap.safeParse(digRecord(owner, 'spec', field)).data;
  return { labels: read('commonLabels'), annotations: read('commonAnnotations') };
}

/** A package's object, with what its package or revision adds. */
export function withCommonMetadata(object: Manifest, owner: Manifest): Manifest {
  const { labels, annotations } = commonMetadataOf(owner);
  return applyMergePatch(object, {
    metadata: { ...(labels && { labels }), ...(annotations && { annotations }) },
  });
}

const runtimeSpec = {
  runtimeConfigRef: runtimeConfigRef.prefault({ name: 'default' }),
};
const tlsSecretNames = {
  tlsServerSecretName: z.string().optional(),
  tlsClientSecretName: z.string().optional(),
};
const appliedImageConfigRefs = z.array(z.object({ name: z.string(), reason: z.string() })).optional();

const packageSpec = passedOn.extend({
  package: z.string().describe('The image: HOST/REPOSITORY:TAG, or HOST/REPOSITORY@DIGEST.'),
  revisionActivationPolicy: z.string().default('Automatic').describe('Automatic or Manual.'),
  revisionHistoryLimit: count.default(1).describe('How many old revisions are kept. 0 keeps all.'),
});

const packageStatus = z.object({
  conditions: conditionList.optional(),
  blockers: blockerList.optional(),
  currentRevision: z.string().optional(),
  currentIdentifier: z.string().optional(),
  resolvedPackage: z.string().optional(),
  appliedImageConfigRefs,
});

// A FunctionRevision that is written by hand, to name an endpoint, has no image and no number.
const revisionSpec = passedOn.extend({
  desiredState: z.string().describe('Active or Inactive.'),
  image: z.string().optional(),
  revision: count.optional(),
});

const revisionStatus = z.object({
  conditions: conditionList.optional(),
  objectRefs: z.array(typeRef.extend({ name: z.string(), uid: z.string().optional() })).optional(),
  foundDependencies: count.optional(),
  installedDependencies: count.optional(),
  invalidDependencies: count.optional(),
  resolvedImage: z.string().optional(),
  capabilities: z.array(z.string()).optional(),
  appliedImageConfigRefs,
});

const withStatus = <Spec extends z.ZodObject, Status extends z.ZodObject>(spec: Spec, status: Status) =>
  z.object({ spec: spec.optional(), status: status.optional() });

const common = { group: PACKAGE_GROUP, version: 'v1', scope: 'Cluster' } as const;

const packageOptions = {
  ...common,
  categories: ['crossplane', 'pkg'],
  columns: [
    conditionColumn('Installed'),
    conditionColumn('Healthy'),
    { name: 'PACKAGE', type: 'string', jsonPath: '.spec.package' },
  ],
};

const revisionOptions = (hasRuntime: boolean) => ({
  ...common,
  categories: ['crossplane', 'pkgrev'],
  columns: [
    { ...conditionColumn('RevisionHealthy'), name: 'HEALTHY' },
    ...(hasRuntime ? [{ ...conditionColumn('RuntimeHealthy'), name: 'RUNTIME' }] : []),
    { name: 'IMAGE', type: 'string', jsonPath: '.spec.image' },
    { name: 'STATE', type: 'string', jsonPath: '.spec.desiredState' },
    { name: 'REVISION', type: 'string', jsonPath: '.spec.revision', priority: 1 },
    { name: 'DEP-FOUND', type: 'string', jsonPath: '.status.foundDependencies', priority: 1 },
    { name: 'DEP-INSTALLED', type: 'string', jsonPath: '.status.installedDependencies', priority: 1 },
  ],
});

const runnablePackage = withStatus(packageSpec.extend(runtimeSpec), packageStatus);
const runnableRevisionSpec = revisionSpec.extend({ ...runtimeSpec, ...tlsSecretNames });
const functionRevision = withStatus(
  runnableRevisionSpec,
  revisionStatus.extend({ ...tlsSecretNames, endpoint: z.string().optional() }),
);

export const PROVIDER = defineKind({
  ...packageOptions,
  kind: 'Provider',
  plural: 'providers',
  schema: runnablePackage,
});

export const FUNCTION = defineKind({
  ...packageOptions,
  otherVersions: { v1beta1: runnablePackage },
  kind: 'Function',
  plural: 'functions',
  schema: runnablePackage,
});

export const CONFIGURATION = defineKind({
  ...packageOptions,
  kind: 'Configuration',
  plural: 'configurations',
  schema: withStatus(packageSpec, packageStatus),
});

export const PROVIDER_REVISION = defineKind({
  ...revisionOptions(true),
  kind: 'ProviderRevision',
  plural: 'providerrevisions',
  schema: withStatus(runnableRevisionSpec, revisionStatus.extend(tlsSecretNames)),
});

export const FUNCTION_REVISION = defineKind({
  ...revisionOptions(true),
  otherVersions: { v1beta1: functionRevision },
  kind: 'FunctionRevision',
  plural: 'functionrevisions',
  schema: functionRevision,
});

export const CONFIGURATION_REVISION = defineKind({
  ...revisionOptions(false),
  kind: 'ConfigurationRevision',
  plural: 'configurationrevisions',
  schema: withStatus(revisionSpec, revisionStatus),
});

export type PackageSpec = z.output<typeof packageSpec>;
export type PackageStatus = z.output<typeof packageStatus>;
export type PackageRevisionStatus = z.output<typeof revisionStatus>;

export const PACKAGE_TYPES = [
  { name: 'Provider', package: PROVIDER, revision: PROVIDER_REVISION, hasRuntime: true },
  { name: 'Function', package: FUNCTION, revision: FUNCTION_REVISION, hasRuntime: true },
  { name: 'Configuration', package: CONFIGURATION, revision: CONFIGURATION_REVISION, hasRuntime: false },
] as const;

export type PackageType = (typeof PACKAGE_TYPES)[number];

/** Of a package or a revision. */
export const packageTypeOf = (kind: Kind): PackageType | undefined =>
  PACKAGE_TYPES.find((type) => sameKind(kind, type.package) || sameKind(kind, type.revision));

export const isPackage = (kind: Kind): boolean => PACKAGE_TYPES.some((type) => sameKind(kind, type.package));

/** Crossplane compares capabilities without case or punctuation. */
export function hasCapability(capabilities: readonly string[] | undefined, wanted: string): boolean {
  const bare = (text: string) => text.toLowerCase().replace(/[^a-z\d]/g, '');
  return (capabilities ?? []).some((capability) => bare(capability) === bare(wanted));
}
