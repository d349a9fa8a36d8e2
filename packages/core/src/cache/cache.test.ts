import { expect, onTestFinished, test, vi } from 'vitest';
import { Cache } from './cache.ts';

const thing = (version, { uid = 'one', ...labels } = {}) => ({
  apiVersion: 'example.org/v1',
  kind: 'Thing',
  metadata: { name: 'a', uid, resourceVersion: String(version), labels },
});
const watched = (type, object) => (cache) => cache.onEvent({ type, object });
const wrote =
  (object, gone = false) =>
  (cache) =>
    cache.onWritten({ object, gone });
const listing = (cache) => cache.onEvent({ type: 'LISTING' });
const listed =
  (version, ...objects) =>
  (cache) =>
    cache.onEvent({ type: 'LISTED', objects, resourceVersion: String(version) });

const cases = [
  {
    rule: 'follows the watch alone where versions have no order',
    steps: [watched('ADDED', thing('b')), watched('MODIFIED', thing('a')), wrote(thing('b'))],
    version: 'a',
  },
  { rule: 'shows a write before the watch does', steps: [wrote(thing(11))], version: '11' },
  {
    rule: 'does not go back to an older event',
    steps: [wrote(thing(12)), watched('MODIFIED', thing(11))],
    version: '12',
  },
  {
    rule: 'is not revived by the late answer to a write',
    steps: [watched('ADDED', thing(11)), watched('DELETED', thing(12)), wrote(thing(11))],
    sawDeleted: true,
  },
  {
    rule: 'is not revived by events from before our own delete',
    steps: [wrote(thing(11)), wrote(thing(11), true), watched('ADDED', thing(11))],
    sawDeleted: true,
  },
  {
    rule: "keeps a namesake when its predecessor's deletion arrives late",
    steps: [
      wrote(thing(11)),
      wrote(thing(11), true),
      wrote(thing(13, { uid: 'two' })),
      watched('ADDED', thing(11)),
      watched('DELETED', thing(12)),
    ],
    version: '13',
  },
  {
    rule: 'keeps a write that a list under way does not show',
    steps: [listing, wrote(thing(21)), listed(20)],
    version: '21',
  },
  {
    rule: 'follows a list that goes back in time',
    steps: [wrote(thing(30)), listing, listed(5, thing(4))],
    version: '4',
  },
  {
    rule: 'forgets a deletion when a create is about to be sent',
    steps: [watched('ADDED', thing(11)), watched('DELETED', thing(12)), (cache) => cache.expect('a')],
  },
  {
    rule: 'does not take leaving a filter for being deleted',
    matches: ({ metadata }) => metadata.labels.mine,
    steps: [watched('ADDED', thing(11, { mine: 'yes' })), watched('DELETED', thing(12, { mine: 'yes' }))],
  },
];

test.each(cases)('a cache $rule', ({ steps, matches, version, sawDeleted = false }) => {
  const cache = new Cache(matches);
  for (const step of [listing, listed(10), ...steps]) step(cache);
  expect([cache.get('a')?.metadata.resourceVersion, cache.sawDeleted('a')]).toEqual([version, sawDeleted]);
});

test.each([
  { by: 'a list', steps: [listing, listed(20, thing(13, { uid: 'two' }))] },
  { by: 'a write', steps: [wrote(thing(13, { uid: 'two' })), watched('DELETED', thing(12))] },
])('a namesake that $by shows is announced as a deletion and a creation', ({ steps }) => {
  const cache = new Cache();
  listed(10, thing(1))(cache);
  const seen = [];
  cache.changes$.subscribe(({ object, previous, deleted }) =>
    seen.push([deleted ? 'gone' : 'there', object.metadata.uid, previous?.metadata.uid]),
  );
  for (const step of steps) step(cache);
  expect(seen.slice(1)).toEqual([
    ['gone', 'one', 'one'],
    ['there', 'two', undefined],
  ]);
});

test.each([
  { how: 'is watched', step: watched('DELETED', thing(12)), missedAfter: undefined },
  { how: 'a list shows', step: listed(20), missedAfter: 2_000 },
  { how: 'a namesake shows', step: listed(20, thing(13, { uid: 'two' })), missedAfter: 2_000 },
])('a deletion that $how is not dated later than the cache can know', ({ step, missedAfter }) => {
  onTestFinished(() => vi.useRealTimers());
  const cache = new Cache();
  listed(10, thing(1))(cache);
  vi.setSystemTime(2_000);
  watched('BOOKMARK', thing(11))(cache);
  vi.setSystemTime(9_000);
  const deletions = [];
  cache.changes$.subscribe((change) => change.deleted && deletions.push(change.missedAfter));
  step(cache);
  expect(deletions).toEqual([missedAfter]);
});

test('an index follows changes', () => {
  const byTeam = ({ metadata }) => [metadata.labels.team];
  const cache = new Cache();
  listed(10, thing(1, { team: 'x' }))(cache);
  expect(cache.find(byTeam, 'x')).toHaveLength(1);
  watched('MODIFIED', thing(11, { team: 'y' }))(cache);
  expect([cache.find(byTeam, 'x').length, cache.find(byTeam, 'y').length]).toEqual([0, 1]);
});
