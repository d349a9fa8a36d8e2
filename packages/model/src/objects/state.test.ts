import { expect, test } from 'vitest';
import { LABEL } from './keys.ts';
import { stateOf } from './state.ts';

const going = { metadata: { deletionTimestamp: 'now' } };
const wasReady = { status: { conditions: [{ type: 'Ready', status: 'True' }] } };

test.each([
  ['Creating', {}, false, ['NotReady']],
  ['Ready', {}, true, []],
  ['Ready', {}, true, ['Deleting']],
  ['Unready', wasReady, false, ['NotReady']],
  ['Unready', { status: { leafwardState: 'Unready' } }, false, ['NotReady']],
  ['Blocked:ProviderError', {}, true, ['ProviderError']],
  ['Blocked:Error', {}, false, ['Error', 'NotReady']],
  ['Released', { metadata: { labels: { [LABEL.released]: 'true' } } }, true, []],
  ['Deleting', going, false, ['Deleting', 'DependentsRemain']],
  ['Stuck:InUse', going, false, ['InUse', 'DependentsRemain']],
])('%s: %j, ready %s, with %j', (want, object, isReady, reasons) => {
  const blockers = reasons.map((reason) => ({ reason }));
  expect(stateOf({ metadata: {}, ...object }, isReady, blockers)).toBe(want);
});
