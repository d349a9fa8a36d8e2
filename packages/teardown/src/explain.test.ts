import { FINALIZER, keyOf, refOf } from '@leafward/model';
import { describe, expect, test } from 'vitest';
import { snapshotOf, wired } from './cluster.fixture.ts';
import { explain, outlineOf, planDelete, rootCausesOf } from './index.ts';
import { composite, managed, object, tree, usage } from './objects.fixture.ts';

const SINCE = '2027-01-01T00:00:00Z';
const thing = (name, fields?) => managed('a.example.org/Thing', name, {}, fields);
const refers = (name, to, fields?) =>
  managed('a.example.org/Thing', name, { thingRef: { name: to } }, fields);
const deleting = (...finalizers) => ({ metadata: { deletionTimestamp: SINCE, finalizers } });
const inUse = { metadata: { labels: { 'crossplane.io/in-use': 'true' } } };
const failing = {
  status: { conditions: [{ type: 'Synced', status: 'False', message: 'quota', lastTransitionTime: SINCE }] },
};

/** The claim `team/app`, its composite `root`, and these beneath. */
function claimed(
  children,
  { engine = 'Leafward', policy = 'Background', claim: fields = {}, root = {} } = {},
) {
  const claim = object('example.org/App', 'app', {
    status: { observedGeneration: engine === 'Leafward' ? 1 : undefined, ...fields.status },
    metadata: { namespace: 'team', annotations: {}, ...fields.metadata },
    spec: { compositeDeletePolicy: policy, resourceRef: refOf(composite('root')) },
  });
  return [
    claim,
    ...wired(tree(composite('root', { ...root, spec: { claimRef: refOf(claim) } }), ...children), engine),
  ];
}

const xrd = (annotations) =>
  object('apiextensions.crossplane.io/CompositeResourceDefinition', 'xthings', {
    annotations,
    spec: {
      group: 'example.org',
      names: { kind: 'XThing', plural: 'xthings' },
      claimNames: { kind: 'App', plural: 'apps' },
      versions: [{ name: 'v1', served: true, referenceable: true }],
    },
  });

const guard = (strategy) =>
  object('leafward.dev/DeletionGuard', 'g', {
    spec: {
      subject: refOf(composite('root')),
      dependents: [{ apiVersion: 'b.org/v1', kind: 'Widget' }],
      strategy,
    },
  });

const causeLines = (causes) =>
  causes.map(({ object, reason, remedies }) =>
    [object.name, reason, ...remedies.map((it) => `${it.verb} ${it.object.name}`)].join(', '),
  );

describe('plan', () => {
  const chain = [refers('a', 'b'), thing('b', { spec: { deletionPolicy: 'Orphan' } })];
  const plan = (objects, foreground = false) => planDelete(snapshotOf(objects), objects[0], foreground);

  test.each([
    {
      rule: 'a claim goes at once in the background',
      objects: claimed(chain),
      waves: ['removed app, destroyed a', 'retained b', 'removed root'],
    },
    {
      rule: 'and last in the foreground',
      objects: claimed(chain),
      foreground: true,
      waves: ['destroyed a', 'retained b', 'removed root', 'removed app'],
    },
    {
      rule: "an XRD's enforced policy wins",
      objects: [...claimed([]), xrd({ 'leafward.dev/enforced-delete-policy': 'Foreground' })],
      waves: ['removed root', 'removed app'],
    },
    {
      rule: 'a grace releases the composite',
      objects: [...claimed(chain), xrd({ 'leafward.dev/delete-grace': '24h' })],
      waves: ['released root, removed app'],
    },
    {
      rule: 'Crossplane takes everything at once, however the claim is deleted',
      objects: claimed(chain, { engine: 'Crossplane' }),
      foreground: true,
      waves: ['removed app, removed root, destroyed a, retained b'],
    },
    {
      rule: 'Crossplane heeds a Usage',
      objects: claimed([thing('a'), thing('b', inUse), usage('u', thing('b'), thing('a'))], {
        engine: 'Crossplane',
        policy: 'Foreground',
      }),
      waves: ['destroyed a', 'removed u', 'destroyed b', 'removed root', 'removed app'],
    },
    {
      rule: 'an XRD takes its instances',
      objects: [xrd({ 'leafward.dev/delete-strategy': 'Cascading' }), ...claimed([thing('a')])],
      waves: ['removed app, destroyed a', 'removed root', 'removed xthings'],
    },
    {
      rule: "a namespace's owned objects keep their order",
      objects: [
        object('Namespace', 'team'),
        ...claimed([
          refers('a', 'b', { metadata: { namespace: 'team' } }),
          thing('b', { metadata: { namespace: 'team' } }),
        ]),
      ],
      waves: ['removed app, destroyed a', 'destroyed b', 'destroyed team, removed root'],
    },
    {
      rule: 'a namespace stays with what is released in it, also from another nested composite',
      objects: claimed(
        [
          tree(composite('x'), object('Namespace', 'data')),
          tree(
            composite('y'),
            object('PersistentVolumeClaim', 'c', {
              metadata: { namespace: 'data' },
              annotations: { 'leafward.dev/on-owner-delete': 'Release' },
            }),
          ),
        ],
        { policy: 'Foreground' },
      ),
      waves: ['released c, released data, removed y, removed x', 'removed root', 'removed app'],
    },
    {
      rule: 'a cascading guard goes first',
      objects: [
        ...wired(tree(composite('root'), thing('a'))),
        guard('Cascading'),
        object('b.org/Widget', 'w'),
      ],
      waves: ['destroyed w', 'destroyed a', 'removed root'],
    },
    {
      rule: 'a blocking guard stops it',
      objects: [
        ...wired(tree(composite('root'), thing('a'))),
        guard('Blocking'),
        object('b.org/Widget', 'w'),
      ],
      waves: [],
      blocked: ['root', 'a'],
      causes: ['w, InUse, delete w, patch g'],
    },
    {
      rule: 'a user elsewhere stops it part of the way',
      objects: [
        ...claimed([refers('a', 'b'), thing('b', inUse)]),
        usage('u', thing('b'), thing('far')),
        thing('far'),
      ],
      waves: ['removed app, destroyed a'],
      blocked: ['root', 'b'],
      causes: ['far, InUse, delete far, delete u'],
    },
    {
      rule: 'protection refuses it whole',
      objects: claimed(chain, { claim: { metadata: { annotations: { 'leafward.dev/protected': 'true' } } } }),
      waves: [],
      causes: ['app, Protected, annotate app'],
    },
  ])('$rule', ({ objects, foreground, waves, blocked = [], causes = [] }) => {
    const got = plan(objects, foreground);
    expect(
      got.waves.map((wave) => wave.map(({ outcome, object }) => `${outcome} ${object.name}`).join(', ')),
    ).toEqual(waves);
    expect(got.blocked.map(({ object }) => object.name)).toEqual(blocked);
    expect(causeLines(got.causes)).toEqual(causes);
  });

  test('warns of what Crossplane would take from under its user', () => {
    expect(plan(claimed(chain, { engine: 'Crossplane' }))).toMatchObject({
      engine: 'Crossplane',
      warnings: ['Thing b is deleted while Thing a needs it (spec.forProvider.thingRef)'],
    });
    expect(plan(claimed(chain))).toMatchObject({ engine: 'Leafward', warnings: [] });
  });

  test('warns of what deleting a composed resource by hand would do', () => {
    const objects = claimed(chain);
    expect(planDelete(snapshotOf(objects), objects.at(-1), false).warnings).toEqual([
      'XThing root would make a new Thing in its place',
      'Thing b is deleted while Thing a needs it (spec.forProvider.thingRef)',
    ]);
  });

  test('says when it cannot see everything', () => {
    const [claim, root] = claimed(chain);
    expect(planDelete(snapshotOf([claim], [keyOf(root)]), claim, false).warnings).toEqual([
      expect.stringContaining('incomplete'),
    ]);
  });
});

describe('why', () => {
  const going = (children, others = []) => [
    ...claimed(children, { policy: 'Foreground', claim: deleting(), root: deleting() }),
    ...others,
  ];
  const dependsOn = (name) => ({ annotations: { 'leafward.dev/depends-on': name } });
  const record = {
    ...object('a.example.org/ProviderConfigUsage', 'r'),
    providerConfigRef: { name: 'config' },
    resourceRef: refOf(thing('far')),
  };

  test.each([
    {
      rule: "a provider's error, and not what waits behind it",
      objects: going([refers('a', 'b', { ...deleting(), ...failing }), thing('b')]),
      causes: ['a, ProviderError, describe a, patch a'],
    },
    {
      rule: 'a provider that is silent',
      objects: going([thing('a', deleting())]),
      causes: ['a, Deleting, describe a'],
    },
    {
      rule: "what refers to one of Leafward's own resources",
      objects: going(
        [managed('git.leafward.dev/Repository', 'repo', {}, deleting())],
        [managed('git.leafward.dev/File', 'file', { repositoryRef: { name: 'repo' } })],
      ),
      causes: ['file, InUse, delete file'],
    },
    {
      rule: "the ways past a failure of one of Leafward's own resources",
      objects: going([managed('git.leafward.dev/Repository', 'repo', {}, { ...deleting(), ...failing })]),
      causes: ['repo, ProviderError, retry repo, release repo'],
    },
    {
      rule: 'a finalizer in a nested composite',
      objects: going([tree(composite('x', deleting()), thing('a', deleting('example.org/backup')))]),
      causes: ['a, ExternalFinalizer, patch a'],
    },
    {
      rule: 'a pause',
      objects: going([
        thing('a', { ...deleting(FINALIZER.managed), annotations: { 'crossplane.io/paused': 'true' } }),
      ]),
      causes: ['a, Paused, annotate a'],
    },
    {
      rule: 'a declared cycle',
      objects: going([thing('a', dependsOn('b')), thing('b', dependsOn('a'))]),
      causes: ['a, Cycle, annotate b', 'b, Cycle, annotate a'],
    },
    {
      rule: 'a user elsewhere, by what it is part of',
      objects: going(
        [thing('a', inUse)],
        [usage('u', thing('a'), thing('far')), ...wired(tree(composite('other'), thing('far')))],
      ),
      causes: ['far, InUse, delete other, delete u'],
    },
    {
      rule: 'a user elsewhere that is stuck itself',
      objects: going(
        [thing('a', inUse)],
        [usage('u', thing('a'), thing('far')), thing('far', { ...deleting(), ...failing })],
      ),
      causes: ['far, ProviderError, describe far, patch far'],
    },
    {
      rule: 'the users of a ProviderConfig',
      objects: going(
        [object('a.example.org/ProviderConfig', 'config', deleting('in-use.crossplane.io'))],
        [record, thing('far')],
      ),
      causes: ['far, InUse, delete far'],
    },
    {
      rule: 'a refusal, which only the status knows of',
      objects: claimed([thing('a')], {
        policy: 'Foreground',
        claim: deleting(),
        root: {
          ...deleting(),
          status: { blockers: [{ kind: 'Thing', name: 'a', reason: 'Refused', message: 'no' }] },
        },
      }),
      causes: ['a, Refused, delete a'],
    },
    {
      rule: 'what keeps a live claim from being ready',
      objects: claimed([thing('a', failing), thing('b')]),
      causes: ['a, ProviderError'],
    },
    {
      rule: 'a claim that nobody has reported on',
      objects: claimed([thing('a')]),
      causes: ['app, NotReady'],
    },
    {
      rule: 'nothing',
      objects: claimed([thing('a')]).map((it) => ({
        ...it,
        status: { ...it.status, conditions: [{ type: 'Ready', status: 'True' }] },
      })),
      causes: ['app, Ready'],
    },
  ])('finds $rule', ({ objects, causes }) => {
    expect(causeLines(rootCausesOf(explain(snapshotOf(objects), objects[0])))).toEqual(causes);
  });

  test('on a healthy object that is held, suggests nothing that deletes', () => {
    const held = { ...xrd({}), metadata: { ...xrd({}).metadata, ...inUse.metadata } };
    const found = explain(snapshotOf([held, ...claimed([])]), held);
    expect(found).toMatchObject({
      message: expect.stringMatching(/^Ready, but a delete would be refused/),
      advisory: true,
    });
    expect(causeLines([found, ...found.causes])).toEqual([
      'xthings, InUse, plan delete xthings',
      'app, InUse',
    ]);
  });

  test('promises no teardown for a deadline that is not a time', () => {
    const released = composite('root', {
      annotations: { 'leafward.dev/delete-after': 'tomorrow' },
      metadata: { labels: { 'leafward.dev/released': 'true' } },
    });
    expect(explain(snapshotOf([released]), released).message).toMatch(/until someone deletes.*is not a time/);
  });

  test('gives the deadline and the way back of a released composite that is failing', () => {
    const released = composite('root', {
      ...failing,
      metadata: { labels: { 'leafward.dev/released': 'true' } },
      annotations: { 'leafward.dev/delete-after': SINCE },
    });
    expect(explain(snapshotOf([released]), released)).toMatchObject({
      message: expect.stringContaining(`until ${SINCE}`),
      remedies: [{ verb: 'restore' }],
      causes: [{ message: 'quota' }],
    });
  });

  test('starts from a resource that waits for its turn', () => {
    const objects = going([refers('a', 'b', { ...deleting(), ...failing }), thing('b')]);
    expect(explain(snapshotOf(objects), objects.at(-1))).toMatchObject({
      reason: 'DependentsRemain',
      causes: [{ resource: 'a', message: 'quota', since: SINCE }],
    });
  });

  test('falls back on the status for someone who may read only the claim', () => {
    const status = {
      blockers: [{ resource: 'x/a', kind: 'Thing', name: 'a', reason: 'Paused', since: SINCE }],
    };
    const [claim, root] = claimed([], { policy: 'Foreground', claim: { ...deleting(), status } });
    expect(causeLines(explain(snapshotOf([claim], [keyOf(root)]), claim).causes)).toEqual([
      'a, Paused, why root',
    ]);
  });
});

const PAUSED = { 'crossplane.io/paused': 'true' };

const pausedWith = (...finalizers) => ({ annotations: PAUSED, metadata: { finalizers } });
const pausedRoot = (finalizers, options = {}) =>
  claimed([thing('db')], { root: pausedWith(...finalizers), ...options });
const ours = [FINALIZER.composite];

test.each([
  ["a resource that has its provider's finalizer", claimed([thing('db', pausedWith(FINALIZER.managed))]), []],
  ['a resource that has none', claimed([thing('db', pausedWith())]), ['db']],
  ["a resource that has only another's", claimed([thing('db', pausedWith('example.org/backup'))]), ['db']],
  ['a composite', pausedRoot(ours), []],
  ['a composite in the foreground', pausedRoot(ours, { policy: 'Foreground' }), []],
  ['a composite that has lost its finalizer', pausedRoot([]), ['db']],
  ['the same in the foreground', pausedRoot([], { policy: 'Foreground' }), []],
  ["a composite of Crossplane's", pausedRoot(ours, { engine: 'Crossplane' }), []],
  [
    'the same, which the collector empties',
    pausedRoot(ours, { engine: 'Crossplane', policy: 'Foreground' }),
    ['db'],
  ],
])('what a plan destroys despite the pause of %s', (_, objects, destroyed) => {
  const planned = planDelete(snapshotOf(objects), objects[0], false).waves.flat();
  expect(planned.filter(({ outcome }) => outcome === 'destroyed').map(({ object }) => object.name)).toEqual(
    destroyed,
  );
});

test('what a paused claim has composed in a terminating namespace waits for that claim alone', () => {
  const claim = { metadata: { ...deleting(FINALIZER.claim).metadata, annotations: PAUSED } };
  const objects = [
    object('Namespace', 'team', deleting()),
    ...claimed([thing('a', { metadata: { namespace: 'team' } })], { claim }),
  ];
  for (const asked of [objects[0], objects.at(-1)])
    expect(causeLines(rootCausesOf(explain(snapshotOf(objects), asked)))).toEqual([
      'app, Paused, annotate app',
    ]);
});

test('a resource that fails its readiness check is unready since its composite says so', () => {
  const blockers = [{ kind: 'ConfigMap', name: 'settings', reason: 'NotReady', since: SINCE }];
  const settings = object('ConfigMap', 'settings', {
    metadata: { creationTimestamp: '2020-01-01T00:00:00Z' },
  });
  const objects = claimed([settings], { root: { status: { blockers } } });
  const snapshot = snapshotOf(objects);
  expect(rootCausesOf(explain(snapshot, objects[1]))).toMatchObject([{ reason: 'NotReady', since: SINCE }]);
  expect(outlineOf(snapshot, objects[1]).root.children).toMatchObject([{ state: 'NotReady', since: SINCE }]);
});

test('someone who may read only the claim is pointed to the cause, and not to what waits behind it', () => {
  const blockers = [
    { kind: 'Thing', name: 'a', reason: 'ExternalFinalizer' },
    { kind: 'Thing', name: 'b', reason: 'DependentsRemain' },
  ];
  const [claim, root] = claimed([], { policy: 'Foreground', claim: { ...deleting(), status: { blockers } } });
  expect(causeLines(explain(snapshotOf([claim], [keyOf(root)]), claim).causes)).toEqual([
    'a, ExternalFinalizer, why root',
    'b, DependentsRemain',
  ]);
});

test('why names the collector when only its finalizer is left', () => {
  const objects = claimed([], {
    claim: deleting('finalizer.apiextensions.crossplane.io', 'foregroundDeletion'),
    root: deleting('foregroundDeletion'),
  });
  const causes = rootCausesOf(explain(snapshotOf(objects), objects[0]));
  expect(causeLines(causes)).toEqual(['root, Deleting, delete root']);
  expect(causes[0].message).toMatch(/garbage collector.*lost track of it/);
});

test('with a grace of 0s, the plan lists what is destroyed', () => {
  const objects = [...claimed([thing('db')]), xrd({ 'leafward.dev/delete-grace': '0s' })];
  const planned = planDelete(snapshotOf(objects), objects[0], false).waves.flat();
  expect(planned.find(({ object }) => object.name === 'db')?.outcome).toBe('destroyed');
});

describe('an API that does not answer', () => {
  const things = { apiVersion: 'a.example.org/v1', kind: 'Thing', namespaced: true, message: 'webhook down' };
  const condition = (type, status, message?) => ({ status: { conditions: [{ type, status, message }] } });
  const service = (name, status) =>
    object('apiregistration.k8s.io/APIService', name, condition('Available', status));
  const namespace = (fields = {}) => object('Namespace', 'team', { ...deleting(), ...fields });
  const [root, child] = wired(tree(composite('root', deleting()), thing('a')));

  test.each([
    {
      rule: 'keeps a namespace, if it is aggregated',
      objects: [namespace(), service('v1.up', 'True'), service('v1.down', 'False')],
      want: 'APIService Error is not available',
    },
    {
      rule: 'is named by the namespace itself, for a reader who may not list APIServices',
      objects: [namespace(condition('NamespaceDeletionDiscoveryFailure', 'True', 'v1.down: stale'))],
      want: 'Namespace Error v1.down: stale',
    },
    {
      rule: 'keeps a namespace, if it is of a namespaced kind',
      objects: [namespace()],
      unreadable: [things],
      want: 'webhook down',
    },
    {
      rule: 'does not keep a namespace, if its kind is cluster-scoped',
      objects: [namespace(deleting('example.org/audit'))],
      unreadable: [{ ...things, namespaced: false }],
      want: 'Namespace ExternalFinalizer',
    },
    {
      rule: 'keeps the composite that lists its kind',
      objects: [root],
      hidden: [keyOf(child)],
      unreadable: [things],
      want: 'Thing Error',
    },
  ])('$rule', ({ objects, hidden, unreadable, want }) => {
    const causes = rootCausesOf(explain(snapshotOf(objects, hidden, unreadable), objects[0]));
    expect(causes.map(({ object, reason, message }) => `${object.kind} ${reason} ${message}`)).toEqual([
      expect.stringContaining(want),
    ]);
  });

  test('blocks a plan, which says what it left out', () => {
    const [claim, composite, unread, read] = claimed([thing('a'), object('ConfigMap', 'c')], {
      policy: 'Foreground',
    });
    const plan = planDelete(snapshotOf([claim, composite, read], [keyOf(unread)], [things]), claim, false);
    expect(plan).toMatchObject({
      waves: [],
      causes: [{ object: { kind: 'Thing' } }],
      warnings: [expect.stringContaining('kind Thing, which cannot be read: webhook down')],
    });
  });
});

test('a tree marks what its composite keeps but no longer wants', () => {
  const [old, used] = [thing('old'), thing('used')];
  const annotations = { 'leafward.dev/withheld': old.metadata.uid };
  const objects = claimed([old, used], { root: { annotations } });
  const { children } = outlineOf(snapshotOf(objects), objects[1]).root;
  expect(children.filter(({ withheld }) => withheld).map(({ resource }) => resource)).toEqual(['old']);
});
