import { type Client, listWatch } from '@leafward/core';
import type { ControlPlane } from '@leafward/local';
import { CRD, dig, digString, type KubeObject, NAMESPACE } from '@leafward/model';
import { filter, mergeMap } from 'rxjs';
import { CONTROLLER_USER } from './audit.ts';
import { Cluster, eventually } from './cluster.ts';
import { CHART, helm } from './helm.ts';

export const CONTROLLER_NAMESPACE = 'leafward-system';

/** The built-in kinds that tests compose, beyond Secrets and ConfigMaps. */
const BUILT_IN = [
  {
    apiGroups: [''],
    resources: ['namespaces', 'persistentvolumeclaims', 'persistentvolumes', 'services', 'serviceaccounts'],
    verbs: ['*'],
  },
  { apiGroups: ['apps', 'batch', 'networking.k8s.io'], resources: ['*'], verbs: ['*'] },
  { apiGroups: ['rbac.authorization.k8s.io'], resources: ['roles', 'rolebindings'], verbs: ['*'] },
];

const RBAC = 'rbac.authorization.k8s.io';
const CLUSTER_ROLE = { apiVersion: `${RBAC}/v1`, kind: 'ClusterRole' };

/** Bound directly. Aggregation would rewrite one ever larger role for each CRD of each test, seconds late. */
function grant(name: string, rules: readonly unknown[]) {
  const metadata = { name: `test:${name}` };
  const roleRef = { apiGroup: RBAC, kind: CLUSTER_ROLE.kind, name: metadata.name };
  const subjects = [{ apiGroup: RBAC, kind: 'User', name: CONTROLLER_USER }];
  return [
    { ...CLUSTER_ROLE, metadata, rules },
    { ...CLUSTER_ROLE, kind: 'ClusterRoleBinding', metadata, roleRef, subjects },
  ];
}

/** Leafward must get by with the chart's rights on its own kinds, and with its own roles on those of XRDs. */
const isForeign = (crd: KubeObject) =>
  !/(leafward\.dev|(apiextensions|protection|pkg)\.crossplane\.io)$/.test(crd.metadata.name) &&
  !crd.metadata.ownerReferences?.some(({ kind }) => kind === 'CompositeResourceDefinition');

/** Gives the controller the chart's rights and, as a provider's package would, rights on each test's CRDs. */
export async function grantRights(plane: ControlPlane): Promise<void> {
  const admin = new Cluster(plane.kubeconfig, CONTROLLER_NAMESPACE);
  const template = ['template', 'leafward', CHART, '-n', CONTROLLER_NAMESPACE, '-s', 'templates/rbac.yaml'];
  await admin.apply([
    { ...NAMESPACE, metadata: { name: CONTROLLER_NAMESPACE } },
    ...grant('built-in', BUILT_IN),
  ]);
  await admin.apply(await helm(plane.kubeconfig, template));
  const role = { ...CLUSTER_ROLE, name: 'leafward' };
  await admin.until(role, ({ rules }) => JSON.stringify(rules ?? []).includes('escalate'));

  const subscription = listWatch(admin.client, CRD)
    .pipe(
      mergeMap((event) =>
        event.type === 'LISTED' ? event.objects : event.type === 'ADDED' ? [event.object] : [],
      ),
      filter(isForeign),
    )
    .subscribe(({ metadata: { name }, spec }) => {
      const plural = digString(spec, 'names', 'plural');
      const resources = [plural, `${plural}/status`];
      const role = grant(name, [{ apiGroups: [digString(spec, 'group')], resources, verbs: ['*'] }]);
      void eventually(async () => plane.closed.aborted || (await admin.apply(role)));
    });
  plane.closed.addEventListener('abort', () => {
    subscription.unsubscribe();
    void admin.client.close();
  });
}

/** Waits until the controller may use the kind that a CRD or an XRD defines. A claim would report the lack as its error. */
async function mayUse(client: Client, definition: KubeObject): Promise<void> {
  const [resource, ...group] = definition.metadata.name.split('.');
  const body = {
    spec: { user: CONTROLLER_USER, resourceAttributes: { verb: 'patch', group: group.join('.'), resource } },
  };
  const path = '/apis/authorization.k8s.io/v1/subjectaccessreviews';
  await eventually(
    async () =>
      dig(await client.transport.json({ method: 'POST', path, body }), 'status', 'allowed') === true,
  );
}

/** Kubernetes aggregates an XRD's role a moment after it is made. */
export async function rightsArrive(client: Client, xrd: KubeObject): Promise<void> {
  const name = `leafward:composite:${xrd.metadata.name}:aggregate-to-leafward`;
  if (await client.get({ ...CLUSTER_ROLE, name })) await mayUse(client, xrd);
}

/** A test's own CRD gets its rights from `grantRights`, which has to see it first. */
export async function crdRightsArrive(client: Client, crd: KubeObject): Promise<void> {
  if (isForeign(crd) && (await client.get({ ...CLUSTER_ROLE, name: 'test:built-in' })))
    await mayUse(client, crd);
}
