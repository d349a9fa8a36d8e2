import { connectionSecretOf, keyOf, refKey } from '@leafward/model';
import { expect, test } from 'vitest';
import { needsOf } from './needs.ts';

const DELETED = { deletionTimestamp: '2026-01-01T00:00:00Z' };
const kinds = [
  { apiVersion: 'cloud.io/v1', kind: 'ProviderConfig', namespaced: true },
  { apiVersion: 'cloud.io/v1', kind: 'ClusterProviderConfig', namespaced: false },
  { apiVersion: 'cloud.io/v1', kind: 'ProviderConfigUsage', namespaced: true },
  { apiVersion: 'other.io/v1', kind: 'ProviderConfig', namespaced: true },
  { apiVersion: 'vault.leafward.dev/v1', kind: 'ProviderConfig', namespaced: false },
];

/** `tree` is the name of the composite that has composed it. */
const object = (apiVersion, kind, name, { tree = '', spec = {}, ...metadata } = {}) => ({
  apiVersion,
  kind,
  metadata: {
    name,
    uid: `uid-${name}`,
    namespace: 'shop',
    ...(tree && { labels: { 'leafward.dev/owned': tree }, ownerReferences: [{ uid: tree }] }),
    ...metadata,
  },
  spec,
});
const managed = (name, spec, rest?) =>
  object('helm.cloud.io/v1', 'Release', name, { tree: 'app', spec: { forProvider: {}, ...spec }, ...rest });
const release = (rest?, kind?) => managed('release', { providerConfigRef: { name: 'config', kind } }, rest);
const reading = (namespace) => ({ credentials: { secretRef: { name: 'secret', namespace } } });
const config = (rest?) =>
  object('cloud.io/v1', 'ProviderConfig', 'config', { spec: reading('shop'), ...rest });
const secret = (rest?) => object('v1', 'Secret', 'secret', rest);
const cluster = (spec?) => managed('cluster', { writeConnectionSecretToRef: { name: 'secret' }, ...spec });
const clusterWide = { namespace: undefined, spec: reading('system') };

test.each([
  { rule: 'a config and a Secret that were applied by hand', others: [config()], want: ['config', 'secret'] },
  {
    rule: 'every Secret that the config reads',
    others: [config({ spec: { ...reading('shop'), identity: { secretRef: { name: 'key' } } } })],
    want: ['config', 'secret', 'key'],
  },
  {
    rule: "nothing of another provider's config",
    others: [{ ...config(), apiVersion: 'other.io/v1' }],
    want: [],
  },
  {
    rule: 'no hold for what its own teardown keeps',
    others: [config({ tree: 'app' }), secret({ tree: 'app' })],
    want: [],
  },
  {
    rule: "a provider's Secret, also under a composed config",
    others: [config({ tree: 'app' }), cluster()],
    want: ['secret'],
  },
  {
    rule: 'a composed Secret behind a config that is not',
    others: [config(), secret({ tree: 'app' })],
    want: ['config', 'secret'],
  },
  {
    rule: 'what another tree has composed',
    others: [config({ tree: 'infra' }), secret({ tree: 'infra' })],
    want: ['config', 'secret'],
  },
  {
    rule: 'the resource that writes the Secret',
    others: [config(), cluster()],
    want: ['config', 'secret', 'cluster'],
  },
  {
    rule: 'no writer that needs the config itself',
    others: [config(), cluster({ providerConfigRef: { name: 'config' } })],
    want: ['config', 'secret'],
  },
  {
    rule: 'no hold on a config that no collector can reach',
    resource: release({}, 'ClusterProviderConfig'),
    others: [{ ...config(clusterWide), kind: 'ClusterProviderConfig' }],
    want: ['secret'],
  },
  {
    rule: "nothing in another namespace, on a tenant's word",
    others: [config({ spec: reading('kube-system') })],
    want: ['config'],
  },
  {
    rule: "a Secret in another namespace, on a Composition's",
    others: [config({ tree: 'app', spec: reading('system') })],
    want: ['secret'],
  },
  {
    rule: 'its usage record in a terminating namespace',
    others: [object('v1', 'Namespace', 'shop', { ...DELETED, namespace: undefined })],
    want: ['uid-release'],
  },
  {
    rule: 'all of it while its provider is deleting',
    resource: release({ ...DELETED, finalizers: ['provider'] }),
    others: [config()],
    want: ['config', 'secret'],
  },
  {
    rule: 'nothing once its provider is done',
    resource: release({ ...DELETED, finalizers: ['foregroundDeletion'] }),
    others: [config()],
    want: [],
  },
  {
    rule: "config and Secret in any tree, if it is one of Leafward's own",
    resource: { ...release(), apiVersion: 'vault.leafward.dev/v1' },
    others: [{ ...config({ ...clusterWide, tree: 'app' }), apiVersion: 'vault.leafward.dev/v1' }],
    want: ['config', 'secret'],
  },
])('a managed resource needs $rule', ({ resource = release(), others, want }) => {
  const needs = needsOf(resource, {
    kinds,
    get: (ref) => others.find((other) => keyOf(other) === refKey(ref)),
    writersOf: ({ name }) => others.filter((other) => connectionSecretOf(other)?.name === name),
    rootOf: (it) =>
      it.metadata.ownerReferences ? object('x.io/v1', 'XApp', it.metadata.ownerReferences[0].uid) : it,
  });
  expect(needs.map(({ target }) => target.name)).toEqual(want);
});
