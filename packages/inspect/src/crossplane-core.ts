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
import { CLUSTER_ROLE_BINDING, DEPLOYMENT } from '@leafward/model/api';
import { isHeld, LEASE } from './leases.ts';

const CORE_LEASE = 'crossplane-leader-election-core';
const CORE_BINDING: ObjectRef = { ...CLUSTER_ROLE_BINDING, name: 'crossplane' };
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

/** Every Crossplane has the first. The others, of v1 and of v2, show one that was installed over Leafward's CRDs. */
const TELLTALE_CRDS = [
  'locks.pkg.crossplane.io',
  'controllerconfigs.pkg.crossplane.io',
  'operations.ops.crossplane.io',
];

/** By a CRD that Leafward did not install, and that `helm uninstall` leaves. */
export async function wasCrossplaneInstalled(client: Client): Promise<boolean> {
  const crds = await Promise.all(TELLTALE_CRDS.map((name) => client.get({ ...CRD, name })));
  return crds.some((crd) => crd && !hasLabels(crd, INSTALLED_LABELS));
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
