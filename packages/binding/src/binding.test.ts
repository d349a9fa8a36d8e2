import { expect, test } from 'vitest';
import { decideBinding, derivedNames } from './binding.ts';

const type = { apiVersion: 'example.org/v1', kind: 'App' };
const claim = ({ name = 'shop', ref, binding } = {}) => ({
  ...type,
  metadata: { name, namespace: 'team', uid: 'claim-2', annotations: { 'leafward.dev/binding': binding } },
  spec: { resourceRef: ref && { ...type, kind: 'XApp', name: ref } },
});
const composite = (name, { claimName = 'shop', binding, namespaceUid, deletionTimestamp } = {}) => ({
  ...type,
  kind: 'XApp',
  metadata: {
    name,
    deletionTimestamp,
    annotations: { 'leafward.dev/binding': binding, 'leafward.dev/claim-namespace-uid': namespaceUid },
  },
  spec: { claimRef: { ...type, name: claimName, namespace: 'team' } },
});
const [first, second] = derivedNames(claim());

test.each([
  { rule: 'derives a name', claim: claim(), there: [], want: `new ${first}` },
  {
    rule: 'moves on when its derived name was taken first',
    claim: claim({ ref: first }),
    there: [composite(first, { claimName: 'other' })],
    want: `new ${second}`,
  },
  {
    rule: 'makes a missing composite again',
    claim: claim({ ref: 'x', binding: 'claim-2' }),
    there: [],
    want: 'new x',
  },
  {
    rule: 'waits for the composite of a restored claim',
    claim: claim({ ref: 'x', binding: 'claim-1' }),
    there: [],
    want: 'refused',
  },
  {
    rule: 'binds what Crossplane bound',
    claim: claim({ ref: 'x' }),
    there: [composite('x')],
    want: 'bound x',
  },
  {
    rule: 'takes back a composite in the same namespace',
    claim: claim(),
    there: [composite('x', { binding: 'claim-1', namespaceUid: 'ns-2' })],
    want: 'bound x',
  },
  {
    rule: 'leaves one from an earlier namespace of that name',
    claim: claim(),
    there: [composite('x', { binding: 'claim-1', namespaceUid: 'ns-1' })],
    want: `new ${first}`,
  },
  {
    rule: 'refuses to be aimed at that one',
    claim: claim({ ref: 'x' }),
    there: [composite('x', { binding: 'claim-1', namespaceUid: 'ns-1' })],
    want: 'refused',
  },
  {
    rule: 'binds a pair from one backup',
    claim: claim({ ref: 'x', binding: 'claim-1' }),
    there: [composite('x', { binding: 'claim-1', namespaceUid: 'ns-1' })],
    want: 'bound x',
  },
  {
    rule: 'waits for a predecessor',
    claim: claim(),
    there: [composite('x', { deletionTimestamp: 'now' })],
    want: 'awaitingTeardown x',
  },
])('a claim $rule', ({ claim, there, want }) => {
  const { state, name, composite } = decideBinding({
    claim,
    namespaceUid: 'ns-2',
    naming: there.filter(({ spec }) => spec.claimRef.name === 'shop'),
    compositeNamed: (wanted) => there.find(({ metadata }) => metadata.name === wanted),
  });
  expect(`${state} ${name ?? composite?.metadata.name ?? ''}`.trim()).toBe(want);
});

test('a derived name is a valid label, however long the claim is called', () => {
  for (const name of ['a'.repeat(63), `${'a'.repeat(57)}.b`]) {
    expect(derivedNames(claim({ name }))[0]).toMatch(/^a{57}[a-][a-z0-9]{5}$/);
  }
});

test('a composite whose create landed while the claim was being observed is its own, and gets no twin', () => {
  const late = composite(first, { binding: 'claim-2' });
  const binding = decideBinding({
    claim: claim({ ref: first, binding: 'claim-2' }),
    namespaceUid: 'ns-2',
    naming: [],
    compositeNamed: (name) => (name === first ? late : undefined),
  });
  expect(binding).toEqual({ state: 'bound', composite: late });
});
