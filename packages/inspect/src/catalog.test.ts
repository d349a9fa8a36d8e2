import { expect, test } from 'vitest';
import { Catalog } from './catalog.ts';
import { resolveRef } from './resolve.ts';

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
