// Reads the kinds, with their schemas, that a CRD or an OpenAPI document defines.
import {
  dig,
  digArray,
  digRecord,
  digString,
  isRecord,
  type JsonObject,
  type Kind,
  once,
} from '@leafward/model';
import { QUANTITY } from './constraints.ts';

/** `namespaced` is undefined where the source does not tell. */
export type KindSchema = Kind & Readonly<{ schema(): JsonObject; namespaced?: boolean }>;

export const kindsOfCrd = (crd: unknown): KindSchema[] =>
  digArray(crd, 'spec', 'versions')
    .filter((version) => dig(version, 'served'))
    .map((version) => ({
      apiVersion: `${digString(crd, 'spec', 'group')}/${digString(version, 'name')}`,
      kind: digString(crd, 'spec', 'names', 'kind') ?? '',
      namespaced: dig(crd, 'spec', 'scope') === 'Namespaced',
      schema: () =>
        digRecord(version, 'schema', 'openAPIV3Schema') ?? { 'x-kubernetes-preserve-unknown-fields': true },
    }));

const BUILT_IN_TYPE = /^io\.k8s\.(api|apimachinery|apiextensions-apiserver|kube-aggregator)\./;

/** Kubernetes decodes its own kinds into Go types, which their published schemas describe only roughly. */
function asDecoded(name: string, given: JsonObject): JsonObject {
  if (name.endsWith('.Quantity')) return { format: QUANTITY };
  if (name.endsWith('.IntOrString')) return { 'x-kubernetes-int-or-string': true };
  const { default: _, 'x-kubernetes-list-type': __, ...schema } = given;
  // An empty text is the same as none.
  if (Array.isArray(schema.enum)) return { ...schema, enum: [...schema.enum, ''] };
  if (schema.format === 'byte') return { type: 'string', pattern: '^[A-Za-z0-9+/=\\r\\n]*$' };
  const isOpen = (schema.type ?? 'object') === 'object' && !schema.properties && !schema.additionalProperties;
  return isOpen ? { 'x-kubernetes-preserve-unknown-fields': true } : schema;
}

const GVK = 'x-kubernetes-group-version-kind';
const keyOfGvk = (gvk: unknown) => `${dig(gvk, 'kind')}.${dig(gvk, 'group')}`;

/** Whether each kind is namespaced, by the path at which it is created. */
const scopesIn = (document: unknown): Map<string, boolean> =>
  new Map(
    Object.entries(digRecord(document, 'paths') ?? {})
      .filter(([path]) => !path.includes('{name}'))
      .map(([path, methods]) => [keyOfGvk(dig(methods, 'post', GVK)), path.includes('{namespace}')]),
  );

/** A document from `/openapi/v3`. Each `$ref` becomes the very schema that it names, so a type may contain itself. */
export function kindsOfOpenApi(document: unknown): KindSchema[] {
  const types = digRecord(document, 'components', 'schemas') ?? {};
  const scopes = scopesIn(document);
  const resolved = new Map<string, JsonObject>();

  function resolve(given: unknown, typeName: string, into: JsonObject = {}): JsonObject {
    const reference = digString(given, '$ref') ?? digString(digArray(given, 'allOf')[0], '$ref');
    if (reference) return named(reference.replace(/.*\//, ''));
    const plain = isRecord(given) ? given : {};
    const schema = Object.assign(into, BUILT_IN_TYPE.test(typeName) ? asDecoded(typeName, plain) : plain);
    for (const keyword of ['items', 'additionalProperties']) {
      if (isRecord(schema[keyword])) schema[keyword] = resolve(schema[keyword], typeName);
    }
    if (isRecord(schema.properties)) {
      schema.properties = Object.fromEntries(
        Object.entries(schema.properties).map(([field, inner]) => [field, resolve(inner, typeName)]),
      );
    }
    return schema;
  }

  function named(name: string): JsonObject {
    return (
      resolved.get(name) ??
      resolve(
        dig(types, name),
        name,
        once(resolved, name, () => ({})),
      )
    );
  }

  return Object.entries(types).flatMap(([name, type]) =>
    digArray(type, GVK)
      .filter(() => dig(type, 'properties', 'metadata') && !dig(type, 'properties', 'items'))
      .map((kind) => ({
        apiVersion: [digString(kind, 'group'), digString(kind, 'version')].filter(Boolean).join('/'),
        kind: digString(kind, 'kind') ?? '',
        namespaced: scopes.get(keyOfGvk(kind)),
        schema: () => named(name),
      })),
  );
}
