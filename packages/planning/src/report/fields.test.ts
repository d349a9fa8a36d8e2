import fc from 'fast-check';
import { expect, test } from 'vitest';
import { conceal, redactorOf } from './conceal.ts';
import { agreed, diffFields, shownPartOf } from './fields.ts';

const brief = (before, after) =>
  diffFields(before, after).map((it) => [it.field, it.before, it.later ? 'later' : it.after]);

test.each([
  ['an added object is listed by its fields', {}, { a: { b: 1 } }, [['a.b', undefined, 1]]],
  ['an empty object is a value', {}, { a: {} }, [['a', undefined, {}]]],
  ['a list of plain values is one field', { a: [1] }, { a: [1, 2] }, [['a', [1], [1, 2]]]],
  ['a key with dots is put in brackets', { a: { 'x.io/y': 1 } }, { a: {} }, [['a[x.io/y]', 1, undefined]]],
  ['a change of type is one field', { a: { b: 1 } }, { a: 2 }, [['a', { b: 1 }, 2]]],
  [
    'items are paired by name',
    { a: [{ name: 'x' }, { name: 'y', v: 1 }] },
    { a: [{ name: 'y', v: 2 }] },
    [
      ['a[name=x].name', 'x', undefined],
      ['a[name=y].v', 1, 2],
    ],
  ],
  [
    'a new order shows',
    { a: [{ name: 'x' }, { name: 'y' }] },
    { a: [{ name: 'y' }, { name: 'x' }] },
    [
      ['a[0].name', 'x', 'y'],
      ['a[1].name', 'y', 'x'],
    ],
  ],
  [
    'what two runs disagree on is known only later',
    { a: 1 },
    agreed({ a: 2, b: ['p'] }, { a: 2, b: ['q'] }),
    [
      ['a', 1, 2],
      ['b', undefined, 'later'],
    ],
  ],
])('%s', (_, before, after, want) => {
  expect(brief(before, after)).toEqual(want);
});

test('two values have a difference unless they are equal', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('x', 'y', null),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('name', 'v'), tie('value'), { noNullPrototype: true }),
    ),
  }));
  const canonical = (it) => JSON.stringify(it, ['name', 'v']);
  fc.assert(
    fc.property(value, value, (a, b) => (diffFields(a, b).length === 0) === (canonical(a) === canonical(b))),
    { seed: 17, numRuns: 3_000 },
  );
});

test("a plan shows a pin, and none of the controllers' own fields", () => {
  const composite = (compositionUpdatePolicy) => ({
    apiVersion: 'example.org/v1',
    kind: 'XApp',
    metadata: { name: 'shop', uid: '1', annotations: { 'leafward.dev/rendered': '{}' } },
    spec: { compositionUpdatePolicy, compositionRevisionRef: { name: 'r' }, resourceRefs: [] },
    status: { ready: true },
  });
  const fieldsOf = (policy) =>
    diffFields({}, shownPartOf(composite(policy), { isInstance: true })).map(({ field }) => field);
  expect(fieldsOf('Automatic')).toEqual(['spec.compositionUpdatePolicy']);
  expect(fieldsOf('Manual')).toEqual(['spec.compositionRevisionRef.name', 'spec.compositionUpdatePolicy']);
});

const redactor = redactorOf([{ manifest: { kind: 'Secret', data: { password: btoa('hunter22') } } }], []);

test.each([
  ["a Secret's data, however short", 'Secret', { field: 'data.pin', after: 'MQ==' }],
  ["a template's stringData", 'Composition', { field: 'spec.base.stringData.pin', after: '1' }],
  ['part of a text', 'ConfigMap', { field: 'data.url', before: 'db://a:hunter22@host', after: 'none' }],
  ['part of an encoded text', 'ConfigMap', { field: 'data.auth', after: `Basic ${btoa('a:hunter22')}` }],
  ['an item of a list', 'Thing', { field: 'spec.args', after: ['-p', 'hunter22'] }],
])('%s is sensitive', (_, kind, diff) => {
  const change = { outcome: 'changed', object: { kind }, fields: [{ action: 'change', ...diff }] };
  expect(conceal(change, { redactor }).fields).toEqual([
    { field: diff.field, action: 'change', sensitive: true },
  ]);
});

test('where Secrets cannot be read, no text that was there is shown', () => {
  const fields = [
    { field: 'spec.password', action: 'remove', before: 'unknown-to-us' },
    { field: 'spec.size', action: 'change', before: 1, after: 2 },
  ];
  expect(conceal({ object: { kind: 'Thing' }, fields }, { redactor, hidesOldTexts: true }).fields).toEqual([
    { field: 'spec.password', action: 'remove', sensitive: true },
    fields[1],
  ]);
});
