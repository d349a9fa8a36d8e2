import { expect, test } from 'vitest';
import { compareVersions } from './resource-version.ts';

test.each([
  ['10', '9', 1],
  ['9007199254740992', '9007199254740993', -1],
  ['7', '7', 0],
  ['r.7', 'r.7', 0],
  ['r.8', 'r.7', Number.NaN],
  ['08', '9', Number.NaN],
  [undefined, undefined, Number.NaN],
])('%s against %s is %d', (a, b, sign) => {
  expect(Math.sign(compareVersions(a, b))).toBe(sign);
});
