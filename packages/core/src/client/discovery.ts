import { groupOf, type Kind } from '@leafward/model';
import * as z from 'zod';
import { UnknownKindError, unlessMissing } from './errors.ts';
import type { Transport } from './transport.ts';

const resourceList = z.object({
  resources: z.array(
    z.object({
      name: z.string(),
      singularName: z.string().optional(),
      kind: z.string(),
      namespaced: z.boolean(),
      verbs: z.array(z.string()).nullish(),
      shortNames: z.array(z.string()).optional(),
      categories: z.array(z.string()).optional(),
    }),
  ),
});

const apiGroup = z.object({ versions: z.array(z.object({ groupVersion: z.string() })) });

/** A kind as the API server serves it. `name` is its plural. */
export type ApiResource = Kind &
  Readonly<z.output<typeof resourceList>['resources'][number] & { hasStatus: boolean }>;

export const apiPath = (apiVersion: string): string =>
  `${apiVersion.includes('/') ? '/apis' : '/api'}/${apiVersion.split('/', 2).map(pathSegment).join('/')}`;

/** Dots are escaped as well, so that `..` stays a name. */
export const pathSegment = (text: string): string =>
  /^\.+$/.test(text) ? text.replaceAll('.', '%2E') : encodeURIComponent(text);

/** Learns kinds one group version at a time, so that a cluster with thousands of CRDs costs no more. */
export class Discovery {
  readonly #known = new Map<string, readonly ApiResource[]>();
  readonly #pending = new Map<string, Promise<readonly ApiResource[]>>();

  constructor(private readonly transport: Transport) {}

  async resolve(kind: Kind): Promise<ApiResource> {
    const found = await this.#find(kind);
    if (!found) throw new UnknownKindError(kind);
    return found;
  }

  /** The kind at this version or else at any other. Undefined means that no such object can exist. */
  async resolveAnyVersion(kind: Kind): Promise<ApiResource | undefined> {
    const exact = await this.#find(kind);
    const group = groupOf(kind);
    if (exact || !group) return exact;
    const reply = await unlessMissing(
      this.transport.json({ method: 'GET', path: `/apis/${pathSegment(group)}` }),
    );
    for (const { groupVersion } of reply ? apiGroup.parse(reply).versions : []) {
      const other = await this.#find({ apiVersion: groupVersion, kind: kind.kind });
      if (other) return other;
    }
    return undefined;
  }

  /** Takes in whole group versions that were read elsewhere, which saves a request for each. */
  learn(resources: readonly ApiResource[]): void {
    for (const { apiVersion } of resources) this.#known.delete(apiVersion);
    for (const resource of resources) {
      this.#known.set(resource.apiVersion, [...(this.#known.get(resource.apiVersion) ?? []), resource]);
    }
  }

  /** For when a kind answers 404: its CRD may be gone, or back with another scope. */
  forget({ apiVersion }: Kind): void {
    this.#known.delete(apiVersion);
  }

  async #find({ apiVersion, kind }: Kind): Promise<ApiResource | undefined> {
    const matches = (resource: ApiResource) => resource.kind === kind;
    return this.#known.get(apiVersion)?.find(matches) ?? (await this.#load(apiVersion)).find(matches);
  }

  #load(apiVersion: string): Promise<readonly ApiResource[]> {
    const pending =
      this.#pending.get(apiVersion) ??
      this.#fetch(apiVersion).finally(() => this.#pending.delete(apiVersion));
    this.#pending.set(apiVersion, pending);
    return pending;
  }

  async #fetch(apiVersion: string): Promise<readonly ApiResource[]> {
    const reply = await unlessMissing(this.transport.json({ method: 'GET', path: apiPath(apiVersion) }));
    const all = reply ? resourceList.parse(reply).resources : [];
    const names = new Set(all.map(({ name }) => name));
    const resources = all
      .filter(({ name }) => !name.includes('/'))
      .map((resource) => ({ ...resource, apiVersion, hasStatus: names.has(`${resource.name}/status`) }));
    this.#known.set(apiVersion, resources);
    return resources;
  }
}
