import { expect, test } from 'vitest';
import { isProtected } from './holds.ts';

const PROTECTED = { 'leafward.dev/protected': 'true' };
const WITH_CAUSE = { ...PROTECTED, 'leafward.dev/protected-because': 'it has the annotation' };
const ownerReferences = [{ uid: 'parent', controller: true }];

test.each([
  { rule: 'a Pod that a person made', kind: 'Pod', annotations: PROTECTED, want: true },
  { rule: "a workload's Pod", kind: 'Pod', annotations: PROTECTED, ownerReferences, want: false },
  {
    rule: "a workload's Pod with a misspelt key",
    kind: 'Pod',
    annotations: { 'leafward.dev/protect': 'true' },
    ownerReferences,
    want: false,
  },
  {
    rule: 'a composed Pod',
    kind: 'Pod',
    annotations: WITH_CAUSE,
    labels: { 'leafward.dev/owned': 'parent' },
    ownerReferences,
    want: true,
  },
  {
    rule: "an operator's child that a person annotated",
    annotations: PROTECTED,
    ownerReferences,
    want: true,
  },
  {
    rule: "an operator's child with all its parent's marks",
    annotations: WITH_CAUSE,
    labels: { 'leafward.dev/held': 'parent' },
    ownerReferences,
    want: false,
  },
  {
    rule: 'an object restored from a backup, with the marks of its old UID',
    annotations: WITH_CAUSE,
    labels: { 'leafward.dev/held': 'old' },
    want: true,
  },
])('$rule is protected: $want', ({ kind = 'ConfigMap', rule: _, want, ...metadata }) => {
  expect(isProtected({ apiVersion: 'v1', kind, metadata: { name: 'x', uid: 'own', ...metadata } })).toBe(
    want,
  );
});
