import { FINALIZER } from '@leafward/model';
import { expect, test } from 'vitest';
import { decide, surplusOf } from './decide.ts';

const DAY = 86_400_000;
const now = 100 * DAY;
const record = (name, days, metadata = {}, resources = [{}]) => ({
  metadata: { name, namespace: 'a', finalizers: [FINALIZER.record], ...metadata },
  spec: { time: new Date(now - days * DAY).toISOString(), resources },
});
const going = { deletionTimestamp: 'now' };

test.each([
  ['keeps one for its days', { record: record('r', 29) }, 'keep'],
  ['drops an old one', { record: record('r', 30) }, 'drop'],
  ['drops one past the limit', { record: record('r', 1), isSurplus: true }, 'drop'],
  ['drops one of which nothing went after all', { record: record('r', 1, {}, []) }, 'drop'],
  ['moves one that is being deleted', { record: record('r', 1, going) }, 'move'],
  ['moves it once', { record: record('r', 29, { ...going, finalizers: ['other'] }) }, 'keep'],
  ['holds one again after an uninstall', { record: record('r', 1, { finalizers: [] }) }, 'hold'],
  [
    'holds no cluster-scoped one',
    { record: record('r', 29, { namespace: undefined, finalizers: [] }) },
    'keep',
  ],
])('%s', (_, given, want) => {
  expect(decide({ isSurplus: false, historyDays: 30, now, ...given })).toEqual(want);
});

test("the limit takes the busiest namespace's oldest, and nothing of the last hour", () => {
  const quiet = record('quiet', 20, { namespace: 'b' });
  const busy = [0, 0.01, 1, 2, 3].map((days) => record(`busy-${days}`, days));
  const dropped = (limit) => surplusOf([quiet, ...busy], limit, now).map(({ metadata }) => metadata.name);
  expect(dropped(6)).toEqual([]);
  expect(dropped(4)).toEqual(['busy-3', 'busy-2']);
  expect(dropped(1)).toEqual(['busy-3', 'busy-2', 'busy-1', 'quiet']);
});
