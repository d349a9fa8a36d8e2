import { installedFunctionOf, type Surroundings } from '@leafward/functions';
import {
  annotationOf,
  decodeSecret,
  digRecord,
  hasLabels,
  type JsonObject,
  type Manifest,
  sameKind,
  UserError,
} from '@leafward/model';
import { parseYaml } from '@leafward/model/yaml';
import { readYaml } from '../files/manifests.ts';
import type { SchemaCatalog } from '../schemas/catalog.ts';
import type { RenderOptions } from './options.ts';

const RUNTIME = 'render.crossplane.io/runtime';
const TARGET = 'render.crossplane.io/runtime-development-target';

export function secretAmong(
  objects: readonly Manifest[],
  ref: Readonly<{ name: string; namespace?: string }> | undefined,
) {
  const secret = objects.find(
    ({ kind, metadata }) =>
      kind === 'Secret' && metadata.name === ref?.name && metadata.namespace === ref.namespace,
  );
  const plain = Object.entries(digRecord(secret, 'stringData') ?? {}).map(
    ([key, text]) => [key, Buffer.from(String(text))] as const,
  );
  return secret && { ...decodeSecret(secret), ...Object.fromEntries(plain) };
}

export function readContext({
  contextFiles = new Map(),
  contextValues = new Map(),
}: RenderOptions): JsonObject {
  return Object.fromEntries([
    ...[...contextFiles].map(([key, file]) => [key, readYaml(file)[0]?.value ?? null]),
    ...[...contextValues].map(([key, text]) => [
      key,
      parseYaml(text, `--context-values ${key}`)[0]?.value ?? null,
    ]),
  ]);
}

/** A Function with the annotations that the options set. */
export const annotated = (
  object: Manifest,
  { functionAnnotations = new Map() }: RenderOptions,
): Manifest => ({
  ...object,
  metadata: {
    ...object.metadata,
    annotations: { ...object.metadata.annotations, ...Object.fromEntries(functionAnnotations) },
  },
});

/** The addresses of the Functions that are annotated to run in development, and those that the options give. */
export function functionTargets(functions: readonly Manifest[], options: RenderOptions): Map<string, string> {
  const inDevelopment = functions.flatMap((object) =>
    object.kind === 'Function' && annotationOf(object, RUNTIME) === 'Development'
      ? [[object.metadata.name, annotationOf(object, TARGET) ?? 'localhost:9443'] as const]
      : [],
  );
  return new Map([...inDevelopment, ...(options.function ?? [])]);
}

export type Supplies = Readonly<{
  required: readonly Manifest[];
  credentials: readonly Manifest[];
  functions: readonly Manifest[];
  requiredSchema: Surroundings['requiredSchema'];
  /** For messages: where a missing Secret should have been. */
  credentialsAre: string;
}>;

/** What the cluster would supply. */
export function surroundingsOf({
  required,
  credentials,
  functions,
  requiredSchema,
  credentialsAre,
}: Supplies): Surroundings {
  const installed = functions.filter(({ kind }) => kind === 'Function');
  return {
    requiredResources: async ({ namespace, matchName, matchLabels, ...kind }) =>
      required.filter(
        (object) =>
          sameKind(object, kind) &&
          hasLabels(object, matchLabels) &&
          (matchName ?? object.metadata.name) === object.metadata.name &&
          (!namespace || (object.metadata.namespace ?? namespace) === namespace),
      ),
    requiredSchema,
    async secret(ref) {
      const data = secretAmong(credentials, ref);
      if (!data) throw new UserError(`Secret ${ref.namespace}/${ref.name} is not ${credentialsAre}`);
      return data;
    },
    installedFunction: async (name) => ({
      ...installedFunctionOf(installed.find(({ metadata }) => metadata.name === name)),
      isOffline: true,
    }),
  };
}

/** For commands that take all their objects from one set of files. */
export const surroundingsAmong = (objects: readonly Manifest[], catalog: SchemaCatalog): Surroundings =>
  surroundingsOf({
    required: objects,
    credentials: objects,
    credentialsAre: 'among the files',
    functions: objects,
    requiredSchema: async (kind) => (await catalog.find(kind)).schema,
  });
