import { expect, test } from 'vitest';
import { shrink } from './shrink.ts';

test('a failing walk shrinks to the steps that it needs', async () => {
  const steps = Array.from({ length: 20 }, (_, index) => index);
  const fails = async (fewer) => [3, 11, 12].every((step) => fewer.includes(step));
  expect(await shrink(steps, fails, Number.POSITIVE_INFINITY)).toEqual([3, 11, 12]);
});
