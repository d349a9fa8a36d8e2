import { expect, test } from 'vitest';
import { applyMergePatch, mergePatchBetween } from './merge-patch.ts';

test('null removes, undefined says nothing, a list is replaced, and the target stays as it is', () => {
  const target = { a: { gone: 1, kept: 1, list: [1, 2] } };
  const patched = applyMergePatch(target, { a: { gone: null, kept: undefined, list: [3] }, b: undefined });
  expect(patched).toStrictEqual({ a: { kept: 1, list: [3] } });
  expect(target).toEqual({ a: { gone: 1, kept: 1, list: [1, 2] } });
  expect(mergePatchBetween(target, patched)).toEqual({ a: { gone: null, list: [3] } });
  expect(mergePatchBetween(target, structuredClone(target))).toBeUndefined();
});
