import { CRD, digString, groupKindOf, groupOf, isConditionTrue, type Kind } from '@leafward/model';
import * as z from 'zod';
import { readAllKinds } from './aggregated-discovery.ts';
import { UnknownKindError, UnservedKindError, unlessMissing } from './errors.ts';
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

const CRDS = `/apis/${CRD.apiVersion}/customresourcedefinitions`;

/** A table is the only form of a list that leaves out schemas and annotations. Its first column is the name. */
const AS_TABLE = 'application/json;as=Table;g=meta.k8s.io;v=v1';
const table = z.object({ rows: z.array(z.object({ cells: z.array(z.unknown()) })).nullish() });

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
  /** By `Kind.group`: the name that a kind's CRD has, or null if it has none. It saves listing every CRD. */
  readonly #crdNames = new Map<string, string | null>();

  constructor(private readonly transport: Transport) {}

  async resolve(kind: Kind): Promise<ApiResource> {
    const found = await this.#find(kind);
    if (!found) throw new UnknownKindError(kind);
    return found;
  }

  /**
   * The kind at this version or else at any other. Undefined means that no such object can exist. Rejects with
   * `UnservedKindError` while a CRD keeps the kind's objects and serves none of its versions.
   */
  async resolveAnyVersion(kind: Kind): Promise<ApiResource | undefined> {
    const served = await this.findServed(kind);
    if (served) return served;
    const crdName = await this.#findCrd(kind);
    if (crdName) throw new UnservedKindError(kind, crdName);
    return undefined;
  }

  /** The kind at this version or else at any other. Undefined says nothing about its objects. */
  async findServed(kind: Kind): Promise<ApiResource | undefined> {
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

  /** Every kind that is served, preferred versions first. It saves a later request for each group version. */
  async all(): Promise<ApiResource[]> {
    const resources = await readAllKinds(this.transport);
    for (const { apiVersion } of resources) this.#known.delete(apiVersion);
    for (const resource of resources) {
      this.#known.set(resource.apiVersion, [...(this.#known.get(resource.apiVersion) ?? []), resource]);
    }
    this.#noteCrdNames(resources);
    return resources;
  }

  /** For when a kind answers 404: its CRD may be gone, or back with another scope. */
  forget({ apiVersion }: Kind): void {
    this.#known.delete(apiVersion);
  }

  async #find(kind: Kind): Promise<ApiResource | undefined> {
    const { apiVersion } = kind;
    const matches = (resource: ApiResource) => resource.kind === kind.kind;
    return this.#known.get(apiVersion)?.find(matches) ?? (await this.#load(apiVersion)).find(matches);
  }

  #noteCrdNames(resources: readonly ApiResource[]): void {
    for (const it of resources) this.#crdNames.set(groupKindOf(it), `${it.name}.${groupOf(it)}`);
  }

  /** The name of the CRD that stores a kind which is not served. */
  async #findCrd(kind: Kind): Promise<string | undefined> {
    const known = this.#crdNames.get(groupKindOf(kind));
    // The group of a CRD has a dot in it.
    if (known === null || !groupOf(kind).includes('.')) return undefined;
    for (const name of known ? [known] : await this.#crdNamesIn(groupOf(kind))) {
      const path = `${CRDS}/${pathSegment(name)}`;
      const crd = await unlessMissing(this.transport.json({ method: 'GET', path }));
      // One that was never established has never had objects.
      if (digString(crd, 'spec', 'names', 'kind') !== kind.kind || !isConditionTrue(crd, 'Established'))
        continue;
      this.#crdNames.set(groupKindOf(kind), name);
      return name;
    }
    this.#crdNames.set(groupKindOf(kind), null);
    return undefined;
  }

  /** A CRD is named for its plural, which nothing tells of a kind that was never seen served. */
  async #crdNamesIn(group: string): Promise<string[]> {
    const query = { includeObject: 'None' };
    const reply = await this.transport.json({ method: 'GET', path: CRDS, query, accept: AS_TABLE });
    const names = (table.parse(reply).rows ?? []).map(({ cells }) => String(cells[0]));
    return names.filter((name) => name.slice(name.indexOf('.') + 1) === group);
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
    this.#noteCrdNames(resources);
    return resources;
  }
}
