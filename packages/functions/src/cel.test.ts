import { expect, test } from 'vitest';
import { compileCel } from './cel.ts';

const context = { few: [1, 2], tags: { a: 'x' }, many: Array(2000).fill(1), secret: 'hunter2(' };
const evaluate = (expression) => compileCel(expression)({ context });

test.each([
  'context.few.all(a, context.few.exists(b, a == b))',
  'context.tags.exists_one(key, key.matches("^a$"))',
  '([1] + [2]).map(a, a * 2).filter(a, a > 2) == [4]',
  '{"a": 1}.map(key, key) == ["a"]',
])('loops over lists and maps: %s', (expression) => {
  expect(evaluate(expression)).toBe(true);
});

test.each([
  'context.many.all(a, context.many.all(b, context.many.all(c, a == c)))',
  'context.many.all(a, context.many.all(b, a == b)) || true',
  'size(context.many.map(a, context.many.map(b, context.many.map(c, c)))) > 0',
])('stops what loops too long: %s', (expression) => {
  expect(() => evaluate(expression)).toThrow('it loops over more than 1000000 items');
  expect(evaluate('context.few.all(a, a > 0)')).toBe(true);
});

test.each([
  `["ab"]${'.map(a, a + a)'.repeat(40)} == []`,
  `[[1]]${'.map(a, a + a)'.repeat(40)} == []`,
  `[{"k": "ab"}]${'.map(a, {"k": [a.k, a.k].join()})'.repeat(40)} == []`,
  `[b"ab"]${'.map(a, bytes(a.hex()))'.repeat(40)} == [] || true`,
])('stops what grows without end: %#', (expression) => {
  expect(() => evaluate(expression)).toThrow('it copies more than 64 MiB');
});

test.each([
  '10 - (4 - 3) == 9 && (1 + 2) * 3 == 9 && -(1 + 2) == -3',
  '!(true && false) && (false ? 1 : true ? 2 : 3) == 2',
  '0.1234567891234 + 0.0 == 0.1234567891234 && r"a\\(" + ")" == "a\\\\()"',
  'has((context).tags.a) && !has(context.tags.b) && 1 in [1] // a comment',
])('keeps the meaning of %s', (expression) => {
  expect(evaluate(expression)).toBe(true);
});

test.each([
  ['context[context.secret]', 'No such key'],
  ['"a".matches(context.secret)', 'error parsing regexp'],
  ['duration(context.secret) > duration("1s")', 'Invalid duration string'],
  ['bool(context.secret)', 'bool() conversion error'],
  ['context.tags.missing', 'No such key: missing'],
  ['context.secret > 1', 'no such overload: dyn<string> > int'],
])('an error quotes no value: %s', (expression, cause) => {
  expect(() => evaluate(expression)).toThrow(
    expect.objectContaining({ message: `cannot be evaluated: ${cause}` }),
  );
});
