import { type Observed, type Surroundings, schemaIn } from '@leafward/functions';
import {
  ANNOTATION,
  annotationOf,
  connectionSecretOf,
  decodeSecret,
  digRecord,
  digString,
  hasLabels,
  type JsonObject,
  type Manifest,
  sameKind,
  UserError,
} from '@leafward/model';
import { parseYaml } from '@leafward/model/yaml';
import { describeAt, filesAt, type Located, readManifests, readYaml } from '../files/manifests.ts';
import type { RenderOptions } from './options.ts';

const RUNTIME = 'render.crossplane.io/runtime';
const TARGET = 'render.crossplane.io/runtime-development-target';

const read = (path: string | undefined): Located[] => (path ? readManifests(path) : []);
const objectsAt = (path: string | undefined): Manifest[] => read(path).map(({ object }) => object);

function secretAmong(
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

/** A Secret among them gives the connection details of the resource that names it. */
export function readObserved({ observedResources }: RenderOptions): Observed[] {
  const all = read(observedResources);
  const objects = all.map(({ object }) => object);
  return all.flatMap((located) => {
    const { object } = located;
    if (annotationOf(object, ANNOTATION.resourceName)) {
      return [{ object, connectionDetails: secretAmong(objects, connectionSecretOf(object)) ?? {} }];
    }
    if (object.kind === 'Secret') return [];
    throw new UserError(
      describeAt(located, ['metadata', 'annotations', ANNOTATION.resourceName], 'is required'),
    );
  });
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

/** What the cluster would supply, and the addresses of functions, from files and options. */
export function readSurroundings(options: RenderOptions): {
  surroundings: Surroundings;
  functions: Map<string, string>;
} {
  const required = [options.extraResources, options.requiredResources].flatMap(objectsAt);
  const credentials = objectsAt(options.functionCredentials);
  const documents = options.requiredSchemas ? filesAt(options.requiredSchemas).flatMap(readYaml) : [];
  const installed = objectsAt(options.functions).filter(({ kind }) => kind === 'Function');
  const inDevelopment = installed.flatMap((object) => {
    const setting = (key: string) => options.functionAnnotations?.get(key) ?? annotationOf(object, key);
    return setting(RUNTIME) === 'Development'
      ? [[object.metadata.name, setting(TARGET) ?? 'localhost:9443'] as const]
      : [];
  });
  const surroundings: Surroundings = {
    requiredResources: async ({ namespace, matchName, matchLabels, ...kind }) =>
      required.filter(
        (object) =>
          sameKind(object, kind) &&
          hasLabels(object, matchLabels) &&
          (matchName ?? object.metadata.name) === object.metadata.name &&
          (!namespace || (object.metadata.namespace ?? namespace) === namespace),
      ),
    requiredSchema: async (kind) => documents.map(({ value }) => schemaIn(value, kind)).find(Boolean),
    async secret(ref) {
      const data = secretAmong(credentials, ref);
      if (!data) throw new UserError(`Secret ${ref.namespace}/${ref.name} is not in --function-credentials`);
      return data;
    },
    installedFunction: async (name) => ({
      package: digString(
        installed.find(({ metadata }) => metadata.name === name),
        'spec',
        'package',
      ),
    }),
  };
  return { surroundings, functions: new Map([...inDevelopment, ...(options.function ?? [])]) };
}
