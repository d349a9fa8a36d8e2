import { ANNOTATION, annotationOf, applyMergePatch, FINALIZER, refOf } from '@leafward/model';
import { formerCompositeOf } from '@leafward/model/api';
import { expect, test } from 'vitest';
import { standingOf } from '../children.ts';
import { composite, definition, NO_CHILDREN, resource } from '../objects.fixture.ts';
import { decideGrace } from './clock.ts';
import { decideRelease, decideTakeUp } from './hand-over.ts';

const [NOW, PAST, SOON] = ['12:00', '11:00', '12:30'].map((time) => `2027-01-01T${time}:00Z`);
const HOUR_MS = 3_600_000;
const db = resource('db');
const children = { ...NO_CHILDREN, owned: [db] };
const api = { ...definition(), deleteGraceMs: HOUR_MS };
const selection = { compositionRef: { name: 'small' }, compositionRevisionRef: { name: 'small-1' } };
const former = {
  ...composite(
    { size: 1, ...selection, resourceRefs: [refOf(db)] },
    {
      deletionTimestamp: PAST,
      labels: { team: 'a' },
      annotations: { [ANNOTATION.uid]: 'shop-uid', note: 'b' },
    },
  ),
  status: { id: 'db-1', conditions: [], observedGeneration: 1 },
};
const released = applyMergePatch(decideRelease({ definition: api, composite: former, children }).released, {
  metadata: { uid: 'released-uid' },
});
const namesake = (spec = {}, metadata = {}) => composite(spec, { uid: 'new-uid', ...metadata });

test("a ReleasedComposite lists the resources, and has the composite's labels only in its record", () => {
  expect(released.spec.resourceRefs).toEqual([refOf(db)]);
  expect(released.metadata.labels.team).toBeUndefined();
  const { metadata, spec } = formerCompositeOf(released);
  expect([metadata.labels, metadata.annotations, spec]).toEqual([
    { team: 'a' },
    { note: 'b' },
    { size: 1, ...selection },
  ]);
});

test('it never adopts what an orphan delete of the composite has let go', () => {
  const labels = { 'crossplane.io/composite': 'shop' };
  const loose = (releaser) =>
    resource('db', {}, { labels, ownerReferences: [], annotations: { [ANNOTATION.releasedBy]: releaser } });
  expect(['shop-uid', 'other'].map((uid) => standingOf(loose(uid), released))).toEqual(['released', 'loose']);
});

test.each([
  { rule: 'starts once the name is free', want: ['2027-01-01T13:00:00Z', false] },
  { rule: 'does not start while the composite is there', namesake: former, want: [undefined, false] },
  { rule: 'has no end after a bad value', graceMs: undefined, want: [undefined, false] },
  { rule: 'keeps its deadline', deadline: SOON, want: [SOON, false] },
  { rule: 'ends at the deadline', deadline: PAST, want: [PAST, true] },
  { rule: 'never ends at an unreadable deadline', deadline: 'friday', want: ['friday', false] },
  {
    rule: 'waits for a composite that was applied in time',
    deadline: PAST,
    namesake: namesake(),
    want: [PAST, false],
  },
  {
    rule: "does not wait for a claim's composite",
    deadline: PAST,
    namesake: namesake({ claimRef: { ...refOf(db), namespace: 'a' } }),
    want: [PAST, true],
  },
  {
    rule: 'waits while it is protected',
    deadline: PAST,
    annotations: { [ANNOTATION.protected]: 'true' },
    want: [PAST, false],
  },
])('the grace $rule', ({ deadline, annotations, want, ...given }) => {
  const plan = decideGrace({
    composite: applyMergePatch(released, {
      metadata: { annotations: { [ANNOTATION.deleteAfter]: deadline, ...annotations } },
    }),
    children,
    graceMs: HOUR_MS,
    terminatingNamespaces: new Set(),
    now: Date.parse(NOW),
    ...given,
  });
  expect([annotationOf(plan.composite, ANNOTATION.deleteAfter), plan.hasExpired]).toEqual(want);
});

test.each([
  { rule: 'its Composition and its revision', want: selection },
  {
    rule: 'no revision that is gone',
    hasRevision: false,
    want: { compositionRef: selection.compositionRef },
  },
  {
    rule: 'no choice if it names another',
    spec: { compositionRef: { name: 'big' } },
    want: { compositionRef: { name: 'big' } },
  },
])('the namesake gets the resources, the status and $rule', ({ spec, hasRevision = true, want }) => {
  const plan = decideTakeUp({ definition: api, composite: namesake(spec), released, children, hasRevision });
  expect(plan.composite.spec).toEqual({ ...want, resourceRefs: [refOf(db)] });
  expect([plan.composite.metadata.finalizers, plan.status]).toEqual([[FINALIZER.composite], { id: 'db-1' }]);
  expect(annotationOf(plan.released, ANNOTATION.takenBy)).toBe('new-uid');
});

test('the namesake also takes what a restore has cut loose, before the ReleasedComposite can adopt it and go', () => {
  const loose = { ...NO_CHILDREN, loose: [db] };
  const plan = decideTakeUp({
    definition: api,
    composite: namesake(),
    released,
    children: loose,
    hasRevision: true,
  });
  expect(plan.children).toEqual([db]);
});
