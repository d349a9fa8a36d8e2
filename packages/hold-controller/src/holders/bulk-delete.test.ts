import { afterEach, expect, test, vi } from 'vitest';
import { msUntilAlone } from './bulk-delete.ts';

afterEach(() => vi.useRealTimers());

test.each([
  {
    rule: 'waits 2 s from the very end of the second that the timestamp names',
    now: '00:00:10.999',
    want: 2_001,
  },
  { rule: 'does not wait again after a restart', now: '00:05:00', want: 0 },
  { rule: "does not wait out a clock that is far behind the API server's", now: '00:00:00', want: 0 },
])('a deleted Usage or guard $rule', ({ now, want }) => {
  vi.setSystemTime(`2026-01-01T${now}Z`);
  expect(msUntilAlone({ metadata: { deletionTimestamp: '2026-01-01T00:00:10Z' } })).toBe(want);
});
