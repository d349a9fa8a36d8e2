import { type Client, hasCode } from '@leafward/core';
import { Catalog } from '@leafward/inspect/catalog';
import type { Cluster } from '@leafward/inspect/resolve';
import { messageOf } from '@leafward/model';
import type { ClusterDocument } from './documents.ts';

const PROBE_TIMEOUT_MS = 10_000;
const CATALOG_TTL_MS = 30_000;

/** A cluster that is looked at for days: its kinds change, and it may be out of reach for a while. */
export class Connection implements Cluster {
  catalog = new Catalog([]);
  #loadedAt = 0;
  #lost?: ClusterDocument['lost'];

  constructor(readonly client: Client) {}

  /** Loads the catalog anew, if it is older than this. */
  async withCatalog(maxAgeMs = CATALOG_TTL_MS): Promise<this> {
    if (Date.now() - this.#loadedAt < maxAgeMs) return this;
    this.catalog = await Catalog.load(this.client);
    this.#loadedAt = Date.now();
    return this;
  }

  /** Watches wait quietly for a cluster that has gone, so only a request shows that the page is out of date. */
  async probe(): Promise<ClusterDocument> {
    const { context, server } = this.client.transport.endpoint;
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    try {
      // This needs the login and etcd, too. A refusal to show the object is an answer all the same.
      await this.client.transport
        .json({ method: 'GET', path: '/api/v1/namespaces/default', signal })
        .catch((error) => {
          if (!hasCode(error, 403, 404)) throw error;
        });
      await this.withCatalog();
      this.#lost = undefined;
    } catch (error) {
      this.#lost = { message: messageOf(error), since: this.#lost?.since ?? new Date().toISOString() };
    }
    return { context, server, lost: this.#lost };
  }
}
