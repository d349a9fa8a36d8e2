import { expect, test } from 'vitest';
import { upgradedManagers } from './managed-fields.ts';

const cases = [
  { rule: 'drops Resources mode', given: ['crossplane', 'provider'], want: ['provider', 'ours'] },
  { rule: "drops Leafward's Resources mode", given: ['leafward'], want: ['ours'] },
  { rule: 'drops a renamed Crossplane', given: ['crossplane-1.17'], want: ['ours'] },
  { rule: 'never leaves the list empty', given: [], want: ['ours'] },
  { rule: "finishes Crossplane's upgrade", given: ['ours', 'before-first-apply'], want: ['ours'] },
  { rule: 'leaves what was applied before', given: ['ours', 'crossplane'], want: undefined },
  { rule: 'leaves what only others wrote', given: ['kubectl'], want: undefined },
];

test.each(cases)('$rule', ({ given, want }) => {
  const entries = given.map((manager) => ({ manager }));
  expect(upgradedManagers(entries, 'ours', 'v1')).toEqual(
    want?.map((manager) => expect.objectContaining({ manager })),
  );
});

test('leaves the owners of the status', () => {
  expect(upgradedManagers([{ manager: 'crossplane', subresource: 'status' }], 'ours', 'v1')).toBeUndefined();
});
