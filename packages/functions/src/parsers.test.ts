import fc from 'fast-check';
import { expect, test } from 'vitest';
import { base, compose, composite, pipeline, resourcesMode, templates } from '../test/compose.js';
import { Fault, fieldName } from './fault.ts';
import { parseFieldPath, readPath, writePath } from './field-path.ts';
import { parseQuantity } from './go/quantity.ts';
import { sprintf } from './go/sprintf.ts';
import { compositionProblems } from './index.ts';

const check = (...args) => {
  const assertion = args.pop();
  fc.assert(
    fc.property(...args, (...values) => void assertion(...values)),
    { seed: 1, numRuns: 2000 },
  );
};
const textOf = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 16 });

function onlyFaults(work) {
  try {
    work();
  } catch (error) {
    expect(error).toBeInstanceOf(Fault);
  }
}

test.each([
  ['spec.tags[0].key', ['spec', 'tags', 0, 'key']],
  ['metadata.labels[a.b/c]', ['metadata', 'labels', 'a.b/c']],
  [`a['0']["b"].0`, ['a', '0', 'b', '0']],
  ['a[4294967296][-1]', ['a', '4294967296', '-1']],
])('the field path %s', (text, segments) => expect(parseFieldPath(text)).toEqual(segments));

test.each(['', '.a', 'a.', 'a..b', 'a.[0]', 'a[]', 'a[[0]]', 'a[0', 'a]', 'a.__proto__.x', "a['__proto__']"])(
  'the field path "%s" is refused',
  (text) => expect(() => parseFieldPath(text)).toThrow(/invalid field path/),
);

test('a path reads back as it was written, and so does the value at it', () => {
  const field = fc.stringMatching(/^[a-z][a-z./-]{0,5}$/);
  check(
    field,
    fc.array(fc.oneof(field, fc.nat(20)), { maxLength: 6 }),
    fc.jsonValue(),
    (first, rest, value) => {
      const [path, root] = [[first, ...rest], {}];
      writePath(root, parseFieldPath(fieldName(path)), value);
      expect(readPath(root, path)).toBe(value);
    },
  );
});

test('any path is used or refused, and reaches no prototype', () => {
  check(textOf(...'a.[]*0"', '__proto__', 'constructor', 'prototype', '999999999'), (text) => {
    onlyFaults(() => writePath({ a: [null] }, parseFieldPath(text), 'polluted'));
    expect([{}.a, Object.a, [].a]).toEqual([undefined, undefined, undefined]);
  });
});

test('any format gives text of bounded length, or is refused', () => {
  const value = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n));
  check(textOf(...'%%%[]*.#+- 0129vdsqxXfegbcUTé'), fc.array(value, { maxLength: 3 }), (format, values) =>
    onlyFaults(() => expect(sprintf(format, values).length).toBeLessThan(200_000)),
  );
});

test('any text is a finite quantity or none, and a plain one is its number', () => {
  check(textOf(...'0123456789.+-eEKMGikmnu'), (text) =>
    expect(parseQuantity(text) ?? 0).toSatisfy(Number.isFinite),
  );
  check(fc.integer(), fc.constantFrom(['', 1], ['k', 1e3], ['Gi', 2 ** 30]), (count, [suffix, factor]) =>
    expect(parseQuantity(count + suffix) / factor).toBeCloseTo(count, 5),
  );
});

const format = (fmt) => ({ type: 'string', string: { type: 'Format', fmt } });

test.each([
  ['an array index', { toFieldPath: 'spec.list[1025]' }, /index 1025 is above the limit of 1024/],
  ['a width', { transforms: [format('%999999999s')] }, /may be at most 1024/],
  ['text that doubles', { transforms: Array(64).fill(format('%[1]s%[1]s')) }, /result is longer than/],
  ['a path', { toFieldPath: Array(101).fill('a').join('.') }, /at most 100 segments/],
])('%s past its limit is refused', async (_, patch, message) => {
  const spec = pipeline(
    templates([{ name: 'a', base: base(), patches: [{ fromFieldPath: 'spec.v', ...patch }] }]),
  );
  expect((await compose(spec, { xr: composite({ v: 'x' }) })).message).toMatch(message);
});

test('2000 templates render, and one more is refused', async () => {
  const many = (length) => resourcesMode(Array.from({ length }, () => ({ base: base() })));
  expect((await compose(many(2000))).resources.size).toBe(2000);
  expect((await compose(many(2001))).message).toMatch(/^resources: .*2000/);
});

test('problems name the field and the cause', () => {
  const problems = (...patches) =>
    compositionProblems(pipeline(templates([{ name: 'a', base: base(), patches }])));
  const at = 'spec.pipeline[0].input.resources[0].patches';
  expect(problems({ fromFieldPath: 'a' })).toEqual([]);
  expect(problems({ fromFieldPth: 'a' })).toEqual([`${at}[0].fromFieldPth: unknown field`]);
  const lookahead = { type: 'string', string: { type: 'Regexp', regexp: { match: '(?=a)' } } };
  expect(
    problems(
      { fromFieldPath: 'a..b' },
      { type: 'PatchSet', patchSetName: 'x' },
      { fromFieldPath: 'a', transforms: [lookahead] },
    ),
  ).toEqual([
    `${at}[0].fromFieldPath: invalid field path "a..b": unexpected "." at position 1`,
    `${at}[1].patchSetName: there is no patch set named "x"`,
    expect.stringContaining(`${at}[2].transforms[0].string.regexp.match: error parsing regexp`),
  ]);
});
