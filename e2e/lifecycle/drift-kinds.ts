const labels = { app: 'web' };
// Values that the API server spells differently, drops or adds to.
const container = {
  name: 'web',
  image: 'web:1',
  args: [],
  env: [
    { name: 'EMPTY', value: '' },
    { name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
  ],
  ports: [{ containerPort: 53 }, { containerPort: 53, protocol: 'UDP' }],
  resources: { requests: { cpu: 1, memory: '1024Mi' }, limits: { cpu: 1.5 } },
};
const pod = (rest = {}) => ({ containers: [container], volumes: [{ name: 'tmp', emptyDir: {} }], ...rest });
const workload = (rest = {}) => ({
  selector: { matchLabels: labels },
  template: { metadata: { labels, creationTimestamp: null }, spec: pod({ nodeSelector: { disk: 'ssd' } }) },
  ...rest,
});
const job = { template: { spec: pod({ restartPolicy: 'Never' }) } };
const storage = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1024Mi' } } };
const rules = [{ apiGroups: [''], resources: ['secrets'], verbs: ['get'] }];
const binding = (kind) => ({
  roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind, name: 'none' },
  subjects: [{ kind: 'User', name: 'someone' }],
});
const backend = { service: { name: 'web', port: { number: 80 } } };
const RBAC = 'rbac.authorization.k8s.io/v1';
const POD = '/spec/template/spec';

const set = (path, value) => ({ op: 'add', path, value });
const remove = (path) => ({ op: 'remove', path });

/** The built-in kinds that people compose: API version, kind, the rendered fields, and edits by hand to undo. */
export const KINDS = [
  ['v1', 'ConfigMap', { data: { a: '', b: 'c' } }, set('/data/a', 'edited'), remove('/data/b')],
  ['v1', 'Secret', { stringData: { a: 'b' } }, set('/data/a', 'eA==')],
  ['v1', 'Namespace', { metadata: { labels } }, remove('/metadata/labels/app')],
  [
    'v1',
    'ServiceAccount',
    { automountServiceAccountToken: false, secrets: [] },
    remove('/automountServiceAccountToken'),
  ],
  [
    'v1',
    'Service',
    { spec: { clusterIP: '', selector: labels, ports: [{ port: 80 }] } },
    set('/spec/selector/only', 'x'),
  ],
  [
    'v1',
    'Pod',
    { spec: pod({ nodeName: '', automountServiceAccountToken: false }) },
    set('/spec/containers/0/image', 'x'),
  ],
  [
    'v1',
    'PersistentVolumeClaim',
    { metadata: { labels }, spec: { ...storage, volumeName: '' } },
    set('/metadata/labels/app', 'x'),
  ],
  [
    'v1',
    'PersistentVolume',
    {
      spec: {
        accessModes: ['ReadOnlyMany'],
        capacity: { storage: '1024Mi' },
        nfs: { server: 'nfs.example.org', path: '/' },
      },
    },
    set('/spec/capacity/storage', '2Gi'),
  ],
  [
    'v1',
    'ResourceQuota',
    { spec: { hard: { 'requests.example.org/gpu': 1000 } } },
    set('/spec/hard/requests.example.org~1gpu', '2'),
  ],
  [
    'v1',
    'LimitRange',
    { spec: { limits: [{ type: 'PersistentVolumeClaim', max: { storage: '10240Mi' } }] } },
    set('/spec/limits/0/min', { storage: '1Mi' }),
  ],
  [
    'apps/v1',
    'Deployment',
    { spec: workload({ replicas: 0, paused: false, strategy: {} }) },
    set('/spec/replicas', 3),
    set(`${POD}/containers/0/resources/requests/cpu`, '1100m'),
    set(`${POD}/nodeSelector/zone`, 'a'),
    set(`${POD}/containers/0/args`, ['--debug']),
    { op: 'move', from: `${POD}/containers/0/env/0`, path: `${POD}/containers/0/env/-` },
  ],
  [
    'apps/v1',
    'StatefulSet',
    { spec: workload({ volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: storage }] }) },
    remove(`${POD}/volumes`),
  ],
  ['apps/v1', 'DaemonSet', { spec: workload() }, remove(`${POD}/containers/0/ports/1`)],
  ['apps/v1', 'ReplicaSet', { spec: workload() }, set(`${POD}/containers/0/image`, 'x')],
  ['batch/v1', 'Job', { spec: { ...job, parallelism: 1 } }, set('/spec/parallelism', 2)],
  [
    'batch/v1',
    'CronJob',
    { spec: { schedule: '@daily', suspend: false, jobTemplate: { spec: job } } },
    set('/spec/suspend', true),
  ],
  [
    'networking.k8s.io/v1',
    'NetworkPolicy',
    {
      spec: {
        podSelector: {},
        policyTypes: ['Ingress', 'Egress'],
        ingress: [],
        egress: [{ ports: [{ port: 53 }] }],
      },
    },
    set('/spec/podSelector', { matchLabels: { only: 'x' } }),
    set('/spec/ingress', [{}]),
    set('/spec/egress/0/to', [{ podSelector: {} }]),
  ],
  [
    'networking.k8s.io/v1',
    'Ingress',
    { spec: { rules: [{ http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }] } },
    set('/spec/rules/0/host', 'x.example.org'),
  ],
  [
    'policy/v1',
    'PodDisruptionBudget',
    { spec: { selector: {}, maxUnavailable: 1 } },
    set('/spec/selector', { matchLabels: labels }),
  ],
  [
    'autoscaling/v2',
    'HorizontalPodAutoscaler',
    {
      spec: {
        scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' },
        maxReplicas: 3,
        metrics: [
          {
            type: 'Resource',
            resource: { name: 'cpu', target: { type: 'AverageValue', averageValue: 0.5 } },
          },
        ],
      },
    },
    set('/spec/maxReplicas', 9),
  ],
  [RBAC, 'Role', { rules }, set('/rules/0/resourceNames', ['x'])],
  [RBAC, 'RoleBinding', binding('Role'), set('/subjects/-', { kind: 'User', name: 'x' })],
  [
    RBAC,
    'ClusterRole',
    {
      aggregationRule: { clusterRoleSelectors: [{ matchLabels: { 'example.org/gather': 'true' } }] },
      rules: [],
    },
    set('/aggregationRule/clusterRoleSelectors/0/matchLabels/only', 'x'),
  ],
  [RBAC, 'ClusterRoleBinding', binding('ClusterRole'), remove('/subjects')],
  [
    'storage.k8s.io/v1',
    'StorageClass',
    { provisioner: 'example.org/disk', mountOptions: [] },
    set('/mountOptions', ['ro']),
  ],
  [
    'scheduling.k8s.io/v1',
    'PriorityClass',
    { value: 0, globalDefault: false, description: 'lowest' },
    set('/description', 'x'),
  ],
  [
    'admissionregistration.k8s.io/v1',
    'ValidatingWebhookConfiguration',
    {
      webhooks: [
        {
          name: 'none.example.org',
          admissionReviewVersions: ['v1'],
          sideEffects: 'None',
          namespaceSelector: {},
          clientConfig: { caBundle: '', service: { namespace: 'none', name: 'none' } },
        },
      ],
    },
    set('/webhooks/0/namespaceSelector', { matchLabels: labels }),
  ],
];
