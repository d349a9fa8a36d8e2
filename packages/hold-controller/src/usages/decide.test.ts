import { expect, test } from 'vitest';
import { decideUsage, usageWants } from './decide.ts';

const end = (kind, name) => ({ apiVersion: 'v1', kind, resourceRef: { name } });
const ref = (name) => ({ apiVersion: 'v1', kind: 'Service', name, namespace: 'shop' });
const DELETED = { deletionTimestamp: '2026-01-01T00:00:00Z' };
const COMPOSED = { labels: { 'leafward.dev/owned': 'xr' }, ownerReferences: [{ uid: 'xr' }] };

const usage = ({ spec = {}, reason = '', observedGeneration = 1, ...metadata } = {}) => ({
  apiVersion: 'protection.crossplane.io/v1beta1',
  kind: 'Usage',
  metadata: {
    name: 'u',
    namespace: 'shop',
    generation: 1,
    finalizers: ['usage.apiextensions.crossplane.io'],
    annotations: { 'crossplane.io/usage-details': 'Service/web uses Service/db' },
    ...metadata,
  },
  spec: { of: end('Service', 'db'), by: end('Service', 'web'), ...spec },
  status: {
    conditions: [
      {
        type: 'Ready',
        status: 'True',
        lastTransitionTime: '2026-01-01T00:00:00Z',
        reason,
        observedGeneration,
      },
    ],
  },
});

const brief = (wants) => wants.map(({ mark, target }) => `${mark} ${target.name}`);

test.each([
  { rule: 'holds what it names', given: {}, want: ['inUse db'] },
  {
    rule: 'holds with a reason and no user',
    given: { spec: { by: undefined, reason: 'x' } },
    want: ['inUse db'],
  },
  {
    rule: 'holds nothing by an unresolved selector',
    given: { spec: { of: { apiVersion: 'v1', kind: 'Service', resourceSelector: {} } } },
    want: [],
  },
  {
    rule: 'tracks a user whose kind is not watched whole',
    given: { spec: { by: end('Secret', 'web') } },
    want: ['inUse db', 'tracked web'],
  },
  { rule: 'holds nothing once its user is gone', given: { reason: 'UserGone' }, want: [] },
  { rule: 'holds again once it is edited', given: { reason: 'UserGone', generation: 2 }, want: ['inUse db'] },
  { rule: 'holds while it is deleted and has its finalizer', given: DELETED, want: ['inUse db'] },
  { rule: 'holds nothing after that', given: { ...DELETED, finalizers: [] }, want: [] },
])('a Usage $rule', ({ given, want }) => {
  expect(brief(usageWants(usage(given)))).toEqual(want);
});

const [db, web] = ['db', 'web'].map((name) => ({ ref: ref(name), exists: true }));
const noUser = { ...web, exists: false };
const live = (given, rest) => ({ usage: usage(given), of: db, by: web, isLeaving: false, ...rest });
const deleted = (given, rest) => ({
  usage: usage({ ...DELETED, ...given }),
  user: ref('web'),
  msUntilAlone: 0,
  ...rest,
});
const LET_GO = ['want []', 'awaitMarks', 'removeFinalizer'];

test.each([
  {
    rule: 'is Ready only after its hold is written',
    observed: live({}, {}),
    steps: ['want [inUse db]', 'awaitMarks'],
    ready: 'Available',
  },
  {
    rule: 'stores its finalizer first',
    observed: live({ finalizers: [] }, {}),
    steps: ['want [inUse db]', 'patch', 'awaitMarks'],
    ready: 'Available',
  },
  { rule: "stores a selector's match", observed: live({}, { of: { match: {} } }), steps: ['patch'] },
  {
    rule: 'says that a selector matches nothing',
    observed: live({}, { by: {} }),
    steps: [],
    ready: 'Unresolved',
  },
  {
    rule: 'holds for a user that is yet to come',
    observed: live({}, { by: noUser }),
    steps: ['want [inUse db]', 'awaitMarks'],
    ready: 'Waiting',
  },
  {
    rule: 'deletes itself when its user has gone',
    observed: live({ reason: 'Available' }, { by: noUser }),
    steps: ['delete'],
  },
  {
    rule: 'of a live composite lets go only after its status is stored',
    observed: live({ ...COMPOSED, reason: 'Available' }, { by: noUser }),
    steps: ['want [inUse db]'],
    ready: 'UserGone',
  },
  {
    rule: 'of a composite that is leaving lets go at once',
    observed: live({ ...COMPOSED, reason: 'Available' }, { by: noUser, isLeaving: true }),
    steps: ['want []'],
    ready: 'UserGone',
  },
  { rule: 'that is deleted alone lets go', observed: deleted({}, {}), steps: LET_GO },
  {
    rule: 'first waits for the rest of a bulk delete',
    observed: deleted({}, { msUntilAlone: 500 }),
    steps: ['want [inUse db]'],
  },
  {
    rule: 'outlasts a user that is deleted with it',
    observed: deleted({}, { isUserLeaving: true }),
    steps: ['want [inUse db]'],
    ready: 'UserRemains',
  },
  {
    rule: 'goes on waiting once it has begun to',
    observed: deleted({ reason: 'UserRemains' }, {}),
    steps: ['want [inUse db]'],
    ready: 'UserRemains',
  },
  {
    rule: 'never waits for a user that waits for it',
    observed: deleted({}, { isUserLeaving: true, isAwaitedByUser: true }),
    steps: LET_GO,
  },
  {
    rule: 'lets go when that user is gone',
    observed: deleted({ reason: 'UserRemains' }, { user: undefined }),
    steps: LET_GO,
  },
])('a Usage $rule', ({ observed, steps, ready }) => {
  const plan = decideUsage(observed);
  expect(plan.steps.map(({ action, wants }) => (wants ? `want [${brief(wants)}]` : action))).toEqual(steps);
  expect(plan.ready?.reason).toBe(ready);
});
