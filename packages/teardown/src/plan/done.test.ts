import { expect, test } from 'vitest';
import { snapshotOf, wired } from '../cluster.fixture.ts';
import { composite, managed, tree } from '../objects.fixture.ts';
import { isUndone } from './done.ts';

const deletionTimestamp = '2027-01-01T00:00:00Z';

test.each([
  ['the delete has yet to show', composite('root'), false],
  ['it is under way', composite('root', { metadata: { deletionTimestamp } }), false],
  ['a copy has the resource', composite('root', { metadata: { uid: 'copy' } }), true],
  ['the copy is deleted too', composite('root', { metadata: { uid: 'copy', deletionTimestamp } }), false],
  ['another composite has it', composite('other'), false],
])('whether a delete is undone, when %s', (_, owner, want) => {
  const objects = wired(tree(owner, managed('a.example.org/Thing', 'db')));
  expect(isUndone(snapshotOf(objects), composite('root'), objects.slice(1))).toBe(want);
});

test('a namesake with resources of its own undoes nothing', () => {
  const left = managed('a.example.org/Thing', 'db');
  const namesake = composite('root', { metadata: { uid: 'new' } });
  expect(isUndone(snapshotOf([namesake, left]), composite('root'), [left])).toBe(false);
});
