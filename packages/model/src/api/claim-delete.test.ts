import { expect, test } from 'vitest';
import { compositeFateOf, deletePolicyOf } from './claim-delete.ts';

const deleted = (propagation) => ({ do: 'delete', propagation });

test.each([
  { rule: 'is deleted in the background by default', want: deleted('Background') },
  { rule: "follows the claim's policy", asked: 'Foreground', want: deleted('Foreground') },
  { rule: 'follows a foreground request', asked: 'Background', requested: true, want: deleted('Foreground') },
  {
    rule: 'follows the enforced policy above both',
    rules: { enforcedDeletePolicy: 'Background' },
    asked: 'Foreground',
    requested: true,
    want: deleted('Background'),
  },
  { rule: 'is released for a grace', rules: { deleteGraceMs: 9 }, want: { do: 'release', graceMs: 9 } },
  { rule: 'is deleted under a grace of zero', rules: { deleteGraceMs: 0 }, want: deleted('Background') },
  {
    rule: 'is released for good when abandoned',
    rules: { deleteGraceMs: 9 },
    abandoned: true,
    want: { do: 'release' },
  },
  {
    rule: 'is deleted when abandoned under an enforced policy',
    rules: { enforcedDeletePolicy: 'Foreground' },
    abandoned: true,
    want: deleted('Foreground'),
  },
])("a deleted claim's composite $rule", ({ rules = {}, asked, requested = false, abandoned, want }) => {
  const policy = deletePolicyOf(rules, { spec: { compositeDeletePolicy: asked } }, requested);
  expect(compositeFateOf(rules, policy, abandoned)).toEqual(want);
});
