import { expect, test } from 'vitest';
import { isSuccessor } from './handover.ts';

const TYPE = { apiVersion: 'vault.leafward.dev/v1alpha1', kind: 'KVSecret' };
const labelsOf = (claim) => ({ 'crossplane.io/claim-name': claim, 'crossplane.io/claim-namespace': 'shop' });
const named = (resource) => ({ 'crossplane.io/composition-resource-name': resource });
const external = { name: 'orders', location: { mount: 'secret' }, owner: 'claim/shop/orders@a.b' };
const resource = { ...TYPE, name: 'old', labels: labelsOf('orders'), annotations: named('keys'), spec: {} };
const tombstone = { metadata: { name: 't' }, spec: { outcome: 'Archived', external, resource } };
const record = { 'leafward.dev/external': JSON.stringify({ object: 'new', ...external }) };

test.each([
  ['the same resource of the same claim', {}, true],
  ["another claim's", { labels: labelsOf('other') }, false],
  ['another resource of the claim', { annotations: named('certs') }, false],
  ['one that wants another thing', { path: 'other' }, false],
  ['one that has a thing', { annotations: { ...named('keys'), ...record } }, false],
  ['one that is being deleted', { deletionTimestamp: '2027-01-01T00:00:00Z' }, false],
  ['one applied by hand under the same name', { name: 'old', annotations: {} }, true],
  ['one applied by hand under another', { annotations: {} }, false],
])('a successor: %s', (_, { path = 'orders', ...metadata }, want) => {
  const live = {
    ...TYPE,
    metadata: { name: 'new', labels: labelsOf('orders'), annotations: named('keys'), ...metadata },
    spec: { forProvider: { path } },
  };
  expect(isSuccessor(live, tombstone)).toBe(want);
});
