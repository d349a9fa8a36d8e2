import {
  digArray,
  digRecord,
  digString,
  groupOf,
  isRecord,
  type JsonObject,
  type Kind,
  versionOf,
} from '@leafward/core/objects';
import { apiPath, type Client, unlessMissing } from '@leafward/core/runtime';
import QuickLru from 'quick-lru';

// The document of a group version can be megabytes, and every pass of a composite asks again.
const documents = new QuickLru<string, Promise<unknown>>({ maxSize: 20, maxAge: 60_000 });

/** Replaces each `$ref` by what it points at. A type that contains itself ends in an open object. */
function inline(value: unknown, schemas: JsonObject, above: readonly string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => inline(item, schemas, above));
  if (!isRecord(value)) return value;
  const target = digString(value, '$ref')?.split('/').at(-1);
  if (target)
    return above.includes(target) ? { type: 'object' } : inline(schemas[target], schemas, [...above, target]);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inline(item, schemas, above)]));
}

/** The OpenAPI v3 schema that the API server publishes for a kind. */
export async function schemaOf(client: Client, kind: Kind): Promise<JsonObject | undefined> {
  const path = `/openapi/v3${apiPath(kind.apiVersion)}`;
  const document = documents.get(path) ?? unlessMissing(client.transport.json({ method: 'GET', path }));
  if (!documents.has(path)) documents.set(path, document);
  document.catch(() => documents.delete(path));
  const schemas = digRecord(await document, 'components', 'schemas') ?? {};
  const isKind = (entry: unknown) =>
    (digString(entry, 'group') ?? '') === groupOf(kind) &&
    digString(entry, 'version') === versionOf(kind) &&
    digString(entry, 'kind') === kind.kind;
  const schema = Object.values(schemas).find((it) =>
    digArray(it, 'x-kubernetes-group-version-kind').some(isKind),
  );
  return digRecord(inline(schema, schemas, []));
}
