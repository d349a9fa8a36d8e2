import { type Client, type Filter, matching } from '@leafward/core';
import {
  CRD,
  dig,
  digArray,
  digString,
  hasLabels,
  INSTALLED_LABELS,
  type Kind,
  type KubeObject,
  type ObjectRef,
} from '@leafward/model';
import { isHeld, LEASE } from './leases.ts';

export const DEPLOYMENT: Kind = { apiVersion: 'apps/v1', kind: 'Deployment' };

const CORE_LEASE = 'crossplane-leader-election-core';
const CORE_BINDING: ObjectRef = {
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRoleBinding',
  name: 'crossplane',
};
const USAGE_WEBHOOK: ObjectRef = {
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'ValidatingWebhookConfiguration',
  name: 'crossplane-no-usages',
};

/** Where a Crossplane core shows: in its Lease, and in the Deployment that its chart makes. */
export const TRACES: readonly Readonly<{ kind: Kind; filter: Filter }>[] = [
  {
    kind: LEASE,
    filter: {
      selector: { fieldSelector: `metadata.name=${CORE_LEASE}` },
      matches: ({ metadata }) => metadata.name === CORE_LEASE,
    },
  },
  {
    kind: DEPLOYMENT,
    filter: matching({ 'app.kubernetes.io/component': 'cloud-infrastructure-controller' }),
  },
];

/** By a CRD that every Crossplane has, and that `helm uninstall` leaves. Leafward labels its own. */
export async function wasCrossplaneInstalled(client: Client): Promise<boolean> {
  const locks = await client.get({ ...CRD, name: 'locks.pkg.crossplane.io' });
  return locks !== undefined && !hasLabels(locks, INSTALLED_LABELS);
}

const runsCore = (deployment: KubeObject) =>
  digArray(deployment, 'spec', 'template', 'spec', 'containers').some(
    (container) => digArray(container, 'args').slice(0, 2).join(' ') === 'core start',
  );

/** Only in Crossplane's own namespace, or a tenant could stop Leafward with a look-alike. */
export async function onlyCores(client: Client, traces: readonly KubeObject[]): Promise<KubeObject[]> {
  const candidates = traces.filter((trace) => trace.kind === LEASE.kind || runsCore(trace));
  if (candidates.length === 0) return [];
  const subjects = digArray(await client.get(CORE_BINDING), 'subjects');
  const namespaces = ['crossplane-system', ...subjects.map((subject) => digString(subject, 'namespace'))];
  return candidates.filter(({ metadata }) => namespaces.includes(metadata.namespace));
}

export async function findCores(client: Client): Promise<KubeObject[]> {
  const listings = await Promise.all(TRACES.map(({ kind, filter }) => client.list(kind, filter.selector)));
  const traces = listings.flatMap(({ objects }) => objects);
  return onlyCores(client, traces);
}

export const isRunning = (trace: KubeObject): boolean =>
  trace.kind === LEASE.kind
    ? isHeld(trace)
    : ['spec', 'status'].some((part) => Number(dig(trace, part, 'replicas')) > 0);

/** With core gone, it would refuse every delete of an object in use. Core puts it back when it starts. */
export async function removeUsageWebhook(client: Client): Promise<undefined> {
  const webhook = await client.get(USAGE_WEBHOOK);
  if (webhook) await client.delete(webhook);
}
