import { expect, test } from 'vitest';
import { fateOf, wouldDestroyOrArchive } from './fate.ts';
import { composite, object } from './objects.fixture.ts';

const thing = (name, more) => object('example.org/Thing', name, { spec: { forProvider: {} }, ...more });
const archiving = (canArchive) => ({
  ...thing('db', { spec: { deletionPolicy: 'Archive' } }),
  status: { canArchive },
});

test.each([
  ['a managed resource', thing('db'), 'destroyed', true],
  ['an orphaned one', thing('db', { spec: { deletionPolicy: 'Orphan' } }), 'retained', false],
  ['an archived one', archiving(true), 'archived', true],
  ['one of a kind without archive', archiving(false), 'retained', false],
  [
    'one that outlives its owner',
    thing('db', { annotations: { 'leafward.dev/on-owner-delete': 'Release' } }),
    'destroyed',
    false,
  ],
  ['a nested composite', composite('nested'), 'removed', true],
  ['a volume claim', object('PersistentVolumeClaim', 'data'), 'destroyed', true],
  ['a Secret', object('Secret', 'key'), 'destroyed', true],
  ['a StatefulSet', object('apps/StatefulSet', 'db'), 'destroyed', true],
  ["another operator's object", object('postgresql.cnpg.io/Cluster', 'db'), 'destroyed', true],
  [
    "another operator's, with a policy of its own",
    object('example.org/Cluster', 'db', { spec: { deletionPolicy: 'Retain' } }),
    'retained',
    true,
  ],
  ['a bucket in a k8s.io group', object('objectstorage.k8s.io/BucketClaim', 'b'), 'destroyed', true],
  ['a group snapshot', object('groupsnapshot.storage.k8s.io/VolumeGroupSnapshot', 's'), 'destroyed', true],
  ['a namesake of a known kind', object('example.org/Deployment', 'db'), 'destroyed', true],
  ['a Composition', object('apiextensions.crossplane.io/Composition', 'apps'), 'removed', true],
  ['its revision', object('apiextensions.crossplane.io/CompositionRevision', 'apps-1'), 'removed', true],
  ["a package's settings", object('pkg.crossplane.io/DeploymentRuntimeConfig', 'default'), 'removed', true],
  ['a Deployment', object('apps/Deployment', 'web'), 'removed', false],
  ['a ConfigMap', object('ConfigMap', 'settings'), 'removed', false],
  ['a RoleBinding', object('rbac.authorization.k8s.io/RoleBinding', 'edit'), 'removed', false],
  ['a ProviderConfig', object('helm.crossplane.io/ProviderConfig', 'config'), 'removed', false],
])('the fate of %s', (_, subject, fate, isLoss) => {
  expect([fateOf(subject), wouldDestroyOrArchive(subject)]).toEqual([fate, isLoss]);
});
