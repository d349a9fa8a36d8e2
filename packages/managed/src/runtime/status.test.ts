import { expect, test } from 'vitest';
import { DATABASE } from '../providers/postgresql/database.ts';
import { statusOf } from './status.ts';

const was = (reason, status = 'False') => ({ status: { conditions: [{ type: 'Ready', status, reason }] } });
const failed = { state: 'failed', message: 'it belongs to claim/other/shop' };
const deleting = { metadata: { name: 'db', deletionTimestamp: '2027-01-01T00:00:00Z' } };
const updateOf = (object, ending) =>
  statusOf(DATABASE, { kind: 'Database', metadata: { name: 'db' }, ...object }, ending);

test.each([
  ['a sync', {}, { state: 'synced', seen: {} }, 'ReconcileSuccess Available'],
  [
    'a sync that may not unarchive',
    {},
    { state: 'synced', seen: { archived: true } },
    'ReconcileSuccess Unavailable',
  ],
  ['a wait', {}, { state: 'waiting', waits: [] }, 'ReconcileSuccess Creating'],
  ['a pause', was('Available', 'True'), { state: 'paused' }, 'ReconcilePaused Available'],
  ['a failure of what was ready', was('Available', 'True'), failed, 'ReconcileError Available'],
  ['a failed delete', deleting, failed, 'ReconcileError Deleting'],
  [
    'the loss of its thing',
    was('Available', 'True'),
    { ...failed, isNameTaken: true },
    'ReconcileError NameTaken',
  ],
  ['another failure after a clash', was('NameTaken'), failed, 'ReconcileError Creating'],
])('the conditions after %s', (_, object, ending, reasons) => {
  const { conditions } = updateOf(object, ending).status;
  expect(['Synced', 'Ready'].map((type) => conditions.find((it) => it.type === type).reason).join(' ')).toBe(
    reasons,
  );
});

test("a claim's author is told of a clash, but not whose the thing is", () => {
  const [{ message }] = updateOf({}, { ...failed, isNameTaken: true }).status.blockers;
  expect(message).toContain('already taken');
  expect(message).not.toContain('claim/other');
});
