import { apiPath, type Client, unlessMissing } from '@leafward/core';
import { schemaIn } from '@leafward/functions';
import type { JsonObject, Kind } from '@leafward/model';
import QuickLru from 'quick-lru';

// The document of a group version can be megabytes, and every pass of a composite asks again.
const documents = new QuickLru<string, Promise<unknown>>({ maxSize: 20, maxAge: 60_000 });

/** The OpenAPI v3 schema that the API server publishes for a kind. */
export async function schemaOf(client: Client, kind: Kind): Promise<JsonObject | undefined> {
  const path = `/openapi/v3${apiPath(kind.apiVersion)}`;
  const document = documents.get(path) ?? unlessMissing(client.transport.json({ method: 'GET', path }));
  if (!documents.has(path)) documents.set(path, document);
  document.catch(() => documents.delete(path));
  return schemaIn(await document, kind);
}
