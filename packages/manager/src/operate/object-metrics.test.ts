import { expect, test } from 'vitest';
import { blockedDeletions } from './object-metrics.ts';

const at = (seconds) => new Date(seconds * 1000).toISOString();
const object = (uid, deleted, ...blockers) => ({
  metadata: { uid, deletionTimestamp: deleted && at(deleted) },
  status: { blockers: blockers.map(([reason, since]) => ({ reason, since: at(since) })) },
});

test('a deletion is as old as its longest wait for each reason, and no older than its request', () => {
  const objects = [
    object('living', undefined, ['NotReady', 1]),
    object('a', 100, ['Deleting', 900], ['Deleting', 700], ['Paused', 5]),
    object('b', 200, ['InUse', 200]),
  ];
  const found = blockedDeletions(objects, 1000_000);
  expect(found.map(({ object, reason, seconds }) => `${object.metadata.uid} ${reason} ${seconds}`)).toEqual([
    'a Paused 900',
    'b InUse 800',
    'a Deleting 300',
  ]);
});
