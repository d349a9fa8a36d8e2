import { writeTombstone } from '@leafward/managed';
import { inventoryOf } from '@leafward/model';
import { expect, test } from 'vitest';
import { deletedComposites } from './deleted-tree.ts';

const apiVersion = 'example.org/v1';
const LEGACY = { resourceRefs: [{ apiVersion, kind: 'Thing', name: 'destroyed' }] };
const composite = (name, { spec = LEGACY, ...metadata } = {}) => ({
  apiVersion,
  kind: 'XApp',
  metadata: { name, uid: name, deletionTimestamp: '2030-01-01T00:00:00Z', ...metadata },
  spec,
});
const [top, nested] = [composite('top'), composite('nested')];

const tombstone = ([name, ...owners]) =>
  writeTombstone(
    { create: (manifest) => manifest },
    { apiVersion, kind: 'Thing', metadata: { name, uid: name } },
    { outcome: 'Archived', owners },
    undefined,
  );

test.each([
  { rule: 'are none for the Tombstones of 0.1.0', left: [['a']], want: [] },
  {
    rule: 'list only what can come back',
    left: [
      ['a', top],
      ['b', top],
    ],
    want: ['top: a,b'],
  },
  {
    rule: 'end with the top',
    left: [
      ['a', top],
      ['b', nested, top],
      ['c', nested, top],
    ],
    want: ['nested: b,c', 'top: a,nested'],
  },
  {
    rule: 'leave out what was pruned earlier',
    left: [
      ['a', composite('top', { deletionTimestamp: undefined })],
      ['b', top],
    ],
    want: ['top: b'],
  },
  {
    rule: 'leave out what went with a namesake',
    left: [
      ['a', composite('top', { uid: 'old' })],
      ['b', top],
    ],
    want: ['top: b'],
  },
  {
    rule: 'may be of Crossplane v2',
    left: [['a', composite('top', { spec: { crossplane: LEGACY } })]],
    want: ['top: a'],
  },
])('the composites of a deleted tree $rule', async ({ left, want }) => {
  const composites = deletedComposites(await Promise.all(left.map(tombstone)));
  const lines = composites.map((it) => `${it.metadata.name}: ${inventoryOf(it).map(({ name }) => name)}`);
  expect(lines).toEqual(want);
});
