import type { Manifest } from '@leafward/model';

const AUDIENCES = [
  ...['view', 'edit'].map((name) => `rbac.leafward.dev/aggregate-to-${name}`),
  ...['view', 'ns-view', 'edit', 'ns-edit'].map((name) => `rbac.crossplane.io/aggregate-to-${name}`),
  'rbac.authorization.k8s.io/aggregate-to-view',
];

/** Whoever may view a namespace may read its history. Only a ClusterRoleBinding reaches the cluster-scoped kind. */
export const HISTORY_READER: Manifest = {
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRole',
  metadata: { name: 'leafward:history', labels: Object.fromEntries(AUDIENCES.map((key) => [key, 'true'])) },
  rules: [
    {
      apiGroups: ['leafward.dev'],
      resources: ['deletionrecords', 'clusterdeletionrecords'],
      verbs: ['get', 'list', 'watch'],
    },
  ],
};
