import { describe, expect, test } from 'vitest';
import { decide } from './decide.ts';

const apiVersion = 'example.org/v1';
const OURS = 'finalizer.apiextensions.crossplane.io';
const NOW = Date.parse('2030-01-01T12:00:00Z');
const DELETED = '2030-01-01T00:00:00Z';
const compositeType = { apiVersion, kind: 'XApp' };
const bound = { 'leafward.dev/binding': 'claim-1' };

const claim = ({ spec = {}, annotations = {}, status = undefined, ...metadata } = {}) => ({
  apiVersion,
  kind: 'App',
  metadata: {
    name: 'shop',
    namespace: 'team',
    uid: 'claim-1',
    generation: 2,
    finalizers: [OURS],
    annotations: { ...bound, ...annotations },
    ...metadata,
  },
  spec: { resourceRef: { ...compositeType, name: 'shop-x' }, ...spec },
  status,
});
const deleted = (given = {}) => claim({ deletionTimestamp: DELETED, ...given });
const composite = ({ spec = {}, annotations = {}, ...metadata } = {}) => ({
  ...compositeType,
  metadata: {
    name: 'shop-x',
    uid: 'xr-1',
    generation: 1,
    annotations: { ...bound, ...annotations },
    ...metadata,
  },
  spec: { claimRef: { apiVersion, kind: 'App', namespace: 'team', name: 'shop' }, ...spec },
  status: { observedGeneration: 1 },
});
const released = (deleteAfter, pending = undefined) =>
  composite({
    labels: { 'leafward.dev/released': 'true' },
    annotations: { 'leafward.dev/delete-after': deleteAfter, 'leafward.dev/grace-pending': pending },
  });
const owner = { apiVersion, kind: 'App', name: 'shop', uid: 'claim-1', controller: true };
const anchor = (metadata = {}) => ({
  kind: 'ClaimAnchor',
  metadata: { name: 'claim-1', ownerReferences: [owner], ...metadata },
});
const namespace = (metadata = {}) => ({
  metadata: { uid: 'ns-1', creationTimestamp: '2029-01-01T00:00:00Z', ...metadata },
});

const compositionOf = (name) => ({
  apiVersion: 'apiextensions.crossplane.io/v1',
  kind: 'Composition',
  metadata: { name, uid: name, labels: { colour: name } },
  spec: { compositeTypeRef: compositeType },
});
/** Each of these Compositions has one revision. */
const catalogOf = (names) => ({
  composition: compositionOf,
  compositions: () => names.map(compositionOf),
  revision: () => undefined,
  revisionsOf(name) {
    const { apiVersion, kind, spec } = compositionOf(name);
    const ownerReferences = [{ apiVersion, kind, name, uid: name, controller: true }];
    const revision = { metadata: { name: `${name}-1`, ownerReferences }, spec: { ...spec, revision: 1 } };
    return names.includes(name) ? [revision] : [];
  },
});

const planFor = ({ rules = {}, xrd = {}, ...given }) =>
  decide({
    definition: { xrd: { metadata: {} }, spec: xrd, composite: compositeType, ...rules },
    now: NOW,
    claim: claim(),
    namespace: namespace(),
    naming: [composite()],
    anchors: [anchor()],
    sawForeground: false,
    leftResources: [],
    compositeNamed: () => undefined,
    catalog: catalogOf([]),
    connectionSecretAt: () => undefined,
    ...given,
  });

function describeStep(step) {
  const marks = step.patch?.metadata;
  if (marks?.labels && 'leafward.dev/released' in marks.labels)
    return marks.labels['leafward.dev/released']
      ? `release until ${marks.annotations['leafward.dev/delete-after']}${marks.annotations['leafward.dev/grace-pending'] ? ' or later' : ''}`
      : 'unrelease';
  const { kind } = step.object ?? step.manifest;
  return [step.do, kind, step.propagation].filter(Boolean).join(' ');
}

const LET_GO = ['retireSecrets App', 'removeFinalizer App', 'dropAnchor ClaimAnchor'];
const FOREGROUND = ['patch App', 'delete XApp Foreground'];
const going = composite({ deletionTimestamp: DELETED });

test.each([
  {
    rule: 'deletes its composite, and lets go before the anchor does',
    want: ['delete XApp Background', ...LET_GO],
  },
  {
    rule: 'waits for the finalizer of another',
    claim: deleted({ finalizers: [OURS, 'backup'] }),
    want: [],
    is: 'deleting',
  },
  {
    rule: 'waits while it is protected',
    claim: deleted({ annotations: { 'leafward.dev/protected': 'true' } }),
    want: [],
    is: 'deleting',
  },
  {
    rule: 'records a foreground request',
    claim: deleted({ finalizers: [OURS, 'foregroundDeletion'] }),
    want: FOREGROUND,
  },
  {
    rule: 'records that even while paused',
    claim: deleted({
      finalizers: [OURS, 'foregroundDeletion'],
      annotations: { 'crossplane.io/paused': 'true' },
    }),
    want: ['patch App'],
    is: 'paused',
  },
  { rule: 'heeds a foreground request that only the watch showed', sawForeground: true, want: FOREGROUND },
  {
    rule: 'reads an erased foreground request from the anchor',
    anchors: [anchor({ deletionTimestamp: DELETED })],
    want: FOREGROUND,
  },
  {
    rule: "does not take its namespace's delete of the anchor for one",
    anchors: [anchor({ deletionTimestamp: DELETED })],
    namespace: namespace({ deletionTimestamp: DELETED }),
    want: ['delete XApp Background', ...LET_GO],
  },
  {
    rule: 'outlives its composite under Foreground',
    claim: deleted({ spec: { compositeDeletePolicy: 'Foreground' } }),
    naming: [going],
    want: [],
    is: 'deleting',
  },
  {
    rule: 'lets go once that has gone',
    claim: deleted({ spec: { compositeDeletePolicy: 'Foreground' } }),
    naming: [],
    want: LET_GO,
  },
  { rule: 'never deletes twice', naming: [going], want: LET_GO },
  {
    rule: 'counts a grace from when it goes',
    rules: { deleteGraceMs: 3_600_000 },
    want: ['release until 2030-01-01T13:00:00Z', 'event XApp', ...LET_GO],
  },
  {
    rule: 'starts no grace under the finalizer of another',
    claim: deleted({ finalizers: [OURS, 'backup'] }),
    rules: { deleteGraceMs: 3_600_000 },
    want: [],
    is: 'deleting',
  },
  {
    rule: 'leaves the grace pending while the collector holds it',
    claim: deleted({ finalizers: [OURS, 'foregroundDeletion'] }),
    rules: { deleteGraceMs: 3_600_000 },
    want: ['patch App', 'release until 2030-01-01T13:00:00Z or later', 'event XApp', ...LET_GO],
  },
  {
    rule: 'gives back the grace that an outage has used up',
    naming: [released(DELETED)],
    rules: { deleteGraceMs: 3_600_000 },
    want: ['release until 2030-01-01T13:00:00Z or later', ...LET_GO],
  },
  {
    rule: 'leaves a grace that has just begun',
    naming: [released('2030-01-01T12:59:59Z')],
    rules: { deleteGraceMs: 3_600_000 },
    want: LET_GO,
  },
  {
    rule: 'releases for good under a grace that cannot be read',
    rules: { deleteGraceMs: Infinity },
    want: ['release until null', 'event XApp', ...LET_GO],
  },
  {
    rule: 'releases after an orphan delete',
    anchors: [anchor({ ownerReferences: [] })],
    want: ['release until null', 'event XApp', ...LET_GO],
  },
  {
    rule: 'passes down a protection that was lifted just before',
    naming: [
      composite({
        annotations: { 'leafward.dev/protected': 'true', 'leafward.dev/protected-by-claim': 'true' },
      }),
    ],
    want: ['patch XApp', 'delete XApp Background', ...LET_GO],
  },
  {
    rule: 'only frees its Secret once stripped of the finalizer',
    claim: deleted({ finalizers: ['foregroundDeletion'] }),
    want: ['retireSecrets App'],
  },
])('a deleted claim $rule', ({ want, is, ...given }) => {
  const { steps, state } = planFor({ claim: deleted(), ...given }).claim;
  expect([steps.map(describeStep), state?.is]).toEqual([want, is]);
});

test('a deleted claim deletes its own composite, and not a copy of it', () => {
  const [step] = planFor({ claim: deleted(), naming: [composite({ name: 'copy' }), composite()] }).claim
    .steps;
  expect(step.object.metadata.name).toBe('shop-x');
});

test.each([
  { rule: 'is released', anchors: [], want: ['release until null', 'event XApp'] },
  {
    rule: 'is released when the claim was stripped',
    want: ['release until null', 'event XApp', 'dropAnchor ClaimAnchor'],
  },
  {
    rule: 'is deleted then under an enforced policy',
    rules: { enforcedDeletePolicy: 'Foreground' },
    want: ['delete XApp Foreground', 'dropAnchor ClaimAnchor'],
  },
  {
    rule: 'is not deleted without proof of a delete',
    rules: { enforcedDeletePolicy: 'Foreground' },
    anchors: [],
    want: ['release until null', 'event XApp'],
  },
  {
    rule: 'waits for its deadline',
    anchors: [],
    naming: [released('2030-01-01T12:00:05Z')],
    want: [],
    inMs: 5_000,
  },
  {
    rule: 'is deleted at its deadline',
    anchors: [],
    naming: [released(DELETED)],
    want: ['delete XApp Background'],
  },
  {
    rule: 'has its grace pending if the claim was stripped, and another still holds it',
    claim: deleted({ finalizers: ['backup'] }),
    rules: { enforcedDeletePolicy: 'Foreground', deleteGraceMs: 3_600_000 },
    want: ['release until 2030-01-01T13:00:00Z or later', 'event XApp', 'dropAnchor ClaimAnchor'],
  },
  {
    rule: 'outlasts its deadline while the name is held',
    claim: deleted({ finalizers: ['foregroundDeletion'] }),
    anchors: [],
    naming: [released(DELETED, 'true')],
    want: [],
  },
  {
    rule: 'gets its whole grace once the name is free',
    rules: { deleteGraceMs: 3_600_000 },
    anchors: [],
    naming: [released(DELETED, 'true')],
    want: ['release until 2030-01-01T13:00:00Z'],
  },
  {
    rule: 'keeps the promised deadline if the XRD has lost its grace',
    anchors: [],
    naming: [released(DELETED, 'true')],
    want: [`release until ${DELETED}`],
  },
  {
    rule: 'is left alone if it never had one',
    anchors: [],
    naming: [composite({ annotations: { 'leafward.dev/binding': undefined } })],
    want: [],
  },
  {
    rule: 'is spared at its deadline once the claim is back',
    claim: claim(),
    naming: [released(DELETED)],
    want: [],
  },
])('a composite without its claim $rule', ({ want, inMs, ...given }) => {
  const { steps, nextDeadlineInMs } = planFor({ claim: undefined, ...given }).orphans;
  expect([steps.map(describeStep), nextDeadlineInMs]).toEqual([want, inMs]);
});

const left = ({ claimName = 'shop', isProtected = true, ...metadata } = {}) => ({
  apiVersion,
  kind: 'Database',
  metadata: {
    name: 'db',
    creationTimestamp: DELETED,
    labels: { 'crossplane.io/claim-name': claimName, 'crossplane.io/claim-namespace': 'team' },
    annotations: { 'leafward.dev/protected': `${isProtected}` },
    ownerReferences: [{ ...compositeType, name: 'shop-x', uid: 'xr-0', controller: true }],
    ...metadata,
  },
});
const APPLY = 'applyComposite XApp';

test.each([
  { rule: 'only applies when all is recorded', want: [APPLY] },
  {
    rule: 'records itself and its anchor before the composite',
    claim: claim({ finalizers: [], spec: { resourceRef: undefined } }),
    naming: [],
    anchors: [],
    want: ['patch App', 'create ClaimAnchor', APPLY],
  },
  {
    rule: 'replaces a deleted anchor only if it is still live',
    anchors: [anchor({ deletionTimestamp: DELETED })],
    want: ['confirmLive App', 'dropAnchor ClaimAnchor', 'create ClaimAnchor', APPLY],
  },
  {
    rule: 'keeps a deleted anchor in a namespace that admits no other',
    namespace: namespace({ deletionTimestamp: DELETED }),
    anchors: [anchor({ deletionTimestamp: DELETED })],
    want: [APPLY],
  },
  {
    rule: 'drops one there that would pass for the trace of an orphan delete',
    namespace: namespace({ deletionTimestamp: DELETED }),
    anchors: [anchor({ ownerReferences: [] })],
    want: ['confirmLive App', 'dropAnchor ClaimAnchor', APPLY],
  },
  {
    rule: 'makes no composite there without an anchor',
    namespace: namespace({ deletionTimestamp: DELETED }),
    anchors: [],
    naming: [],
    want: ['create ClaimAnchor', APPLY],
  },
  {
    rule: 'moves its anchor to the present API version',
    anchors: [anchor({ ownerReferences: [{ ...owner, apiVersion: 'example.org/v1beta1' }] })],
    want: ['patch ClaimAnchor', APPLY],
  },
  { rule: 'takes back a released composite', naming: [released(undefined)], want: ['unrelease', APPLY] },
  {
    rule: 'lists what protection kept in its next composite',
    naming: [],
    leftResources: [left()],
    want: ['create XApp'],
  },
  {
    rule: 'leaves unprotected leftovers to the sweep',
    naming: [],
    leftResources: [left({ isProtected: false })],
    want: [APPLY],
  },
  {
    rule: "leaves another claim's",
    naming: [],
    leftResources: [left({ claimName: 'other' })],
    want: [APPLY],
  },
  {
    rule: 'leaves those of an earlier namespace with its name',
    naming: [],
    leftResources: [left({ creationTimestamp: '2028-01-01T00:00:00Z' })],
    want: [APPLY],
  },
])('a live claim $rule', ({ want, ...given }) => {
  expect(planFor(given).claim.steps.map(describeStep)).toEqual([...want, 'removeFormerSecrets App']);
});

describe('the selection of a claim', () => {
  const [red, blue] = ['red', 'blue'].map((name) => ({ compositionRef: { name } }));
  const revision = (name) => ({ compositionRevisionRef: { name } });
  const colour = (name) => ({ compositionSelector: { matchLabels: { colour: name } } });
  const channel = (matchLabels) => ({ compositionRevisionSelector: { matchLabels } });
  const manual = { compositionUpdatePolicy: 'Manual' };
  const stable = { channel: 'stable' };

  test.each([
    {
      rule: 'mirrors the choice',
      own: colour('red'),
      theirs: { ...red, ...revision('r1') },
      up: { ...red, ...revision('r1') },
      down: { ...colour('red'), ...red },
    },
    { rule: 'passes a changed reference down', own: blue, theirs: red, down: blue },
    {
      rule: 'gets a removed reference back, and is told',
      own: {},
      theirs: red,
      up: red,
      down: red,
      says: /chosen earlier/,
    },
    {
      rule: 'is made again for a new selector without a reference',
      own: colour('blue'),
      theirs: red,
      down: colour('blue'),
      drop: { compositionRef: null },
    },
    {
      rule: 'yields to the XRD, and is told',
      xrd: { enforcedCompositionRef: { name: 'red' } },
      own: blue,
      theirs: red,
      up: red,
      down: {},
      says: /enforces Composition red/,
    },
    {
      rule: 'passes a pin down',
      own: { ...manual, ...revision('r1') },
      theirs: revision('r2'),
      down: { ...manual, ...revision('r1') },
    },
    {
      rule: 'cannot pin under Automatic, and is told',
      own: revision('r1'),
      theirs: revision('r2'),
      up: revision('r2'),
      down: {},
      says: /to Manual/,
    },
    { rule: 'does not get a removed revision selector back', own: {}, theirs: channel(stable), down: {} },
    {
      rule: "gets the XRD's default in its place",
      xrd: { defaultCompositionRevisionSelector: { matchLabels: stable } },
      own: {},
      theirs: channel({ channel: 'beta' }),
      up: channel(stable),
      down: channel(stable),
    },
    {
      rule: 'replaces a revision selector whole',
      own: channel({ ring: '1' }),
      theirs: channel(stable),
      down: channel({ ring: '1' }),
      drop: channel({ channel: null }),
    },
  ])('$rule', ({ xrd, own, theirs, up = {}, down, drop, says = /^$/ }) => {
    const edited = claim({ spec: own, status: { observedGeneration: 1 } });
    const { steps } = planFor({ xrd, claim: edited, naming: [composite({ spec: theirs })] }).claim;
    const patchOf = (kind) =>
      steps.find((step) => step.do === 'patch' && step.object.kind === kind)?.patch.spec;
    const { resourceRef, ...mirrored } = patchOf('App') ?? {};
    const { claimRef, ...passed } = steps.find((step) => step.do === 'applyComposite').manifest.spec;
    expect({ mirrored, passed, dropped: patchOf('XApp') }).toEqual({
      mirrored: up,
      passed: down,
      dropped: drop,
    });
    expect(steps.map(({ message }) => message).join('')).toMatch(says);
  });

  function recordedBy(given) {
    const catalog = catalogOf(['red', 'blue']);
    const { steps } = planFor({ xrd: { scope: 'LegacyCluster' }, catalog, ...given }).claim;
    const { resourceRef, ...recorded } = steps.find((step) => step.do === 'patch')?.patch.spec ?? {};
    return recorded;
  }

  test.each([
    { rule: 'what its composite will choose', own: colour('red'), want: { ...red, ...revision('red-1') } },
    { rule: 'the revision of the Composition that it names', own: blue, want: revision('blue-1') },
    { rule: 'nothing that would become a pin', own: manual, want: {} },
    { rule: 'nothing if no Composition fits', own: colour('green'), want: {} },
  ])('a new one records $rule', ({ own, want }) => {
    const fresh = claim({ finalizers: [], spec: { ...own, resourceRef: undefined } });
    expect(recordedBy({ claim: fresh, naming: [] })).toEqual(want);
  });

  // A switch to Manual pins what the claim shows, which would take the resources back a revision.
  test('follows a new revision before its composite has reported on that', () => {
    const own = claim({ spec: { ...red, ...revision('r1') }, status: { observedGeneration: 2 } });
    const theirs = composite({ generation: 2, spec: { ...red, ...revision('r2') } });
    expect(recordedBy({ claim: own, naming: [theirs] })).toEqual(revision('r2'));
  });

  test('is corrected in silence if the composite chose another revision than was expected', () => {
    const own = claim({ spec: { ...red, ...revision('r1') } });
    const { steps } = planFor({
      claim: own,
      naming: [composite({ spec: { ...red, ...revision('r2') } })],
    }).claim;
    expect(steps.map(describeStep)).toEqual(['patch App', APPLY, 'removeFormerSecrets App']);
  });
});
