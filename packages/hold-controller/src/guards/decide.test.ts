import { expect, test } from 'vitest';
import { decideGuard } from './decide.ts';

const DELETED = { deletionTimestamp: '2026-01-01T00:00:00Z' };
const type = { apiVersion: 'example.org/v1', kind: 'Tenant' };

const guard = (metadata = {}, strategy = 'Blocking') => ({
  apiVersion: 'leafward.dev/v1alpha1',
  kind: 'DeletionGuard',
  metadata: { name: 'g', finalizers: ['leafward.dev/guarding'], ...metadata },
  spec: { subject: { ...type, name: 'a' }, dependents: [{ ...type, kind: 'Cluster' }], strategy },
});
const subject = (metadata = {}) => ({
  ...type,
  metadata: {
    name: 'a',
    uid: 'a',
    finalizers: ['leafward.dev/deletion-guard'],
    labels: { 'leafward.dev/held': 'a' },
    annotations: { 'leafward.dev/in-use-because': 'Cluster objects depend on it' },
    ...metadata,
  },
});
const usual = {
  guard: guard(),
  subject: subject(),
  dependents: [{ ...type, kind: 'Cluster', metadata: { name: 'c' } }],
  heedsFinalizer: false,
  isSubjectLeaving: false,
  hasLiveComposite: false,
  msUntilAlone: 0,
};
const leaving = { subject: subject(DELETED), isSubjectLeaving: true };
const [REFUSE, GUARD] = ['want [guarded,inUse]', 'want [guarded]'];
const LET_GO = ['want []', 'awaitMarks', 'removeFinalizer'];

test.each([
  { rule: "refuses another operator's subject", given: {}, steps: [REFUSE, 'awaitMarks'], ready: 'Guarding' },
  {
    rule: 'takes its finalizer before it holds',
    given: { guard: guard({ finalizers: [] }) },
    steps: ['patch', REFUSE, 'awaitMarks'],
    ready: 'Guarding',
  },
  {
    rule: "only delays a subject of Leafward's",
    given: { heedsFinalizer: true },
    steps: [GUARD, 'awaitMarks'],
    ready: 'Guarding',
  },
  {
    rule: 'refuses nothing without dependents',
    given: { dependents: [] },
    steps: [GUARD, 'awaitMarks'],
    ready: 'Available',
  },
  {
    rule: 'waits for its subject to exist',
    given: { subject: undefined, dependents: [] },
    steps: [GUARD],
    ready: 'Waiting',
  },
  {
    rule: 'keeps a deleted subject for its dependents',
    given: leaving,
    steps: [REFUSE],
    ready: 'DependentsRemain',
  },
  {
    rule: 'deletes them if it is Cascading',
    given: { ...leaving, guard: guard({}, 'Cascading') },
    steps: [GUARD],
    ready: 'DependentsRemain',
    deletes: true,
  },
  {
    rule: 'but not under a protected subject',
    given: {
      ...leaving,
      guard: guard({}, 'Cascading'),
      subject: subject({ ...DELETED, annotations: { 'leafward.dev/protected': 'true' } }),
    },
    steps: [GUARD],
    ready: 'DependentsRemain',
  },
  {
    rule: 'lets the subject go after the last',
    given: { ...leaving, dependents: [] },
    steps: ['want []', 'awaitMarks'],
    ready: 'Done',
  },
  {
    rule: 'deleted with its subject, lasts',
    given: { ...leaving, guard: guard(DELETED, 'Cascading') },
    steps: [GUARD],
    ready: 'DependentsRemain',
    deletes: true,
  },
  {
    rule: 'and goes when its work is done',
    given: { ...leaving, guard: guard(DELETED), dependents: [] },
    steps: LET_GO,
  },
  {
    rule: 'deleted while it refuses, goes on refusing',
    given: { guard: guard(DELETED) },
    steps: [REFUSE],
    ready: 'DependentsRemain',
  },
  {
    rule: 'until the last dependent is gone',
    given: { guard: guard(DELETED), dependents: [] },
    steps: LET_GO,
  },
  {
    rule: 'or it is told to let go',
    given: { guard: guard({ ...DELETED, annotations: { 'leafward.dev/allow-orphan': 'true' } }) },
    steps: LET_GO,
  },
  {
    rule: 'lets go when its composite prunes it',
    given: { guard: guard(DELETED), hasLiveComposite: true },
    steps: LET_GO,
  },
  {
    rule: 'lets go if it never refused',
    given: { guard: guard(DELETED), subject: subject({ annotations: {} }) },
    steps: LET_GO,
  },
  {
    rule: 'that only delays lets go when deleted alone',
    given: { guard: guard(DELETED), heedsFinalizer: true },
    steps: LET_GO,
  },
  {
    rule: 'after waiting for the rest of a bulk delete',
    given: { guard: guard(DELETED), heedsFinalizer: true, msUntilAlone: 500 },
    steps: [GUARD, 'awaitMarks'],
    ready: 'Guarding',
  },
])('a guard $rule', ({ given, steps, ready, deletes = false }) => {
  const plan = decideGuard({ ...usual, ...given });
  expect(
    plan.steps.map(({ action, wants }) => (wants ? `want [${wants.map(({ mark }) => mark)}]` : action)),
  ).toEqual(steps);
  expect([plan.ready?.reason, !!plan.deletesDependents]).toEqual([ready, deletes]);
});
