import { expect, test } from 'vitest';
import { DATABASE } from '../providers/postgresql/database.ts';
import { decide, decideRemoval, decideSync } from './decide.ts';

const wanted = { name: 'db', location: {}, owner: 'claim/a/shop' };
const recorded = { ...wanted, id: '1' };
const ours = { id: '1', owner: wanted.owner, upToDate: true };
const refusal = (text, isNameTaken?) => ({ refusal: expect.stringContaining(text), isNameTaken });
const only =
  (...actions) =>
  (action) =>
    actions.includes(action);

test.each([
  { rule: 'creates what is missing', given: { seen: undefined }, want: 'create' },
  { rule: 'leaves alone what matches', given: {}, want: 'settled' },
  { rule: 'repairs drift', given: { seen: { ...ours, upToDate: false } }, want: 'update' },
  {
    rule: 'takes up its archived thing',
    given: { recorded: undefined, seen: { ...ours, archived: true } },
    want: 'unarchive',
  },
  {
    rule: 'knows its thing by ID once the mark is wiped',
    given: { seen: { id: '1', upToDate: false } },
    want: 'update',
  },
  {
    rule: 'refuses an unmarked namesake',
    given: { seen: { id: '2', upToDate: true } },
    want: refusal('did not make it', true),
  },
  {
    rule: 'adopts that where allowed',
    given: { adoptUnmarked: true, seen: { id: '2', upToDate: false } },
    want: 'update',
  },
  {
    rule: "never adopts another's, whatever its ID",
    given: { adoptUnmarked: true, seen: { ...ours, owner: 'claim/b/shop' } },
    want: refusal('belongs to claim/b/shop', true),
  },
  {
    rule: 'carries the mark over to a new owner',
    given: { wanted: { ...wanted, owner: 'claim/a/store' }, seen: { ...ours, upToDate: false } },
    want: 'update',
  },
  {
    rule: 'does not create without Create',
    given: { seen: undefined, allows: only('Observe') },
    want: refusal('Create'),
  },
  {
    rule: 'does not update without Update',
    given: { seen: { ...ours, archived: true }, allows: only('Observe') },
    want: 'settled',
  },
  { rule: 'does nothing without Observe', given: { allows: only('Create') }, want: refusal('Observe') },
])('sync $rule', ({ given, want }) => {
  const facts = {
    wanted,
    recorded,
    seen: ours,
    adoptUnmarked: false,
    tombstones: [],
    canUnarchive: true,
    allows: () => true,
  };
  expect(decideSync({ ...facts, ...given })).toEqual(want);
});

test.each([
  { rule: 'doubts an absence', fate: 'destroyed', seen: undefined, want: 'confirmAbsent' },
  {
    rule: 'deletes an archived thing too',
    fate: 'destroyed',
    seen: { ...ours, archived: true },
    want: 'delete',
  },
  { rule: 'archives', fate: 'archived', seen: ours, want: 'archive' },
  { rule: 'does not archive twice', fate: 'archived', seen: { ...ours, archived: true }, want: 'archived' },
  { rule: 'spares an unmarked namesake', fate: 'destroyed', seen: { id: '2' }, want: 'leave' },
  { rule: "spares another's", fate: 'destroyed', seen: { ...ours, owner: 'claim/b/shop' }, want: 'leave' },
])('removal $rule', ({ fate, seen, want }) => {
  expect(decideRemoval({ fate, thing: recorded, mark: wanted.owner }, seen)).toBe(want);
});

const FINALIZER = 'finalizer.managedresource.crossplane.io';
const record = { 'leafward.dev/external': JSON.stringify({ object: 'db', ...recorded }) };
const deleting = { deletionTimestamp: '2027-01-01T00:00:00Z', finalizers: [FINALIZER], annotations: record };
const role = (name, ready = 'True', metadata = {}) => ({
  kind: 'Role',
  metadata: { name, ...metadata },
  status: { conditions: [{ type: 'Ready', status: ready }], atProvider: { name: `${name}-in-service` } },
});
const observed = ({ metadata, spec, ...rest }) => ({
  kind: DATABASE,
  object: { apiVersion: DATABASE.apiVersion, kind: 'Database', metadata: { name: 'db', ...metadata }, spec },
  provenance: { clusterUid: 'cluster' },
  candidates: {},
  referrers: [],
  ...rest,
});
const selecting = { forProvider: { ownerSelector: {} } };
const summary = (step) => [step.do, step.fate, step.waits?.[0].reason].filter(Boolean).join(' ');

test.each([
  ['syncs a live object', {}, ['evictSecret', 'sync']],
  ['does nothing while paused', { metadata: deleting, spec: { managementPolicies: [] } }, ['pause']],
  ['waits for a match', { spec: selecting, candidates: { owner: [] } }, ['evictSecret', 'wait NotReady']],
  [
    'waits until the match is ready',
    { spec: selecting, candidates: { owner: [role('a', 'False')] } },
    ['evictSecret', 'wait NotReady'],
  ],
  [
    'starts no reference to what is being deleted',
    { spec: selecting, candidates: { owner: [role('a', 'True', deleting)] } },
    ['evictSecret', 'wait NotReady'],
  ],
  ['archives by default', { metadata: deleting }, ['retire archived', 'finalize']],
  [
    'destroys by policy',
    { metadata: deleting, spec: { deletionPolicy: 'Delete' } },
    ['retire destroyed', 'finalize'],
  ],
  [
    'retains whatever refers to it',
    { metadata: deleting, spec: { deletionPolicy: 'Retain' }, referrers: [role('a')] },
    ['retain', 'finalize'],
  ],
  ['waits for what refers to it', { metadata: deleting, referrers: [role('a')] }, ['wait InUse']],
  ['waits while protected', { metadata: deleting, isGuarded: true }, ['wait Protected']],
  [
    "waits for another's finalizer",
    { metadata: { ...deleting, finalizers: [FINALIZER, 'example.org/backup'] } },
    ['wait ExternalFinalizer'],
  ],
  ['lets go at once if nothing was made', { metadata: { ...deleting, annotations: {} } }, ['finalize']],
  ["leaves an earlier object's thing alone", { metadata: deleting, rival: role('a') }, ['finalize']],
  ['is idle without its finalizer', { metadata: { ...deleting, finalizers: [] } }, []],
])('decide %s', (_, given, steps) => {
  expect(decide(observed(given)).map(summary)).toEqual(steps);
});

test('a selector takes its one match, and never the first of several', () => {
  const decideAmong = (...owner) => decide(observed({ spec: selecting, candidates: { owner } }));
  expect(decideAmong(role('a'))[1].references).toEqual({
    values: { owner: 'a-in-service' },
    chosen: { ownerRef: { name: 'a' } },
  });
  expect(() => decideAmong(role('a'), role('b'))).toThrow('matches more than one');
});

test('a damaged record stops a delete', () => {
  const metadata = { ...deleting, annotations: { 'leafward.dev/external': '{' } };
  expect(() => decide(observed({ metadata }))).toThrow('not JSON');
});
