import { controllerRefTo, keyOf, LABEL, refOf } from '@leafward/model';
import { Snapshot } from '@leafward/teardown';
import { expect, test } from 'vitest';
import { Catalog } from '../catalog.ts';
import { showHistory } from '../history/show.ts';
import { LEASE } from '../leases.ts';
import { spellFor } from '../spell.ts';
import { decideStatus } from './decide.ts';
import { lapsedAmong } from './leaders.ts';
import { branchesOf, needsLook } from './members.ts';
import { showStatus } from './show.ts';

const now = Date.parse('2030-01-01T12:00:00Z');
const ago = (minutes) => new Date(now - minutes * 60_000).toISOString();
const READY = { type: 'Ready', status: 'True' };
const CREATING = { type: 'Ready', status: 'False', reason: 'Creating' };
const failed = (message) => ({ type: 'Synced', status: 'False', reason: 'ReconcileError', message });

/** A composite that Crossplane runs, with one resource for each list of conditions. */
function tree(name, resources, { age = 1, config = 'default', metadata = {}, ready = READY } = {}) {
  const own = (name) => ({ name, uid: name, creationTimestamp: ago(age), ...metadata });
  const top = { apiVersion: 'example.org/v1', kind: 'XApp', metadata: own(name) };
  const children = resources.map((conditions, i) => ({
    apiVersion: 'cloud.example.org/v1',
    kind: 'Thing',
    metadata: { ...own(`${name}-${i}`), ownerReferences: [controllerRefTo(top)] },
    spec: { forProvider: {}, providerConfigRef: { name: config } },
    status: { conditions },
  }));
  const status = { conditions: ready ? [ready] : [] };
  return [{ ...top, spec: { resourceRefs: children.map(refOf) }, status }, ...children];
}

const snapshotOf = (objects) => new Snapshot({ objects, hidden: new Set(), unlisted: [], hasLeafward: true });

function statusOf(trees, rest = {}) {
  const listed = snapshotOf(trees.map(([top]) => top));
  const branches = branchesOf(listed);
  const fleet = {
    branches,
    suspects: branches.filter((it) => needsLook(listed, it)).map(({ top }) => top),
    snapshot: snapshotOf(trees.flat()),
    configKinds: [{ apiVersion: 'cloud.example.org/v1', kind: 'ProviderConfig', namespaced: false }],
  };
  const status = decideStatus(
    { ...fleet, platform: [], unreadable: [], now, ...rest },
    spellFor(new Catalog([]), {}),
  );
  return { ...status, notes: [] };
}

const deleted = (minutes) => ({
  metadata: { deletionTimestamp: ago(minutes), finalizers: ['foregroundDeletion'] },
  ready: CREATING,
});

test.each([
  ['Ready', false, 'all is well', tree('a', [[READY]])],
  ['Failing', true, 'a resource fails beneath a Ready composite', tree('a', [[READY, failed('no')]])],
  ['Creating', false, 'it is new', tree('a', [[CREATING]], { ready: CREATING })],
  ['Unready', true, 'it takes too long', tree('a', [[CREATING]], { ready: CREATING, age: 31 })],
  ['Unready', true, 'a resource is unavailable', tree('a', [[{ ...CREATING, reason: 'Unavailable' }]])],
  ['Creating', false, 'no controller has seen it yet', tree('a', [], { ready: null })],
  ['Unready', true, 'no controller ever has', tree('a', [], { ready: null, age: 31 })],
  ['Deleting', false, 'its provider is at work', tree('a', [[]], deleted(5))],
  ['Stuck', true, 'that takes too long', tree('a', [[]], deleted(121))],
  ['Stuck', true, 'that fails', tree('a', [[failed('no')]], deleted(0))],
])('%s, attention %s: %s', (state, needsAttention, _, objects) => {
  expect(statusOf([objects])).toMatchObject({ needsAttention, members: [{ state }] });
});

const failing = (name, message, options?) => tree(name, [[READY, failed(message)]], options);

test.each([
  [
    'the same message',
    [failing('a', 'server is down'), failing('server', 'server is down')],
    ['default: server is down (2)'],
  ],
  [
    'messages that differ in names and IDs',
    ['a', 'b'].map((it, i) =>
      failing(it, `get ${it}-0.db.local: tcp 10.0.0.1:${i}->5432, ${crypto.randomUUID()}`),
    ),
    ['default: get ….db.local: tcp 10.0.0.1:…->5432, … (2)'],
  ],
  [
    'other faults',
    [failing('a', 'code 403'), failing('b', 'code 503'), failing('c', 'code 503')],
    ['default: code 503 (2)', 'default: code 403 (1)'],
  ],
  [
    'other ProviderConfigs',
    [failing('a', 'down'), failing('b', 'down'), failing('c', 'down', { config: 'eu' })],
    ['default: down (2)', 'eu: down (1)'],
  ],
  ['what waits beside a fault', [tree('a', [[failed('down')], [CREATING]])], ['default: down (1)']],
])('root causes of %s', (_, trees, want) => {
  const causes = statusOf(trees).causes.map(
    (it) => `${it.subject.name}: ${it.message} (${it.members.length})`,
  );
  expect(causes).toEqual(want);
});

test("provider errors whose text the reader may not see are each claim's own", () => {
  const blockers = [
    { resource: 'db', kind: 'Thing', name: 'db', reason: 'ProviderError', message: 'an error' },
  ];
  const trees = ['a', 'b'].map((name) => tree(name, [[]]));
  const tops = trees.map(([top]) => ({ ...top, status: { conditions: [READY], blockers } }));
  const hidden = new Set(trees.map(([, thing]) => keyOf(thing)));
  const snapshot = new Snapshot({ objects: tops, hidden, unlisted: [], hasLeafward: true });
  const { causes } = statusOf(trees, { snapshot });
  expect(causes.map(({ subject, members }) => `${subject.name} ${members.length}`).sort()).toEqual([
    'a 1',
    'b 1',
  ]);
});

const lease = (name, minutes, namespace = 'system') => ({
  ...LEASE,
  metadata: { name, namespace },
  spec: { renewTime: ago(minutes), leaseDurationSeconds: 60 },
});

test.each([
  ['it is renewed', [lease('leafward', 0)], {}, []],
  ['a standby is about to take over', [lease('leafward', 1.5)], {}, []],
  ['nobody renews it', [lease('leafward', 3)], {}, ['leafward']],
  ['an earlier installation left one', [lease('leafward', 99, 'old'), lease('leafward', 0)], {}, []],
  [
    'its shard has stopped',
    [lease('leafward', 0), lease('leafward-eu', 3)],
    { shard: 'eu' },
    ['leafward-eu'],
  ],
  ['another shard has', [lease('leafward', 0), lease('leafward-eu', 3)], {}, []],
  ['Crossplane has the API again', [lease('leafward', 3)], { status: {} }, []],
])("Leafward's Lease, if %s", (_, leases, { shard, status = { observedGeneration: 1 } }, want) => {
  const [top] = tree('a', []);
  const xrd = {
    metadata: { labels: { [LABEL.shard]: shard } },
    spec: { group: 'example.org', names: { kind: 'XApp' } },
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'CompositeResourceDefinition',
  };
  const absences = { leases: lapsedAmong(leases, now), xrds: [xrd] };
  const found = statusOf([[{ ...top, status: { ...top.status, ...status } }]], { absences });
  expect(found.causes.map(({ subject }) => subject.name)).toEqual(want);
  expect(found.needsAttention).toBe(want.length > 0);
});

test('a kind that cannot be read needs attention, and so does a package that stays unhealthy', () => {
  const provider = (age) => ({
    apiVersion: 'pkg.crossplane.io/v1',
    kind: 'Provider',
    metadata: { name: 'cloud', creationTimestamp: ago(age) },
    status: { conditions: [{ type: 'Healthy', status: 'False', reason: 'Unhealthy' }] },
  });
  const given = [
    { unreadable: [{ kind: 'XApp', message: 'no' }] },
    ...[6, 1].map((it) => ({ platform: [provider(it)] })),
  ];
  expect(given.map((it) => statusOf([], it).needsAttention)).toEqual([true, true, false]);
});

test('an XRD that is served and not synced needs attention', () => {
  const xrd = {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'CompositeResourceDefinition',
    metadata: { name: 'xapps', creationTimestamp: ago(6) },
    status: { conditions: [{ type: 'Established', status: 'True' }, failed('bad grace')] },
  };
  expect(statusOf([], { platform: [xrd] }).causes).toMatchObject([{ message: 'not synced: bad grace' }]);
});

test('a heading names its subject once', () => {
  const [heading] = showStatus(statusOf([failing('a', 'ProviderConfig default: no key')]), 'here');
  expect(heading).toBe('Failing ProviderConfig default: no key [1 composite]');
});

test('forty claims are one line with a few beneath it, and --all lists them', () => {
  const status = statusOf(Array.from({ length: 40 }, (_, i) => failing(`app${i}`, 'down')));
  const lines = showStatus(status, 'here');
  expect(lines[0]).toBe('Failing ProviderConfig default: down [40 composites]');
  expect(lines).toContain('    and 35 more (--all lists them, with their commands)');
  expect(showStatus(status, 'here', true).filter((line) => line.includes('XApp app'))).toHaveLength(40);
});

test('no control character of a name or a message reaches the terminal', () => {
  const odd = 'a\u001b[2J\rb\u202ec\nd\u009b';
  const ref = { kind: odd, name: odd, namespace: odd };
  const cause = { message: odd, user: odd, client: odd };
  const resources = [{ ...ref, resource: odd, externalName: odd, fate: 'destroyed', cause }];
  const lines = [
    ...showStatus({ ...statusOf([failing(odd, odd, { config: odd })]), notes: [odd] }, odd),
    ...showHistory(
      { records: [{ time: odd, action: 'Prune', subject: ref, cause, resources }], notes: [odd] },
      odd,
    ),
  ];
  expect(lines.filter((line) => /[\p{Cc}\p{Bidi_Control}]/u.test(line))).toEqual([]);
});

test.each([
  ['metadata.annotations[leafward.dev/delete-grace]: has no effect here', 'XApp'],
  ['step "resources": no such patch type', 'Composition'],
])('the error %s is put down to the %s', (message, kind) => {
  const [top] = tree('a', []);
  const composite = {
    ...top,
    spec: { ...top.spec, compositionRef: { name: 'app' } },
    status: { conditions: [READY, failed(message)] },
  };
  expect(statusOf([[composite]]).causes).toMatchObject([{ subject: { kind } }]);
});
