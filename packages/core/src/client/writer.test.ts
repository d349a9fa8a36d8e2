import { expect, test } from 'vitest';
import { digestsOf } from './writer.ts';

const object = (kind, data) => ({ apiVersion: 'v1', kind, metadata: { name: 'a' }, data });

test('the digests follow names and values, in any order of fields', () => {
  const digests = (data) => digestsOf(object('ConfigMap', data));
  expect(digests({ a: '1', b: '2' })).toEqual(digests({ b: '2', a: '1' }));
  expect(digests({ a: '1' }).names).toBe(digests({ a: '2' }).names);
  expect(digests({ a: '1' }).values).not.toBe(digests({ a: 1 }).values);
  expect(digests({ a: '1', b: '2' }).names).not.toBe(digests({ a: '1' }).names);
});

test("a Secret's digests tell nothing of its values", () => {
  expect(digestsOf(object('Secret', { a: 'b25l' }))).toEqual(digestsOf(object('Secret', { a: 'dHdv' })));
});
