import { ANNOTATION, FINALIZER, keyOf, LABEL, refOf } from '@leafward/model';
import { describe, expect, test } from 'vitest';
import { decide, lifecycleOf } from './decide.ts';
import { composite, definition, NO_CHILDREN, resource } from './objects.fixture.ts';
import { composedReport } from './status.ts';

const [db, web] = [resource('db'), resource('web')];
const deleting = (...finalizers) => composite({}, { deletionTimestamp: 'now', finalizers });
const names = (objects) => objects.map(({ metadata }) => metadata.name).join();
const reasons = ({ waits }) => waits.map(({ reason }) => reason).join();

test.for([
  ['live', composite()],
  ['paused', composite({}, { annotations: { [ANNOTATION.paused]: 'true' } })],
  ['deleting', deleting(FINALIZER.composite)],
  ['deleting', deleting(FINALIZER.foreground)],
  ['deleteBlocked', deleting(FINALIZER.composite, 'example.org/backup')],
  [undefined, deleting('example.org/backup')],
])('the lifecycle, case %#: %s', ([lifecycle, object]) => {
  expect(lifecycleOf(object)).toBe(lifecycle);
});

test.for([
  [{ stage: 'paused', composite: composite() }, 'Paused'],
  [{ stage: 'deleteBlocked', composite: deleting('example.org/backup') }, 'ExternalFinalizer'],
  [{ stage: 'noRevision', composite: composite(), compositionName: 'apps' }, 'NotReady'],
])('a composite that can only wait says why, case %#', ([observed, reason]) => {
  expect(decide(observed)).toMatchObject({ action: 'wait', report: { waits: [{ reason }] } });
});

describe('a teardown', () => {
  const heldBy = (uid) => resource('loose', {}, { ownerReferences: [], labels: { [LABEL.owned]: uid } });
  const guarded = resource('db', {}, { annotations: { [ANNOTATION.protected]: 'true' } });

  test.for([
    [
      'removes the children first',
      { owned: [db] },
      '',
      { action: 'removeChildren', children: [db], foreground: false },
    ],
    ['then lets go', { missing: [refOf(db)] }, '', { action: 'removeFinalizer' }],
    ["leaves another's object alone", { foreign: [db] }, '', { action: 'removeFinalizer' }],
    ['frees a copy', { strays: [db] }, 'db', { action: 'removeFinalizer' }],
    [
      'frees what an orphan delete cut loose',
      { loose: [heldBy('shop-uid')] },
      'loose',
      { action: 'removeFinalizer' },
    ],
    [
      'waits for a restored child that was never adopted',
      { loose: [heldBy('old')], owned: [db] },
      '',
      { report: { waits: [{ reason: 'Error' }] } },
    ],
    [
      'deletes nothing beside a protected child',
      { owned: [web, guarded] },
      '',
      { report: { waits: [{ reason: 'Protected' }] } },
    ],
  ])('%s', ([, children, disowned, next]) => {
    const plan = decide({
      stage: 'deleting',
      composite: deleting(FINALIZER.composite),
      children: { ...NO_CHILDREN, ...children },
    });
    expect(plan.next).toMatchObject(next);
    expect(names(plan.disown)).toBe(disowned);
  });
});

/** A render that wants these objects. Each is paired with the owned child of its name. */
function rendered({
  wants = [],
  stored = composite(),
  destination = {},
  composed,
  terminating = [],
  ...rest
}) {
  const children = { ...NO_CHILDREN, ...rest.children };
  const entry = (object) => {
    const observed = children.owned.find((child) => keyOf(child) === keyOf(object));
    return [object.metadata.name, { object, observed, ready: true, places: [] }];
  };
  const kind = (object) => ({ namespaced: !!object.metadata.namespace, hasStatus: true });
  return {
    stage: 'rendered',
    composite: stored,
    prepared: stored,
    root: stored,
    definition: definition(),
    composed: {
      write: 'apply',
      resources: new Map(wants.map(entry)),
      skipped: new Map(),
      composite: {},
      connectionDetails: {},
      order: {},
      results: [],
      conditions: [],
      ...composed,
    },
    destinations: new Map(
      wants.map((object) => [object.metadata.name, { kind: kind(object), ...destination }]),
    ),
    selection: { problems: [], waits: [] },
    terminatingNamespaces: new Set(terminating),
    prunable: [],
    nested: [],
    ...rest,
    children,
  };
}

describe('after a render', () => {
  const inTeam = resource('db', {}, { namespace: 'team' });
  const unowned = (annotations) =>
    resource('db', {}, { ownerReferences: [], labels: { [LABEL.composite]: 'shop' }, annotations });
  const settings = resource('settings', { apiVersion: 'v1', kind: 'ConfigMap', spec: undefined });
  const stepsOf = ({ writes, prunes, withheld }) => [
    ...writes.map(
      ({ name, live, obstacle }) => `${obstacle ? 'refuse' : live ? 'update' : 'create'} ${name}`,
    ),
    ...prunes.map(({ object, cause }) => `prune ${object.metadata.name} (${cause})`),
    ...withheld.map(({ metadata }) => `withhold ${metadata.name}`),
  ];

  test.for([
    ['what is new is made', { wants: [db, web], children: { owned: [web] } }, 'create db, update web', ''],
    [
      'data is withheld, and configuration pruned',
      { children: { owned: [db, settings] } },
      'prune settings (NoData), withhold db',
      'PruneWithheld',
    ],
    ['a listed resource is pruned', { children: { owned: [db] }, prunable: ['*'] }, 'prune db (Allowed)', ''],
    [
      'a skipped resource stays',
      {
        children: { owned: [db] },
        prunable: ['*'],
        composed: { skipped: new Map([['db', { observed: db }]]) },
      },
      '',
      'NotReady',
    ],
    ['a copy is only reported', { children: { strays: [db] }, prunable: ['*'] }, '', 'NotComposed'],
    [
      'a resource whose kind cannot be read stays',
      { wants: [db], children: { owned: [db] }, prunable: ['*'], destination: { error: 'forbidden' } },
      'refuse db',
      'Error',
    ],
    [
      "another's object is not taken",
      { wants: [db], destination: { occupant: unowned() } },
      'refuse db',
      'Error',
    ],
    [
      'a released object is taken back',
      { wants: [db], destination: { occupant: unowned({ [ANNOTATION.releasedBy]: 'shop-uid' }) } },
      'update db',
      '',
    ],
    [
      'a namespaced composite makes nothing cluster-scoped',
      { wants: [db], stored: composite({}, { namespace: 'team' }) },
      'refuse db',
      'Error',
    ],
    [
      "nothing is made while a backup's own is awaited",
      {
        wants: [db],
        stored: composite({}, { annotations: { [ANNOTATION.uid]: 'old' } }),
        children: { missing: [refOf(web)] },
      },
      'refuse db',
      'Error',
    ],
    [
      'nothing is made in a terminating namespace',
      { wants: [inTeam], terminating: ['team'] },
      'refuse db',
      'Error',
    ],
    [
      'a terminating namespace takes what is in it',
      { children: { owned: [inTeam] }, terminating: ['team'] },
      'prune db (NamespaceDeleted)',
      '',
    ],
    [
      "unless it is the claim's own",
      {
        wants: [inTeam],
        children: { owned: [inTeam] },
        terminating: ['team'],
        stored: composite({}, { labels: { [LABEL.claimNamespace]: 'team' } }),
      },
      'update db',
      '',
    ],
  ])('%s', ([, given, steps, waits]) => {
    const plan = decide(rendered(given));
    expect(stepsOf(plan).join(', ')).toBe(steps);
    expect(reasons(composedReport(plan, { written: plan.writes }))).toBe(waits);
  });

  test('the composite lists a resource before it is made, and the resource records whose and what it is', () => {
    const plan = decide(rendered({ wants: [db] }));
    expect(plan.composite.spec.resourceRefs).toEqual([refOf(db)]);
    expect(plan.writes[0].manifest.metadata).toMatchObject({
      labels: { [LABEL.owned]: 'shop-uid' },
      annotations: { [ANNOTATION.composedAs]: keyOf(db) },
    });
  });

  test("no patch of the composite's annotations can approve a prune", () => {
    const composed = { composite: { metadata: { annotations: { [ANNOTATION.pruneApproved]: 'db' } } } };
    const plan = decide(rendered({ children: { owned: [db] }, composed }));
    expect(plan.composite.metadata.annotations).not.toHaveProperty([ANNOTATION.pruneApproved]);
    expect(plan.withheld).toEqual([db]);
  });

  test.for([
    ['every resource is ready', { live: db }, undefined, 'Synced True, Ready True'],
    ['one is not ready', { live: db, ready: false }, undefined, 'Synced True, Ready False'],
    ['a function overrides that', { live: db, ready: false }, true, 'Synced True, Ready True'],
    ['a write was refused', { obstacle: 'invalid' }, undefined, 'Synced False, Ready False'],
  ])('the conditions, when %s', ([, outcome, ready, expected]) => {
    const plan = decide(rendered({ wants: [db], composed: { ready } }));
    const { conditions } = composedReport(plan, { written: [{ ...plan.writes[0], ...outcome }] });
    expect(conditions.map(({ type, status }) => `${type} ${status}`).join(', ')).toBe(expected);
  });

  test("that failed, only a namespace's deletion prunes, and earlier conditions become unknown", () => {
    const failed = { ok: false, message: 'no function', results: [], conditions: [] };
    const observed = rendered({ children: { owned: [web, inTeam] }, terminating: ['team'], prunable: ['*'] });
    expect(
      decide({ ...observed, stage: 'renderFailed', failed, customConditions: ['Backup'] }),
    ).toMatchObject({
      prunes: [{ object: inTeam }],
      report: {
        conditions: [
          { type: 'Backup', status: 'Unknown' },
          { type: 'Synced', message: 'no function' },
        ],
      },
    });
  });
});
