// What surrounds packages: the record of what is installed, and the settings for pulling and running them.
import * as z from 'zod';
import { dig, type Manifest } from '../objects/index.ts';
import { defineKind } from './custom-kind.ts';
import { anyObject, conditionList, nameRef, stringMap } from './fields.ts';
import { PACKAGE_GROUP, runtimeConfigRef } from './package.ts';

const common = { group: PACKAGE_GROUP, version: 'v1beta1', scope: 'Cluster' } as const;

export const LOCK_NAME = 'lock';

/** Either `apiVersion` and `kind`, or the older `type`. */
const lockedType = z.object({
  apiVersion: z.string().optional(),
  kind: z.string().optional(),
  type: z.enum(['Configuration', 'Provider', 'Function']).optional(),
});
export const lockDependency = lockedType.extend({ package: z.string(), constraints: z.string() });
const lockEntry = lockedType.extend({
  name: z.string(),
  source: z.string(),
  version: z.string(),
  dependencies: z.array(lockDependency),
});

export type LockDependency = z.output<typeof lockDependency>;
export type LockEntry = z.output<typeof lockEntry>;

export const LOCK = defineKind({
  ...common,
  kind: 'Lock',
  plural: 'locks',
  schema: z
    .object({
      packages: z.array(lockEntry).optional(),
      status: z.object({ conditions: conditionList.optional() }).optional(),
    })
    .describe('Lists the active revision of each package, and what it depends on.'),
});

const imageConfigSpec = z.object({
  matchImages: z.array(z.object({ type: z.enum(['Prefix']).default('Prefix'), prefix: z.string() })).min(1),
  rewriteImage: z.object({ prefix: z.string() }).optional(),
  registry: z.object({ authentication: z.object({ pullSecretRef: nameRef }).optional() }).optional(),
  runtime: z.object({ configRef: runtimeConfigRef.optional() }).optional(),
  verification: z.object({ provider: z.enum(['Cosign']), cosign: anyObject.optional() }).optional(),
});

export const IMAGE_CONFIG = defineKind({
  ...common,
  kind: 'ImageConfig',
  plural: 'imageconfigs',
  categories: ['crossplane'],
  schema: z
    .object({ spec: imageConfigSpec.optional() })
    .describe('Says how the packages whose names begin with a prefix are pulled and run.'),
});

type Chosen<Value> = Readonly<{ config: string; prefix: string; value: Value }>;

function longestMatch<Value>(
  configs: readonly Manifest[],
  image: string,
  pick: (spec: z.output<typeof imageConfigSpec>) => Value | undefined,
): Chosen<Value> | undefined {
  const matches = configs.flatMap((config) => {
    // One that has a mistake must not stop the packages that it does not match.
    const { data: spec } = imageConfigSpec.safeParse(dig(config, 'spec'));
    const value = spec && pick(spec);
    if (!spec || value === undefined) return [];
    return spec.matchImages
      .filter(({ prefix }) => image.startsWith(prefix))
      .map(({ prefix }) => ({ config: config.metadata.name, prefix, value }));
  });
  return matches.sort((a, b) => b.prefix.length - a.prefix.length || a.config.localeCompare(b.config))[0];
}

export type ImageSettings = Readonly<{
  /** Where the image is pulled from. */
  image: string;
  pullSecret?: string;
  runtimeConfig?: string;
  /** The ImageConfig that asks for a signature. */
  verifiedBy?: string;
  /** For `status.appliedImageConfigRefs`. */
  applied: readonly Readonly<{ name: string; reason: string }>[];
}>;

/** For each purpose the longest prefix wins. The rewrite comes first, and the others match its result. */
export function imageSettingsOf(configs: readonly Manifest[], original: string): ImageSettings {
  const rewrite = longestMatch(configs, original, (spec) => spec.rewriteImage?.prefix || undefined);
  const image = rewrite ? rewrite.value + original.slice(rewrite.prefix.length) : original;
  const secret = longestMatch(configs, image, (spec) => spec.registry?.authentication?.pullSecretRef.name);
  const runtime = longestMatch(configs, image, (spec) => spec.runtime?.configRef?.name);
  const reasons = { RewriteImage: rewrite, SetImagePullSecret: secret, ConfigureRuntime: runtime };
  return {
    image,
    pullSecret: secret?.value,
    runtimeConfig: runtime?.value,
    verifiedBy: longestMatch(configs, image, (spec) => spec.verification)?.config,
    applied: Object.entries(reasons).flatMap(([reason, by]) => (by ? [{ name: by.config, reason }] : [])),
  };
}

const template = z.object({
  metadata: z
    .object({ name: z.string().optional(), labels: stringMap.optional(), annotations: stringMap.optional() })
    .optional(),
});

export const DEPLOYMENT_RUNTIME_CONFIG = defineKind({
  ...common,
  kind: 'DeploymentRuntimeConfig',
  plural: 'deploymentruntimeconfigs',
  categories: ['crossplane'],
  schema: z
    .object({
      spec: z
        .object({
          deploymentTemplate: template.extend({ spec: anyObject.optional() }).optional(),
          serviceTemplate: template.optional(),
          serviceAccountTemplate: template.optional(),
        })
        .optional(),
    })
    .describe("Templates for the Deployment, Service and service account of a provider's or function's pod."),
});
