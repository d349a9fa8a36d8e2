import { parseKey } from '@leafward/model';
import { expect, test } from 'vitest';
import { composite, managed, object } from '../objects.fixture.ts';
import { inferEdges } from './infer.ts';

const aws = (kind, name, forProvider?, fields?) =>
  managed(`ec2.aws.upbound.io/${kind}`, name, forProvider, fields);
const id = (value) => ({ annotations: { 'crossplane.io/external-name': value } });
const via = (name) => ({ spec: { providerConfigRef: { name } } });
const inside = (namespace) => ({ metadata: { namespace } });
const secret = { namespace: 'system', name: 'kubeconfig' };

const label = (key) => `${parseKey(key).groupKind.split('.')[0]}/${parseKey(key).name}`;

test.each([
  {
    rule: 'a ProviderConfig is that of the same provider',
    objects: [
      aws('VPC', 'v', {}, via('prod')),
      object('aws.upbound.io/ProviderConfig', 'prod'),
      managed('gcp.upbound.io/Network', 'n', {}, via('other')),
      object('helm.crossplane.io/ProviderConfig', 'other'),
    ],
    want: ['VPC/v ProviderConfig/prod provider-config'],
  },
  {
    rule: "a field's name picks among namesakes",
    objects: [
      aws('Node', 'n', { nodeRoleArnRef: { name: 'prod' } }),
      aws('Role', 'prod'),
      aws('RolePolicy', 'prod'),
    ],
    want: ['Node/n Role/prod reference'],
  },
  {
    rule: 'the longest kind that a field ends with wins',
    objects: [
      aws('DB', 'db', { vpcSecurityGroupIDRefs: [{ name: 'x' }] }),
      aws('Group', 'x'),
      aws('SecurityGroup', 'x'),
    ],
    want: ['DB/db SecurityGroup/x reference'],
  },
  {
    rule: 'a reference deep in a list is found',
    objects: [aws('Table', 't', { routes: [{ gatewayIdRef: { name: 'g' } }] }), aws('InternetGateway', 'g')],
    want: ['Table/t InternetGateway/g reference'],
  },
  {
    rule: 'an ambiguous reference draws nothing',
    objects: [
      aws('Route', 'r', { gatewayIdRef: { name: 'g' } }),
      aws('InternetGateway', 'g'),
      aws('NATGateway', 'g'),
    ],
    want: [],
  },
  {
    rule: 'the ID that an ambiguous reference resolved to decides',
    objects: [
      aws('Route', 'r', { gatewayIdRef: { name: 'g' }, gatewayId: 'nat-1' }),
      aws('InternetGateway', 'g', {}, id('igw-1')),
      aws('NATGateway', 'g', {}, id('nat-1')),
    ],
    want: ['Route/r NATGateway/g reference'],
  },
  {
    rule: 'a reference that resolved to something else does not mean its namesake',
    objects: [aws('Subnet', 's', { vpcIdRef: { name: 'prod' }, vpcId: 'vpc-1' }), aws('Bucket', 'prod')],
    want: [],
  },
  {
    rule: 'a reference stays in its namespace',
    objects: [aws('Subnet', 's', { vpcIdRef: { name: 'v' } }, inside('a')), aws('VPC', 'v', {}, inside('b'))],
    want: [],
  },
  {
    rule: "a Secret's reader depends on its writer",
    objects: [
      object('helm.crossplane.io/ProviderConfig', 'c', { spec: { credentials: { secretRef: secret } } }),
      aws('ClusterAuth', 'auth', {}, { spec: { writeConnectionSecretToRef: secret } }),
    ],
    want: ['ProviderConfig/c ClusterAuth/auth secret'],
  },
  {
    rule: 'a workload depends on what it mounts, and on its namespace',
    objects: [
      object('apps/Deployment', 'd', {
        ...inside('a'),
        spec: { volumes: [{ secret: { secretName: 's' } }], envFrom: [{ configMapRef: { name: 's' } }] },
      }),
      object('Secret', 's', inside('a')),
      object('ConfigMap', 's', inside('b')),
      object('Namespace', 'b'),
    ],
    want: ['Deployment/d Secret/s secret', 'ConfigMap/s Namespace/b container'],
  },
  {
    rule: 'an ID that was patched through a status is found',
    objects: [
      aws('Cluster', 'c', { vpcConfig: [{ subnetIds: ['subnet-1'] }] }),
      aws('Subnet', 's', {}, id('subnet-1')),
    ],
    want: ['Cluster/c Subnet/s external-id'],
  },
  {
    rule: 'of several that share an ID, the one that the field names is meant',
    objects: ['Bucket', 'BucketPolicy', 'BucketACL'].map((kind) =>
      aws(kind, 'b', { bucket: 'logs' }, id('logs')),
    ),
    want: ['BucketPolicy/b Bucket/b external-id', 'BucketACL/b Bucket/b external-id'],
  },
  {
    rule: 'a common word, a tag, and a like name are no IDs',
    objects: [
      aws('DB', 'db', { engine: 'postgres', tags: { app: 'shop-12345' }, name: 'shop-12345' }),
      aws('Role', 'r', {}, id('postgres')),
      aws('Queue', 'q', {}, id('shop-12345')),
    ],
    want: [],
  },
  {
    rule: "a composite's spec and external name say nothing",
    objects: [
      composite('x', { ...id('net-12345'), spec: { vpcId: 'vpc-1' } }),
      aws('VPC', 'v', { peerId: 'net-12345' }, id('vpc-1')),
    ],
    want: [],
  },
  {
    rule: 'what uses a role needs the policies that are attached to it',
    objects: [
      aws('Cluster', 'c', { roleArnRef: { name: 'r' } }),
      aws('RolePolicyAttachment', 'a', { roleRef: { name: 'r' } }),
      aws('Role', 'r'),
    ],
    want: [
      'Cluster/c Role/r reference',
      'RolePolicyAttachment/a Role/r reference',
      'Cluster/c RolePolicyAttachment/a attachment',
    ],
  },
  {
    rule: 'an object depends on its CRD',
    objects: [
      object('a.org/Widget', 'w'),
      object('apiextensions.k8s.io/CustomResourceDefinition', 'widgets', {
        spec: { group: 'a.org', names: { kind: 'Widget' } },
      }),
    ],
    want: ['Widget/w CustomResourceDefinition/widgets container'],
  },
  {
    rule: 'a namespace in another cluster holds what is sent there with the same ProviderConfig',
    objects: [
      managed(
        'kubernetes.crossplane.io/Object',
        'ns',
        { manifest: { kind: 'Namespace', metadata: { name: 'web' } } },
        via('east'),
      ),
      managed('helm.crossplane.io/Release', 'east', { namespace: 'web' }, via('east')),
      managed('helm.crossplane.io/Release', 'west', { namespace: 'web' }, via('west')),
    ],
    want: ['Release/east Object/ns container'],
  },
  {
    rule: 'a claim depends on its volume, whatever the volume says of the claim',
    objects: [
      object('PersistentVolume', 'v', {
        spec: { claimRef: { kind: 'PersistentVolumeClaim', namespace: 'a', name: 'c' } },
      }),
      object('PersistentVolumeClaim', 'c', {
        ...inside('a'),
        spec: { volumeName: 'v', volumeAttributesClassName: 'fast' },
      }),
      object('storage.k8s.io/VolumeAttributesClass', 'fast'),
      object('Pod', 'p', {
        ...inside('a'),
        spec: { volumes: [{ persistentVolumeClaim: { claimName: 'c' } }] },
      }),
      object('PersistentVolumeClaim', 'c', inside('b')),
    ],
    want: [
      'PersistentVolumeClaim/c PersistentVolume/v binding',
      'PersistentVolumeClaim/c VolumeAttributesClass/fast binding',
      'Pod/p PersistentVolumeClaim/c binding',
    ],
  },
  {
    rule: 'a snapshot depends on its content, and a restored claim on the snapshot',
    objects: [
      object('snapshot.storage.k8s.io/VolumeSnapshotContent', 'c', {
        spec: { volumeSnapshotRef: { namespace: 'a', name: 's' } },
      }),
      object('snapshot.storage.k8s.io/VolumeSnapshot', 's', {
        ...inside('a'),
        spec: { source: { volumeSnapshotContentName: 'c' } },
      }),
      object('PersistentVolumeClaim', 'r', {
        ...inside('a'),
        spec: { dataSource: { kind: 'VolumeSnapshot', name: 's' } },
      }),
    ],
    want: [
      'VolumeSnapshot/s VolumeSnapshotContent/c binding',
      'PersistentVolumeClaim/r VolumeSnapshot/s reference',
    ],
  },
  {
    rule: 'a reference that a controller writes back is no dependency',
    objects: [
      object('metal3.io/BareMetalHost', 'host', { spec: { consumerRef: { name: 'machine' } } }),
      object('a.org/Lease', 'lease', { spec: { holderRef: { name: 'machine', uid: '1234' } } }),
      managed('kubernetes.crossplane.io/Object', 'volume', {
        manifest: { spec: { claimRef: { name: 'machine' } } },
      }),
      object('a.org/Machine', 'machine'),
    ],
    want: [],
  },
])('$rule', ({ objects, want }) => {
  expect(inferEdges(objects).map(({ from, to, source }) => `${label(from)} ${label(to)} ${source}`)).toEqual(
    want,
  );
});
