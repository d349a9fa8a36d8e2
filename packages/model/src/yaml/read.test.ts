import { expect, test } from 'vitest';
import { KUBECTL_READS } from '../../test/kubectl-reads.js';
import { parseYaml, toYaml } from './index.ts';

test.each(KUBECTL_READS)(
  '%s is read as kubectl reads it, and written so that it reads back',
  (text, value) => {
    expect(parseYaml(`value: ${text}\n`, 'f')[0].value).toEqual({ value });
    expect(parseYaml(toYaml({ value }), 'f')[0].value).toEqual({ value });
  },
);

test('lines keep their numbers behind a list that is not indented', () => {
  const [document] = parseYaml('a:\n  b: [\n1,\n]\n  c: 2\n', 'f');
  expect(document.lineOf(['a', 'c'])).toBe(5);
});

test('a key named __proto__ is a field like any other', () => {
  const [{ value }] = parseYaml('__proto__: {admin: true}', 'f');
  expect(JSON.stringify(value)).toBe('{"__proto__":{"admin":true}}');
});
