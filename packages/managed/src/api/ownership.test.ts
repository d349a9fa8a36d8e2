import { expect, test } from 'vitest';
import { markFor, parseMark, takeoverRefusal } from './ownership.ts';

const [EARLIER, LATER] = ['2027-01-01T00:00:00Z', '2027-02-01T00:00:00Z'];
const namespaceOf = (uid, creationTimestamp = EARLIER) => ({ metadata: { uid, creationTimestamp } });
const labels = { 'crossplane.io/claim-namespace': 'shop', 'crossplane.io/claim-name': 'orders' };
const object = { metadata: { name: 'db', labels, creationTimestamp: EARLIER } };
const markIn = (provenance, recorded?) =>
  markFor(object, { clusterUid: 'here', ...provenance }, recorded, undefined);
const first = markIn({ namespace: namespaceOf('first') });

test.each([
  ['another cluster', { clusterUid: 'there', namespace: namespaceOf('first') }, undefined, false],
  ['another namespace of that name', { namespace: namespaceOf('second') }, undefined, false],
  ['a backup, whose namespace is new', { namespace: namespaceOf('second') }, { owner: first }, false],
  ['a composite that was bound anew', { boundNamespaceUid: 'second' }, { owner: first }, false],
  [
    'a composite that outlived its namespace',
    { boundNamespaceUid: 'first', namespace: namespaceOf('second') },
    undefined,
    true,
  ],
  ['an object older than the namespace', { namespace: namespaceOf('second', LATER) }, { owner: first }, true],
  ['an object whose namespace is gone', {}, { owner: 'claim/shop/orders', wantedOwner: first }, true],
])('the mark with %s', (_, provenance, recorded, isSame) => {
  expect(markIn(provenance, recorded) === first).toBe(isSame);
});

test('a mark shows its names, and an object without a claim has no namespace', () => {
  const mark = markFor({ metadata: { name: 'a.b' } }, { clusterUid: 'here' }, undefined, 'prod');
  expect(mark).toMatch(/^prod:object\/a\.b@[0-9a-f]{12}$/);
  expect(parseMark(mark)).toEqual({
    clusterName: 'prod',
    name: 'object/a.b',
    cluster: parseMark(first).cluster,
  });
});

const LEGACY = 'claim/shop/orders';
const [OURS, OLD_NAMESPACE, ELSEWHERE] = ['here.now', 'here.then', 'there.now'].map(
  (ids) => `${LEGACY}@${ids}`,
);
const left = (owner, wantedOwner?, createdAt = LATER) => ({
  tombstones: [{ external: { owner, wantedOwner }, createdAt }],
});

test.each([
  ['its own mark', OURS, {}, undefined],
  ["another cluster's", ELSEWHERE, {}, 'list "there" in spec.adoptFromClusters'],
  [
    "another cluster's, although unmarked things may be adopted",
    ELSEWHERE,
    { adoptUnmarked: true },
    'another cluster',
  ],
  ["a replaced cluster's", ELSEWHERE, { adoptFromClusters: ['there'] }, undefined],
  [
    "another claim's in a replaced cluster",
    'claim/other/orders@there.x',
    { adoptFromClusters: ['there'] },
    'belongs to claim/other/orders;',
  ],
  [
    "an earlier namespace's",
    OLD_NAMESPACE,
    { adoptFromClusters: ['here'] },
    'earlier namespace with that name',
  ],
  ["an earlier namespace's, with its Tombstone", OLD_NAMESPACE, left(OLD_NAMESPACE), 'leafward restore'],
  ['the mark in its record', ELSEWHERE, { recorded: { owner: ELSEWHERE } }, undefined],
  [
    'the mark that a backup is older than',
    ELSEWHERE,
    { recorded: { owner: LEGACY, id: '1' }, isFromBackup: true },
    undefined,
  ],
  [
    'that mark on a thing that was made anew',
    ELSEWHERE,
    { recorded: { owner: LEGACY, id: '0' }, isFromBackup: true },
    'another cluster',
  ],
  [
    'the mark of the cluster that took over',
    ELSEWHERE,
    { recorded: { owner: OURS, id: '1' } },
    'another cluster',
  ],
  ['an old mark that its predecessor could not change', ELSEWHERE, left(ELSEWHERE, OURS), undefined],
  ['a mark of 0.1.0', LEGACY, {}, 'list "legacy"'],
  ['a mark of 0.1.0, where those are adopted', LEGACY, { adoptFromClusters: ['legacy'] }, undefined],
  ['a mark of 0.1.0 with its Tombstone', LEGACY, left(LEGACY), undefined],
  [
    'a mark of 0.1.0 whose Tombstone is of an earlier thing',
    LEGACY,
    { tombstones: [{ external: { owner: LEGACY, id: '0' }, createdAt: LATER }] },
    'leafward restore',
  ],
  [
    'a mark of 0.1.0 whose Tombstone is older than the namespace',
    LEGACY,
    { ...left(LEGACY, undefined, EARLIER), namespace: namespaceOf('now', LATER) },
    'leafward restore',
  ],
])('a thing with %s', (_, owner, facts, refusal) => {
  const wanted = { name: 'db', location: {}, owner: OURS };
  const given = { wanted, tombstones: [], namespace: namespaceOf('now'), ...facts };
  expect(takeoverRefusal({ id: '1', owner }, given)).toEqual(refusal && expect.stringContaining(refusal));
});
