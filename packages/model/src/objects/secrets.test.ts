import { expect, test } from 'vitest';
import { redact, secretValuesOf } from './secrets.ts';

test.each([
  ['as it is', 'hunter2', 'hunter2'],
  ['without the line break that its file ended in', 'hunter2\n', 'hunter2'],
  ['with its quotes and backslashes escaped', 'a"b\\c-d', 'a\\"b\\\\c-d'],
  ['with its line breaks escaped', 'BEGIN\nkey\nEND', 'BEGIN\\nkey\\nEND'],
  ["as Go's JSON writes it", 'a&b<c"d', 'a\\u0026b\\u003cc\\"d'],
])('a value that is quoted %s is redacted', (_, value, quoted) => {
  expect(redact(`Invalid value: "${quoted}"`, [value])).toBe('Invalid value: "[redacted]"');
});

test.each([
  ['Secret', ['key']],
  ['ConfigMap', []],
])('the secret values of a %s are %j', (kind, keys) => {
  const object = { apiVersion: 'v1', kind, metadata: { name: 'x' }, data: { key: 'dmFsdWU=' } };
  expect(Object.keys(secretValuesOf(object))).toEqual(keys);
});
