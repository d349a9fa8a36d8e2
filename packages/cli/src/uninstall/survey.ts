import { ADMISSION_BINDING, ADMISSION_POLICY, TWIN_XRD, XRD } from '@leafward/core/api';
import {
  CRD,
  digString,
  groupKindOf,
  groupOf,
  type Kind,
  type KubeObject,
  LABEL,
  labelOf,
} from '@leafward/core/objects';
import pMap from 'p-map';
import { LEASE } from '../cluster/leases.ts';
import type { Cluster } from '../cluster/resolve.ts';
import { unmarking } from './marks.ts';

export type Marked = Readonly<{ object: KubeObject; isServed: boolean }>;
export type Survey = Readonly<{ policies: KubeObject[]; leases: KubeObject[]; marked: Marked[] }>;

const MANAGED_BY = 'app.kubernetes.io/managed-by';

/** Whether Leafward runs the controller of a kind. */
async function servedKinds({ client, catalog }: Cluster): Promise<(kind: Kind) => boolean> {
  const crd = await client.get({ ...CRD, name: `compositeresourcedefinitions.${groupOf(XRD)}` });
  const isStandalone = crd && labelOf(crd, MANAGED_BY) === 'leafward';
  const groups = isStandalone ? [groupOf(XRD), 'protection.crossplane.io'] : [];
  const defined = new Set<string>();
  for (const kind of isStandalone ? [XRD, TWIN_XRD] : [TWIN_XRD]) {
    for (const { spec } of catalog.find(kind) ? (await client.list(kind)).objects : []) {
      for (const names of ['names', 'claimNames']) {
        defined.add(`${digString(spec, names, 'kind')}.${digString(spec, 'group')}`);
      }
    }
  }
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
  const ours = (kind: Kind) => list(kind, `${MANAGED_BY}=leafward`);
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
