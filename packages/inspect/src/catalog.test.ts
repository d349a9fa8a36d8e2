import { expect, test } from 'vitest';
import { Catalog } from './catalog.ts';
import { notFound, resolveRef } from './resolve.ts';

const served = (apiVersion, kind, shortNames = []) => ({
  apiVersion,
  kind,
  name: `${kind.toLowerCase()}s`,
  namespaced: !apiVersion.includes('upbound'),
  shortNames,
});

const catalog = new Catalog([
  served('v1', 'Service', ['svc']),
  served('ecs.aws.upbound.io/v1', 'Service'),
  served('apps/v1', 'Deployment', ['deploy']),
  served('eks.aws.upbound.io/v2', 'Cluster'),
  served('eks.aws.upbound.io/v1', 'Cluster'),
  served('rds.aws.upbound.io/v1', 'Cluster'),
]);
const client = { transport: { endpoint: { namespace: 'home' } } };
const resolve = (type) => resolveRef({ client, catalog }, { type, name: 'x' });

test.each([
  ['deploy', 'apps/v1', 'home'],
  ['Deployment', 'apps/v1', 'home'],
  ['deployments.apps', 'apps/v1', 'home'],
  ['service', 'v1', 'home'],
  ['cluster.eks', 'eks.aws.upbound.io/v2', undefined],
  ['clusters.v1.eks.aws.upbound.io', 'eks.aws.upbound.io/v1', undefined],
])('%s means %s', (type, apiVersion, namespace) => {
  const ref = resolve(type);
  expect([ref.apiVersion, ref.namespace]).toEqual([apiVersion, namespace]);
});

test('a word that means several kinds or none is refused', () => {
  expect(() => resolve('cluster')).toThrow('cluster.eks.aws.upbound.io, cluster.rds.aws.upbound.io');
  expect(() => resolve('nope')).toThrow('no kind "nope"');
});

test('a suggested type leads back to its kind', () => {
  for (const kind of catalog.resources)
    expect(catalog.named(catalog.typeOf(kind))).toEqual([catalog.find(kind)]);
});

test('a namespaced twin is pointed out wherever its word would mean another kind', () => {
  const ours = ['Role', 'Database'].flatMap((kind) => [
    { ...served('postgresql.leafward.dev/v1alpha1', kind), namespaced: false, categories: ['managed'] },
    { ...served('postgresql.m.leafward.dev/v1alpha1', kind), categories: ['managed'] },
  ]);
  const catalog = new Catalog([served('rbac.authorization.k8s.io/v1', 'Role'), ...ours]);
  const missing = (type) => notFound(catalog, resolveRef({ client, catalog }, { type, name: 'x' })).message;
  expect(() => missing('role')).toThrow('role.postgresql.leafward.dev, role.postgresql.m.leafward.dev');
  expect(missing('database')).toMatch(
    /^Database x was not found.*write database.postgresql.m.leafward.dev\/x$/s,
  );
  expect(missing('database.postgresql.m')).toBe(
    'Database home/x was not found; "leafward history" lists what has been deleted',
  );
  expect(missing('role.rbac')).toBe('Role home/x was not found');
});
