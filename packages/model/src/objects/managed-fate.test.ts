import { expect, test } from 'vitest';
import { managedFateOf } from './managed-fate.ts';

const resource = (group, status) => (deletionPolicy, managementPolicies) => ({
  apiVersion: `${group}/v1`,
  kind: 'Database',
  metadata: { name: 'db' },
  spec: { forProvider: {}, deletionPolicy, managementPolicies },
  status,
});
const builtIn = resource('postgresql.leafward.dev');
const withArchive = resource('sdk.example.org', { canArchive: true });
const withoutArchive = resource('sdk.example.org', { canArchive: false });
const crossplane = resource('rds.aws.upbound.io');

test.each([
  ['a built-in kind archives by default', builtIn(), 'archived'],
  ['Delete destroys', builtIn('Delete'), 'destroyed'],
  ['Orphan means Retain', builtIn('Orphan'), 'retained'],
  ['a list without Delete retains', builtIn('Delete', ['Observe']), 'retained'],
  ['a list with Delete leaves it to the policy', builtIn('Retain', ['Observe', 'Delete']), 'retained'],
  ['an empty list only pauses', builtIn('Delete', []), 'destroyed'],
  ["a provider's own kind archives if it can", withArchive('Archive', ['Observe', 'Delete']), 'archived'],
  ['Archive retains where there is no archive', withoutArchive('Archive'), 'retained'],
  ['a kind without archive can still be destroyed', withoutArchive('Delete'), 'destroyed'],
  ['Crossplane destroys by default', crossplane(), 'destroyed'],
  ['Crossplane orphans', crossplane('Orphan', ['*']), 'retained'],
  ["Crossplane's explicit list outranks Orphan", crossplane('Orphan', ['Observe', 'Delete']), 'destroyed'],
  ["another runtime's Archive is not taken on trust", crossplane('Archive'), 'destroyed'],
])('%s', (_, object, fate) => {
  expect(managedFateOf(object)).toBe(fate);
});

test('what the runtime knows of its kind outranks the status', () => {
  expect(managedFateOf(withArchive('Archive'), false)).toBe('retained');
});
