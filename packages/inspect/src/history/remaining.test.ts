import { expect, test } from 'vitest';
import { withRemaining } from './select.ts';

const record = { resources: ['destroyed', 'removed', 'released'].map((fate) => ({ uid: fate, fate })) };

test.each([
  ['all has gone', [], undefined],
  ['what was let go stays', ['released'], undefined],
  ['configuration alone keeps no record open', ['removed'], undefined],
  ['configuration that waits has not gone', ['destroyed', 'removed', 'released'], ['destroyed', 'removed']],
])('%s', (_, existing, remaining) => {
  expect(withRemaining(record, new Set(existing)).remaining).toEqual(remaining);
});
