import { ANNOTATION, LABEL } from '@leafward/model';
import { expect, test } from 'vitest';
import { composite, object } from '../objects.fixture.ts';
import { causeOfDelete } from './causes.ts';
import { decideRecording, isOutdated } from './decide.ts';

const entry = (uid, fate, isNext = true) => ({
  resource: { uid, fate },
  matters: fate !== 'removed',
  isNext,
});
const record = (subject, fates, action = 'Teardown') => ({
  spec: {
    action,
    subject: { uid: subject },
    cause: { reason: 'Deleted' },
    resources: Object.entries(fates).map(([uid, fate]) => ({ uid, fate })),
  },
});

test.each([
  ['configuration alone needs no record', [entry('map', 'removed')], [], {}],
  [
    'configuration is listed beside data',
    [entry('map', 'removed'), entry('db', 'destroyed')],
    [],
    { unrecorded: ['map', 'db'] },
  ],
  [
    "an owner's record serves what is nested",
    [entry('db', 'destroyed')],
    [record('top', { db: 'destroyed' })],
    {},
  ],
  [
    'a policy that has changed since is put right',
    [entry('db', 'retained')],
    [record('x', { db: 'destroyed' })],
    { corrected: [{ uid: 'db', fate: 'retained' }] },
  ],
  ['but only when its turn comes', [entry('db', 'retained', false)], [record('x', { db: 'destroyed' })], {}],
  ['a release is recorded once', [entry('db', 'released')], [record('x', { db: 'released' })], {}],
  [
    "an earlier owner's release is another event",
    [entry('db', 'destroyed')],
    [record('earlier', { db: 'released' })],
    { unrecorded: ['db'] },
  ],
])('%s', (_, entries, records, { unrecorded = [], corrected = [] }) => {
  const found = decideRecording({ entries }, { uid: 'x', action: 'Teardown' }, () => records);
  expect(found.unrecorded.map(({ resource }) => resource.uid)).toEqual(unrecorded);
  expect([...found.corrections.values()].flat()).toEqual(corrected);
});

test('a record is outdated by a composite that wants a resource again, unless that is going too', () => {
  expect(isOutdated(record('x', { db: 'destroyed' }).spec, 'db', 'x')).toBe(true);
  expect(isOutdated(record('top', { x: 'removed', db: 'destroyed' }).spec, 'db', 'x')).toBe(false);
  expect(isOutdated(record('x', { db: 'released' }).spec, 'db', 'x')).toBe(false);
});

const at = (second) => `2030-01-01T00:00:0${second}Z`;
const gone = (second, rest = {}) => ({ deletionTimestamp: at(second), ...rest });
const claimRef = { apiVersion: 'example.org/v1', kind: 'App', namespace: 'a', name: 'shop' };
const bound = composite('x', {
  metadata: gone(2),
  annotations: { [ANNOTATION.binding]: '1' },
  spec: { claimRef },
});
const claim = (metadata) => object('example.org/App', 'shop', { metadata: { namespace: 'a', ...metadata } });
const graced = (deadline) => ({
  metadata: gone(2, { labels: { [LABEL.released]: 'true' } }),
  annotations: { [ANNOTATION.deleteAfter]: at(deadline) },
});
const keeper = (deadline) =>
  object('leafward.dev/ClusterReleasedComposite', 'x-1', {
    ...graced(deadline),
    spec: { composite: { apiVersion: 'example.org/v1', kind: 'XThing', name: 'x' } },
  });
const namespaceGone = (second) => () => object('Namespace', 'a', { metadata: gone(second) });
const cascading = object('XRD', 'xrd', {
  metadata: gone(1),
  annotations: { [ANNOTATION.deleteStrategy]: 'Cascading' },
});

test.each([
  ['a claim that has gone', { lineage: [bound] }, 'Deleted shop'],
  ['a claim that waits', { lineage: [bound, claim(gone(1))] }, 'Deleted shop'],
  ['a composite beneath a live claim', { lineage: [bound, claim({})] }, 'Deleted x'],
  ['the namespace', { lineage: [bound], namespaceNamed: namespaceGone(1) }, 'NamespaceDeleted a'],
  ['not a namespace that went later', { lineage: [bound], namespaceNamed: namespaceGone(3) }, 'Deleted shop'],
  ['an XRD', { lineage: [bound], xrd: cascading }, 'Cascade xrd'],
  ['a deadline', { lineage: [composite('x', { ...graced(1), spec: { claimRef } })] }, 'GraceEnded shop'],
  ['a delete before it', { lineage: [composite('x', { ...graced(3), spec: { claimRef } })] }, 'Deleted x'],
  ['the deadline of a composite that had no claim', { lineage: [keeper(1)] }, 'GraceEnded x'],
  ['a delete before that', { lineage: [keeper(3)] }, 'Deleted x'],
])('the cause is %s', (_, facts, want) => {
  const { reason, object } = causeOfDelete({ namespaceNamed: () => undefined, ...facts });
  expect(`${reason} ${object.name}`).toBe(want);
});
