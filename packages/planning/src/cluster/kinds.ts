import { type ApiResource, Discovery, UnknownKindError } from '@leafward/core';
import { servedSchema } from '@leafward/functions';
import type { Cluster } from '@leafward/inspect/resolve';
import {
  dig,
  digArray,
  digString,
  groupKindOf,
  type JsonObject,
  type Kind,
  type Manifest,
  once,
  versionOf,
} from '@leafward/model';

/** The kinds that the cluster serves, asked for once. */
export class KnownKinds extends Discovery {
  constructor(protected readonly cluster: Cluster) {
    super(cluster.client.transport);
  }

  readonly #found = new Map<string, Promise<ApiResource | undefined>>();

  override async resolve(kind: Kind): Promise<ApiResource> {
    const served = await this.findServed(kind);
    if (served?.apiVersion !== kind.apiVersion) throw new UnknownKindError(kind);
    return served;
  }

  override async findServed(kind: Kind): Promise<ApiResource | undefined> {
    const { catalog } = this.cluster;
    const isExact = (it: Kind) => it.kind === kind.kind && it.apiVersion === kind.apiVersion;
    return once(
      this.#found,
      `${kind.apiVersion} ${kind.kind}`,
      async () => catalog.resources.find(isExact) ?? catalog.find(kind),
    );
  }
}

/** The kinds that the cluster serves once the change has been applied. */
export class PlannedKinds extends KnownKinds {
  readonly #crds = new Map<string, Manifest>();

  define(crd: Manifest): void {
    this.#crds.set(`${digString(crd, 'spec', 'names', 'kind')}.${digString(crd, 'spec', 'group')}`, crd);
  }

  /** The kind's schema, if the change defines it or alters it. The API server cannot judge by that one yet. */
  plannedSchemaOf(kind: Kind): JsonObject | undefined {
    return this.#crds.size > 0 ? servedSchema(this.#crds.get(groupKindOf(kind)), kind) : undefined;
  }

  override async findServed(kind: Kind): Promise<ApiResource | undefined> {
    const crd = this.#crds.get(groupKindOf(kind));
    if (!crd) return super.findServed(kind);
    const versions = digArray(crd, 'spec', 'versions').filter((it) => dig(it, 'served'));
    const version = versions.find((it) => digString(it, 'name') === versionOf(kind)) ?? versions[0];
    if (!version) return undefined;
    return {
      apiVersion: `${digString(crd, 'spec', 'group')}/${digString(version, 'name')}`,
      kind: kind.kind,
      name: digString(crd, 'spec', 'names', 'plural') ?? '',
      namespaced: dig(crd, 'spec', 'scope') === 'Namespaced',
      hasStatus: dig(version, 'subresources', 'status') !== undefined,
    };
  }
}
