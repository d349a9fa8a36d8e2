import { Client } from '@leafward/core';
import { followHistory } from '@leafward/inspect/history/read';
import type { ObjectOptions } from '@leafward/inspect/resolve';
import { type Spell, spellFor } from '@leafward/inspect/spell';
import { followStatus } from '@leafward/inspect/status/read';
import { readAssets } from './assets.ts';
import { Connection } from './connection.ts';
import type { Documents } from './documents.ts';
import { Feeds } from './feeds.ts';
import { followObject } from './follow-object.ts';
import { readRollouts } from './rollouts.ts';
import { type Served, type Site, serve } from './server.ts';

/** `namespace` limits the fleet and its history to that one. */
export type UiOptions = ObjectOptions & Readonly<{ port?: number }>;

type Sources = {
  readonly [Name in keyof Documents]: (
    query: URLSearchParams,
    signal: AbortSignal,
  ) => AsyncIterable<Documents[Name]>;
};

function sourcesOf(connection: Connection, options: UiOptions): Sources {
  const { namespace } = options;
  const spell: Spell = (remedy) => spellFor(connection.catalog, options)(remedy);
  return {
    async *cluster() {
      yield { ...(await connection.probe()), namespace };
    },
    async *status(_, signal) {
      yield* followStatus(await connection.withCatalog(0), { namespace }, spell, signal);
    },
    async *object(query) {
      const asked = {
        type: query.get('type') ?? '',
        name: query.get('name') ?? '',
        namespace: query.get('namespace') ?? namespace,
        foreground: query.get('cascade') === 'foreground',
      };
      yield* followObject(await connection.withCatalog(0), asked, spell);
    },
    async *rollouts() {
      yield await readRollouts(await connection.withCatalog(), spell);
    },
    async *history(query, signal) {
      const [kind, name] = [query.get('kind'), query.get('name')];
      const within = query.get('namespace') ?? namespace;
      const object = kind && name ? { kind, name } : undefined;
      yield* followHistory(await connection.withCatalog(), { namespace: within, object }, signal);
    },
  };
}

/** Serves the web view. The cluster need not be reachable yet: the page says so until it is. */
export async function startUi(options: UiOptions): Promise<Served> {
  const assets = await readAssets();
  const client = Client.connect(options);
  const sources = new Map(Object.entries(sourcesOf(new Connection(client), options)));
  const feeds = new Feeds();
  const site: Site = async (path, query) => {
    const source = path.startsWith('api/') && sources.get(path.slice('api/'.length));
    return source ? feeds.read(`${path}?${query}`, (signal) => source(query, signal)) : assets.get(path);
  };
  const { url, close } = await serve(site, options.port ?? 0);
  return {
    url,
    async close() {
      feeds.close();
      await Promise.all([close(), client.close()]);
    },
  };
}
