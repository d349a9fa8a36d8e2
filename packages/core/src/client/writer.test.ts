import { expect, test } from 'vitest';
import { satisfies, withFieldsDigest } from './writer.ts';

test.each([
  { rule: 'ignores what others added', live: { a: 1, b: 2 }, wanted: { a: 1 }, settled: true },
  { rule: 'sees a changed value', live: { a: { b: 1 } }, wanted: { a: { b: 2 } }, settled: false },
  { rule: 'sees a missing false', live: {}, wanted: { a: false }, settled: false },
  { rule: 'lets null and empty ask for nothing', live: {}, wanted: { a: null, b: {}, c: [] }, settled: true },
  {
    rule: 'allows defaults inside list items',
    live: { a: [{ b: 1, c: 2 }] },
    wanted: { a: [{ b: 1 }] },
    settled: true,
  },
  { rule: 'sees a longer list', live: { a: [1, 2] }, wanted: { a: [1] }, settled: false },
  {
    rule: 'shares finalizers',
    live: { finalizers: ['x', 'y'] },
    wanted: { finalizers: ['y'] },
    settled: true,
  },
])('comparing $rule', ({ live, wanted, settled }) => {
  expect(satisfies(live, wanted)).toBe(settled);
});

test('the digest follows field names, and tells nothing of values', () => {
  const digest = (data) => withFieldsDigest({ metadata: { name: 'a' }, data }).metadata.annotations;
  expect(digest({ a: 'secret', b: 1 })).toEqual(digest({ b: 2, a: 'other' }));
  expect(digest({ a: 'secret', b: 1 })).not.toEqual(digest({ a: 'secret' }));
});
