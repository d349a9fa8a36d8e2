import { CLUSTER_ROLE, COMPANION_LABEL, xrdNameOf } from '@leafward/definition';
import { LEASE } from '@leafward/inspect/leases';
import type { Cluster } from '@leafward/inspect/resolve';
import {
  CRD,
  digString,
  groupKindOf,
  groupOf,
  hasLabels,
  INSTALLED_LABELS,
  INSTALLED_SELECTOR,
  type Kind,
  type KubeObject,
  LABEL,
} from '@leafward/model';
import { ADMISSION_BINDING, ADMISSION_POLICY, TWIN_XRD, XRD } from '@leafward/model/api';
import pMap from 'p-map';
import { unmarking } from './marks.ts';

export type Marked = Readonly<{ object: KubeObject; isServed: boolean }>;
export type Survey = Readonly<{ policies: KubeObject[]; leases: KubeObject[]; marked: Marked[] }>;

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
  const all = async (kind: Kind) =>
    cluster.catalog.find(kind) ? (await cluster.client.list(kind)).objects : [];
  const [xrds, twins] = await Promise.all([all(XRD), all(TWIN_XRD)]);
  const isStandalone = await wasStandalone(cluster, xrds, twins);
  const groups = isStandalone ? [groupOf(XRD), 'protection.crossplane.io'] : [];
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
  const kinds = catalog.resources.filter(
    (kind) => catalog.find(kind) === kind && kind.verbs?.includes('list') && kind.verbs.includes('patch'),
  );
  async function markedOf(kind: Kind): Promise<Marked[]> {
    const isServed = serves(kind);
    const objects = isServed
      ? await list(kind)
      : [...(await list(kind, LABEL.owned)), ...(await list(kind, `${LABEL.held},!${LABEL.owned}`))];
    return objects.filter((object) => unmarking(object, isServed)).map((object) => ({ object, isServed }));
  }
  return {
    policies: [...(await ours(ADMISSION_BINDING)), ...(await ours(ADMISSION_POLICY))],
    leases: await ours(LEASE),
    marked: (await pMap(kinds, markedOf, { concurrency: 8 })).flat(),
  };
}
