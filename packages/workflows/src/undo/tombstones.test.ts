import { writeTombstone } from '@leafward/managed';
import { LABEL } from '@leafward/model';
import { expect, test } from 'vitest';
import { compositeTombstoneOf } from './deleted-tree.ts';
import { tombstonesBeneath } from './tombstones.ts';

const claim = { apiVersion: 'example.org/v1', kind: 'App', name: 'shop', namespace: 'team' };
const labelsOf = (tree) => ({
  [LABEL.claimName]: 'shop',
  [LABEL.claimNamespace]: 'team',
  [LABEL.composite]: tree,
});
const composite = (name, claimRef, namespace?) => ({
  apiVersion: claim.apiVersion,
  kind: 'XApp',
  metadata: { name, namespace, uid: name, labels: labelsOf(name), deletionTimestamp: '2030-01-01T00:00:00Z' },
  spec: { claimRef, resourceRefs: [] },
});
const tombstoneOf = (object, owners?) =>
  writeTombstone({ create: (manifest) => manifest }, object, { outcome: 'Archived', owners }, undefined);
const database = (name, namespace, tree) => ({
  apiVersion: `postgresql.${namespace ? 'm.' : ''}leafward.dev/v1alpha1`,
  kind: 'Database',
  metadata: { name, namespace, uid: name, labels: labelsOf(tree) },
});

test.each([
  { rule: "stands alone in another's namespace", namespace: 'other', want: 'real' },
  {
    rule: 'is of a namespaced composite',
    namespace: 'other',
    top: composite('x', claim, 'other'),
    want: 'real',
  },
  {
    rule: "is of another claim's composite",
    namespace: 'other',
    top: composite('x', { ...claim, namespace: 'other' }),
    want: 'real',
  },
  { rule: "is of the claim's later composite", namespace: 'other', top: composite('x', claim), want: 'twin' },
  { rule: "is in the claim's own namespace", namespace: 'team', want: 'twin' },
])("restore of a claim takes the $want database if a twin with the claim's labels $rule", async (given) => {
  const all = [
    await tombstoneOf(database('real', undefined, 'shop-1'), [composite('shop-1', claim)]),
    await tombstoneOf(database('twin', given.namespace, 'x'), given.top && [given.top]),
  ];
  expect(tombstonesBeneath(claim, all, true).map(({ spec }) => spec.resource.name)).toEqual([given.want]);
});

test("a namespaced composite never passes for a claim's, whatever its spec says", async () => {
  const all = [
    await tombstoneOf(composite('real', claim)),
    await tombstoneOf(composite('x', claim, 'other')),
  ];
  expect(compositeTombstoneOf(claim, all)).toBe(all[0]);
});
