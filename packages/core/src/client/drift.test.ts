import { expect, test } from 'vitest';
import { received } from './client.ts';
import { isInPlace, satisfies, withSelectorsRestored } from './drift.ts';
import { fieldsOwnedBy } from './field-owners.ts';
import { withOthersStatus } from './shared-status.ts';

const WHOLE = {};
const named = (...names) =>
  Object.fromEntries(names.map((name) => [`k:{"name":"${name}"}`, { '.': {}, 'f:name': {} }]));
const items = (...names) => names.map((name) => ({ name }));
const port = (protocol, fields) => ({
  [`k:{"port":53,"protocol":"${protocol}"}`]: { '.': {}, 'f:port': {}, ...fields },
});
const dns = [
  { port: 53, name: 'tcp' },
  { port: 53, protocol: 'UDP', name: 'udp' },
];

// Each row: the rule, then a field's live value, its wanted value, our share of it, and how they compare.
const inPlace = [
  ['a value that the server spelt differently', '1', 1, WHOLE, { isBuiltIn: true }],
  ['a zero value that the server dropped', undefined, false, WHOLE, { isBuiltIn: true }],
  ['defaults inside a list that is still ours', [{ a: 1, b: 2 }], [{ a: 1 }], WHOLE],
  ['fields that others added beside ours', { a: 1, b: 2 }, { a: 1 }, { 'f:a': {} }],
  ['items that others added beside ours', items('x', 'a', 'b'), items('a', 'b'), named('a', 'b')],
  ['an equal value that another owns', { a: 1 }, { a: 1 }, undefined],
  ['an equal value, after a write of other values', 2, 2, WHOLE, { sameValues: false }],
  ['an empty list, which is never stored', undefined, [], undefined],
  ['null', 3, null, undefined],
  [
    'ports that differ in a defaulted key',
    [{ ...dns[0], protocol: 'TCP' }, dns[1]],
    dns,
    { ...port('UDP', { 'f:name': {} }), ...port('TCP', { 'f:name': {} }) },
  ],
];
const drifted = [
  ["a value that a custom resource's schema dropped for a while", undefined, 3, WHOLE],
  ['such a value, when a default took its place', 2, 3, WHOLE],
  ['such a value inside a list', [{ a: 1 }], [{ a: 1, b: 2 }], WHOLE],
  ['a meaningful false that was removed', undefined, false, undefined, { isBuiltIn: true }],
  ['an empty selector that was narrowed', { matchLabels: { a: 'b' } }, {}, undefined],
  ['an empty list that was filled', [{}], [], undefined],
  ['an empty object that was removed', undefined, {}, undefined],
  ['a field added inside a list that is one value', [{ a: 1, b: 2 }], [{ a: 1 }], undefined],
  [
    'a new value for one that the server spelt differently',
    '1',
    2,
    WHOLE,
    { sameValues: false, isBuiltIn: true },
  ],
  ['a list of plain values that is now empty', ['a'], [], WHOLE, { sameValues: false }],
  ['a free-form object that lost its only field', { a: [{ b: 1, c: 2 }] }, { a: [{ b: 1 }] }, WHOLE],
  ['a new order of items', items('b', 'a'), items('a', 'b'), named('a', 'b')],
  ['a removed item', items('a'), items('a', 'b'), named('a')],
  ['a finalizer that is no longer wanted', ['x', 'y'], ['y'], { 'v:"x"': {} }, { sameValues: false }],
  [
    'an added item, where lists are replaced',
    items('a', 'x'),
    items('a'),
    named('a'),
    { merge: 'outsideLists' },
  ],
  [
    'a port whose twin of another protocol is intact',
    [{ ...dns[0], protocol: 'TCP', name: 'edited' }, dns[1]],
    dns,
    { ...port('UDP', { 'f:name': {} }), ...port('TCP', {}) },
  ],
];
const judge = ([, live, wanted, owned, rest]) =>
  isInPlace(live, wanted, owned, { sameNames: true, sameValues: true, isBuiltIn: false, ...rest });

test.for(inPlace)('no write is needed for %s', (row) => expect(judge(row)).toBe(true));
test.for(drifted)('a write is needed for %s', (row) => expect(judge(row)).toBe(false));

test('a patch of plain fields is satisfied whatever else is there', () => {
  expect(satisfies({ a: 1, b: 2, finalizers: ['x', 'y'] }, { a: 1, c: null, finalizers: ['y'] })).toBe(true);
  expect(satisfies({}, { a: false })).toBe(false);
});

test('a merge patch restores a selector only once another has taken it', () => {
  const [live, wanted] = [{ selector: { a: '1', b: '2' } }, { selector: { a: '1' } }];
  expect(withSelectorsRestored(live, wanted, {})).toEqual({ selector: { a: '1', b: null } });
  expect(withSelectorsRestored(live, wanted, { 'f:selector': {} })).toEqual(wanted);
});

const stored = (managedFields, rest) =>
  received(
    { metadata: { annotations: { 'leafward.dev/fields': 'x' }, managedFields }, ...rest },
    { apiVersion: 'v1', kind: 'A' },
  );

test('objects of one template share the record of their fields', () => {
  const [a, b] = ['1', '2'].map((uid) => {
    const fieldsV1 = { 'f:metadata': { 'f:ownerReferences': { [`k:{"uid":"${uid}"}`]: {} } }, 'f:spec': {} };
    return stored([{ manager: 'leafward', operation: 'Apply', apiVersion: 'v1', fieldsV1 }]);
  });
  expect(a.metadata.managedFields).toBeUndefined();
  expect(fieldsOwnedBy(a, 'leafward')).toHaveProperty('f:spec');
  expect(fieldsOwnedBy(a, 'leafward')).toBe(fieldsOwnedBy(b, 'leafward'));
});

test("a status keeps other managers' fields and items, and drops Leafward's and Crossplane's", () => {
  const entry = (manager, fields) => ({ manager, subresource: 'status', fieldsV1: { 'f:status': fields } });
  const object = stored(
    [
      entry('leafward', { 'f:old': {} }),
      entry('apiextensions.crossplane.io/composite', { 'f:older': {} }),
      entry('auditor', {
        'f:both': {},
        'f:blockers': {},
        'f:deep': { 'f:theirs': {} },
        'f:list': named('x'),
      }),
    ],
    {
      status: {
        old: 1,
        older: 1,
        both: 1,
        blockers: [1],
        deep: { theirs: 1, old: 1 },
        list: items('old', 'x'),
      },
    },
  );
  expect(
    withOthersStatus(object, { both: 2, blockers: undefined, deep: { new: 2 }, list: items('new') }),
  ).toEqual({
    both: 2,
    deep: { theirs: 1, new: 2 },
    list: items('new', 'x'),
  });
});
