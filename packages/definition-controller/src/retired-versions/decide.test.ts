import { expect, test } from 'vitest';
import { decide } from './decide.ts';

test.each([
  { rule: 'is finished after a retirement', want: 'finish' },
  { rule: 'is left to a collector that can read the object', retiredVersion: undefined, want: 'leave' },
  { rule: 'still waits for dependents', hasDependents: true, want: 'wait' },
  {
    rule: 'still waits for any other finalizer',
    finalizers: ['foregroundDeletion', 'backup'],
    want: 'leave',
  },
])('a foreground delete $rule', ({ finalizers = ['foregroundDeletion'], want, ...given }) => {
  const object = { metadata: { deletionTimestamp: 'now', finalizers } };
  expect(decide({ object, retiredVersion: 'example.org/v1', hasDependents: false, ...given })).toBe(want);
});
