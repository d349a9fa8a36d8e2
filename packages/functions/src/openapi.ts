import {
  digArray,
  digRecord,
  digString,
  groupOf,
  isRecord,
  type JsonObject,
  type Kind,
  versionOf,
} from '@leafward/model';

/** Replaces each `$ref` by what it points at. A type that contains itself ends in an open object. */
function inline(value: unknown, schemas: JsonObject, above: readonly string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => inline(item, schemas, above));
  if (!isRecord(value)) return value;
  const target = digString(value, '$ref')?.split('/').at(-1);
  if (target)
    return above.includes(target) ? { type: 'object' } : inline(schemas[target], schemas, [...above, target]);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inline(item, schemas, above)]));
}

/** The schema of a kind in one of the API server's OpenAPI v3 documents, as functions get it. */
export function schemaIn(document: unknown, kind: Kind): JsonObject | undefined {
  const schemas = digRecord(document, 'components', 'schemas') ?? {};
  const isKind = (entry: unknown) =>
    (digString(entry, 'group') ?? '') === groupOf(kind) &&
    digString(entry, 'version') === versionOf(kind) &&
    digString(entry, 'kind') === kind.kind;
  const schema = Object.values(schemas).find((it) =>
    digArray(it, 'x-kubernetes-group-version-kind').some(isKind),
  );
  return digRecord(inline(schema, schemas, []));
}
