import { Client, type ClusterOptions } from '@leafward/core';
import { digRecord, messageOf, once, UserError } from '@leafward/model';
import type { SchemaSource } from './catalog.ts';
import { type KindSchema, kindsOfOpenApi } from './kinds.ts';

/** What the API server publishes, which every user who can log in may read. */
export async function clusterSchemas(options: ClusterOptions): Promise<SchemaSource> {
  const client = Client.connect(options);
  const get = (path: string) =>
    client.transport.json({ method: 'GET', path }).catch((error) => {
      throw new UserError(`cannot read the cluster's schemas at ${path}: ${messageOf(error)}`, {
        cause: error,
      });
    });
  const paths = Object.keys(digRecord(await get('/openapi/v3'), 'paths') ?? {});
  const loaded = new Map<string, Promise<KindSchema[]>>();

  async function load(group: string): Promise<KindSchema[]> {
    const versions = paths.filter((path) => path.startsWith(group ? `apis/${group}/` : 'api/'));
    const kinds = versions.map(async (path) => {
      const all = kindsOfOpenApi(await get(`/openapi/v3/${path}`));
      return all.filter(({ apiVersion }) => apiVersion === path.replace(/^apis?\//, ''));
    });
    return (await Promise.all(kinds)).flat();
  }

  return {
    name: 'the cluster',
    kindsOf: (group) => once(loaded, group, () => load(group)),
    owns: (_, kinds) => kinds.length > 0,
  };
}
