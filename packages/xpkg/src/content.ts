// Reads package.yaml, as Crossplane's xpkg specification defines it.
import { setImmediate as pause } from 'node:timers/promises';
import {
  CRD,
  describe,
  groupOf,
  type Kind,
  keyOf,
  type Labels,
  type Manifest,
  sameKind,
  UserError,
} from '@leafward/model';
import {
  ACTIVATION_POLICY,
  COMPOSITION,
  describeIssues,
  type LockDependency,
  MRD,
  type PackageType,
  stringMap,
  TWIN_XRD,
  WEBHOOK_KINDS,
  XRD,
} from '@leafward/model/api';
import { parseYaml, YamlError } from '@leafward/model/yaml';
import * as z from 'zod';

const FILE = 'package.yaml';
export const META_GROUP = 'meta.pkg.crossplane.io';

/** A function's CRDs only describe its input. */
export const INSTALLABLE: Readonly<Record<PackageType['name'], readonly Kind[]>> = {
  Provider: [CRD, MRD, ...WEBHOOK_KINDS],
  Configuration: [XRD, TWIN_XRD, COMPOSITION, ACTIVATION_POLICY],
  Function: [],
};

export type Content = Readonly<{
  kind: PackageType['name'];
  labels?: Labels;
  annotations?: Labels;
  crossplaneVersion?: string;
  capabilities?: readonly string[];
  dependencies: readonly LockDependency[];
  objects: readonly Manifest[];
  /** The objects of kinds that such a package does not install. */
  leftOut: readonly string[];
}>;

const manifestSchema = z.looseObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.object({
    name: z.string().min(1),
    labels: stringMap.nullish().transform((labels) => labels ?? undefined),
    annotations: stringMap.nullish().transform((annotations) => annotations ?? undefined),
  }),
});

const dependency = z
  .object({
    apiVersion: z.string().optional(),
    kind: z.string().optional(),
    package: z.string().optional(),
    provider: z.string().optional(),
    function: z.string().optional(),
    configuration: z.string().optional(),
    version: z.string(),
  })
  .transform(({ apiVersion, kind, version: constraints, ...sources }, context): LockDependency => {
    if (apiVersion && kind && sources.package)
      return { apiVersion, kind, package: sources.package, constraints };
    if (sources.configuration) return { type: 'Configuration', package: sources.configuration, constraints };
    if (sources.provider) return { type: 'Provider', package: sources.provider, constraints };
    if (sources.function) return { type: 'Function', package: sources.function, constraints };
    context.addIssue('needs apiVersion, kind and package, or one of provider, function and configuration');
    return z.NEVER;
  });

const metaSchema = z.object({
  kind: z.enum(['Provider', 'Function', 'Configuration']),
  spec: z
    .object({
      crossplane: z.object({ version: z.string().optional() }).nullish(),
      dependsOn: z.array(dependency).nullish(),
      capabilities: z.array(z.string()).nullish(),
    })
    .nullish(),
});

/** One document at a time, since a large provider would exceed the parser's limits, and stall the other controllers. */
async function manifestsIn(text: string): Promise<Manifest[]> {
  const manifests: Manifest[] = [];
  let linesBefore = 0;
  for (const part of text.split(/^(?=---(?:\s|$))/m)) {
    try {
      for (const { value, lineOf } of parseYaml(part, FILE)) {
        const { data, error } = manifestSchema.safeParse(value);
        if (error)
          throw new YamlError(FILE, lineOf(error.issues[0]?.path.map(String) ?? []), describeIssues(error));
        const { status: _, ...manifest } = data;
        manifests.push(manifest);
      }
    } catch (error) {
      throw error instanceof YamlError ? new YamlError(FILE, linesBefore + error.line, error.reason) : error;
    }
    linesBefore += part.split('\n').length - 1;
    await pause();
  }
  return manifests;
}

export async function parseContent(text: string): Promise<Content> {
  const manifests = await manifestsIn(text);
  const metas = manifests.filter((manifest) => groupOf(manifest) === META_GROUP);
  const [meta] = metas;
  if (!meta || metas.length > 1)
    throw new UserError(`${FILE} must have exactly one object of ${META_GROUP}, and has ${metas.length}`);
  const { data, error } = metaSchema.safeParse(meta);
  if (error) throw new UserError(`${FILE}: ${describe(meta)}: ${describeIssues(error)}`);

  const { kind, spec } = data;
  const others = manifests.filter(
    (manifest) => manifest !== meta && !(kind === 'Function' && sameKind(manifest, CRD)),
  );
  const isInstallable = (manifest: Manifest) => INSTALLABLE[kind].some((known) => sameKind(known, manifest));
  const objects = others.filter(isInstallable);
  const byKey = new Map(objects.map((object) => [keyOf(object), object]));
  const repeated = objects.find((object) => byKey.get(keyOf(object)) !== object);
  if (repeated) throw new UserError(`${FILE} has ${describe(repeated)} twice`);
  return {
    kind,
    labels: meta.metadata.labels,
    annotations: meta.metadata.annotations,
    crossplaneVersion: spec?.crossplane?.version,
    capabilities: spec?.capabilities?.length
      ? spec.capabilities
      : kind === 'Function'
        ? ['composition']
        : undefined,
    dependencies: spec?.dependsOn ?? [],
    objects,
    leftOut: others.filter((manifest) => !isInstallable(manifest)).map(describe),
  };
}
