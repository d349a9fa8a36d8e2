import { setImmediate } from 'node:timers/promises';
import { describe, test } from 'vitest';
import { expect } from './expect.ts';

describe.concurrent('an attempt that fails, and is caught', () => {
  let neighbourStarted;
  let attemptStarted;
  const [neighbour, attempt] = [
    new Promise((resolve) => {
      neighbourStarted = resolve;
    }),
    new Promise((resolve) => {
      attemptStarted = resolve;
    }),
  ];

  test('fails for the test that made it', async () => {
    await neighbour;
    const accepted = setImmediate().then(() => setImmediate('accepted'));
    const assertion = expect(accepted).rejects.toThrow('refused');
    attemptStarted();
    expect(await assertion.catch(String)).toMatch(/instead of rejecting/);
  });

  test('does not fail a neighbour that ends meanwhile', async () => {
    neighbourStarted();
    await attempt;
  });
});
