import { isFaultOfKind } from '@leafward/core';
import { CLUSTER_ROLE, COMPANION_LABEL, xrdNameOf } from '@leafward/definition';
import { LEASE } from '@leafward/inspect/leases';
import type { Cluster } from '@leafward/inspect/resolve';
import {
  CRD,
  digArray,
  digString,
  groupKindOf,
  groupOf,
  hasLabels,
  INSTALLED_LABELS,
  INSTALLED_SELECTOR,
  type Kind,
  type KubeObject,
  LABEL,
  sameKind,
} from '@leafward/model';
import {
  ADMISSION_BINDING,
  ADMISSION_POLICY,
  PACKAGE_GROUP,
  TWIN_XRD,
  typeRef,
  XRD,
} from '@leafward/model/api';
import pMap from 'p-map';
import { unmarking } from './marks.ts';

export type Marked = Readonly<{ object: KubeObject; isServed: boolean }>;
/** A kind that cannot be listed. It `isInvolved` if Leafward serves it, or has recorded that it marked some of it. */
export type Unlisted = Readonly<{ kind: string; cause: string; isInvolved: boolean }>;
export type Survey = Readonly<{
  policies: KubeObject[];
  leases: KubeObject[];
  marked: Marked[];
  unlisted: Unlisted[];
}>;

const HOLD_LEDGER: Kind = { apiVersion: 'leafward.dev/v1alpha1', kind: 'HoldLedger' };

const listAll = async ({ catalog, client }: Cluster, kind: Kind) =>
  catalog.find(kind) ? (await client.list(kind)).objects : [];

/** The kinds on which any Leafward has put a hold. */
async function recordedKinds(cluster: Cluster): Promise<Kind[]> {
  const entries = (await listAll(cluster, HOLD_LEDGER)).flatMap((ledger) =>
    digArray(ledger, 'spec', 'kinds'),
  );
  return entries.flatMap((entry) => typeRef.safeParse(entry).data ?? []);
}

/** Where Leafward took Crossplane's place, the CRDs are still Crossplane's, and only its roles tell. */
async function wasStandalone({ client }: Cluster, xrds: KubeObject[], twins: KubeObject[]): Promise<boolean> {
  const crd = await client.get({ ...CRD, name: `compositeresourcedefinitions.${groupOf(XRD)}` });
  if (crd && hasLabels(crd, INSTALLED_LABELS)) return true;
  const { objects: roles } = await client.list(CLUSTER_ROLE, { labelSelector: COMPANION_LABEL });
  const served = new Set(roles.map(xrdNameOf));
  for (const twin of twins) served.delete(twin.metadata.name);
  return xrds.some(({ metadata }) => served.has(metadata.name));
}

/** Whether Leafward runs the controller of a kind. */
async function servedKinds(cluster: Cluster): Promise<(kind: Kind) => boolean> {
  const [xrds, twins] = await Promise.all([listAll(cluster, XRD), listAll(cluster, TWIN_XRD)]);
  const isStandalone = await wasStandalone(cluster, xrds, twins);
  const groups = isStandalone ? [groupOf(XRD), 'protection.crossplane.io', PACKAGE_GROUP] : [];
  const defined = new Set(
    [...twins, ...(isStandalone ? xrds : [])].flatMap(({ spec }) =>
      ['names', 'claimNames'].map((names) => `${digString(spec, names, 'kind')}.${digString(spec, 'group')}`),
    ),
  );
  return (kind) =>
    `.${groupOf(kind)}`.endsWith('.leafward.dev') ||
    groups.includes(groupOf(kind)) ||
    defined.has(groupKindOf(kind));
}

/** Everything of Leafward's that can block a delete. A hold may be on an object of any kind. */
export async function survey(cluster: Cluster): Promise<Survey> {
  const { client, catalog } = cluster;
  const list = async (kind: Kind, labelSelector?: string) =>
    (await client.list(kind, { labelSelector })).objects;
  const ours = (kind: Kind) => list(kind, INSTALLED_SELECTOR);
  const serves = await servedKinds(cluster);
  const recorded = await recordedKinds(cluster);
  const listable = catalog.resources.filter(
    (kind) => catalog.find(kind) === kind && kind.verbs?.includes('list') && kind.verbs.includes('patch'),
  );
  const unlisted = new Map<string, Unlisted>();
  async function markedOf(kind: Kind): Promise<Marked[]> {
    const isServed = serves(kind);
    try {
      if (!(await client.discovery.resolveAnyVersion(kind))) return [];
      const objects = isServed
        ? await list(kind)
        : [...(await list(kind, LABEL.owned)), ...(await list(kind, `${LABEL.held},!${LABEL.owned}`))];
      return objects.filter((object) => unmarking(object, isServed)).map((object) => ({ object, isServed }));
    } catch (error) {
      if (!isFaultOfKind(error)) throw error;
      const isInvolved = isServed || recorded.some((other) => sameKind(other, kind));
      unlisted.set(groupKindOf(kind), { kind: groupKindOf(kind), cause: error.message, isInvolved });
      return [];
    }
  }
  // A kind that is missing from discovery may still have objects.
  const kinds = [...listable, ...recorded.filter((kind) => !catalog.find(kind))];
  return {
    policies: [...(await ours(ADMISSION_BINDING)), ...(await ours(ADMISSION_POLICY))],
    leases: await ours(LEASE),
    marked: (await pMap(kinds, markedOf, { concurrency: 8 })).flat(),
    unlisted: [...unlisted.values()],
  };
}
