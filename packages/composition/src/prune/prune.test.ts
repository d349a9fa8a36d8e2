import { ANNOTATION, keyOf } from '@leafward/model';
import { expect, test } from 'vitest';
import { composite, definition, resource } from '../objects.fixture.ts';
import { effectOf } from './effect.ts';
import { matchesGlob } from './glob.ts';
import { decidePrune, planPrunes } from './prune.ts';

const db = resource('db');
const rendering = (objects, skipped = []) => ({
  resources: new Map(objects.map((object) => [object.metadata.name, { object }])),
  skipped: new Map(skipped.map((observed) => [observed.metadata.name, { observed }])),
});
const dropsDb = effectOf('edit', rendering([db]), rendering([]));
const record = (fields) => JSON.stringify({ owner: 'shop-uid', ...fields });
const ofKind = (apiVersion, kind, rest = {}) => resource('db', { apiVersion, kind, spec: {}, ...rest });

test.for([
  ['a resource that is simply not wanted', {}, 'withheld'],
  ['one that an edit drops', { effect: dropsDb }, 'Edit'],
  [
    'one that the earlier spec no longer wants either',
    { effect: effectOf('edit', rendering([]), rendering([])) },
    'withheld',
  ],
  [
    'one that a second render of the new spec wants',
    { effect: effectOf('edit', rendering([db]), rendering([db])) },
    'withheld',
  ],
  [
    'one that the new spec only skips',
    { effect: effectOf('edit', rendering([db]), rendering([], [db])) },
    'withheld',
  ],
  [
    'one that was withheld before the edit',
    { effect: dropsDb, annotations: { [ANNOTATION.withheld]: 'db' } },
    'withheld',
  ],
  [
    'one that an earlier edit dropped',
    { annotations: { [ANNOTATION.rendered]: record({ dropped: ['db'] }) } },
    'Edit',
  ],
  [
    "one that was dropped in a backup's cluster",
    { annotations: { [ANNOTATION.rendered]: record({ owner: 'old', dropped: ['db'] }) } },
    'withheld',
  ],
  ['an approved one', { annotations: { [ANNOTATION.pruneApproved]: 'other,db' } }, 'Approved'],
  [
    'the namesake of an approved one',
    { child: resource('db', {}, { uid: 'new' }), annotations: { [ANNOTATION.pruneApproved]: 'db' } },
    'withheld',
  ],
  ['a listed one', { allowed: ['cache', 'd*'] }, 'Allowed'],
  ['one whose name only resembles a listed one', { child: resource('db '), allowed: ['db'] }, 'withheld'],
  [
    'one that would be archived',
    { child: ofKind('vault.leafward.dev/v1alpha1', 'KVSecret', { spec: { deletionPolicy: 'Archive' } }) },
    'withheld',
  ],
  [
    'one whose external thing stays',
    { child: resource('db', { spec: { deletionPolicy: 'Orphan' } }) },
    'NoData',
  ],
  [
    'one that is to be released',
    { child: resource('db', {}, { annotations: { [ANNOTATION.onOwnerDelete]: 'Release' } }) },
    'NoData',
  ],
  [
    'one that someone has deleted',
    { child: resource('db', {}, { deletionTimestamp: 'now' }) },
    'AlreadyDeleting',
  ],
  ['a ConfigMap', { child: ofKind('v1', 'ConfigMap') }, 'NoData'],
  [
    'a composed Secret of any type',
    { child: ofKind('v1', 'Secret', { type: 'connection.crossplane.io/v1alpha1' }) },
    'withheld',
  ],
  ['a bucket', { child: ofKind('objectstorage.k8s.io/v1', 'Bucket') }, 'withheld'],
  [
    'a nested composite',
    { child: ofKind('example.org/v1', 'XStore', { spec: { resourceRefs: [] } }) },
    'withheld',
  ],
])('%s', ([, { child = db, annotations, allowed = [], effect }, verdict]) => {
  expect(
    decidePrune({ composite: composite({}, { annotations }), unwanted: [child], allowed, effect }),
  ).toEqual(
    verdict === 'withheld'
      ? { prunes: [], withheld: [child] }
      : { prunes: [{ object: child, cause: verdict }], withheld: [] },
  );
});

test.for([
  ['*', 'eu/db\n1', true],
  ['db-?', 'db-1', true],
  ['db-?', 'db-10', false],
  ['db*', 'old-db', false],
  ['db (orders? eu)', 'db (orders, eu)', true],
  ['subnet[0]', 'subnet[0]', true],
  ['a.b', 'a-b', false],
  ['!db', 'cache', false],
])('the glob %j, on %j: %s', ([pattern, name, matches]) => {
  expect(matchesGlob(pattern, name)).toBe(matches);
});

function plan({ annotations, ...rest }) {
  const stored = composite({}, { annotations });
  const nothing = { unwanted: [], nested: [], allowed: [], isNested: false };
  return planPrunes({ definition: definition(), composite: stored, next: stored, ...nothing, ...rest });
}

test('an approval is spent once its object is wanted again, or gone', () => {
  const annotations = { [ANNOTATION.pruneApproved]: 'db,cache' };
  expect(plan({ annotations, unwanted: [db] }).annotations[ANNOTATION.pruneApproved]).toBe('db');
  expect(plan({ annotations }).annotations[ANNOTATION.pruneApproved]).toBeNull();
});

test('the verdict on an edit outlasts the edit', () => {
  const unwanted = [db, resource('logs')];
  const first = plan({ unwanted, effect: dropsDb });
  expect(first.withheld).toEqual([unwanted[1]]);
  expect(plan({ unwanted, annotations: first.annotations })).toEqual(first);
});

const store = (spec, annotations?) => resource('store', { kind: 'XStore', spec }, { annotations });
const shrinks = effectOf('b', rendering([store({ db: true, size: 2 })]), rendering([store({ size: 2 })]));
const [a, b] = [
  { id: 'a', changes: [] },
  { id: 'b', changes: [{ path: ['db'], before: true }] },
];

test.for([
  ['hears nothing without an edit', { effect: undefined }, undefined],
  ['hears what the edit changed, and nothing else', {}, [b]],
  ['hears of an edit once', { has: [b] }, [b]],
  ['keeps an edit that it has not acted on', { has: [a] }, [a, b]],
  ['is rid of an edit that it has acted on', { has: [a], last: 'a' }, [b]],
  ['does not hear again of an edit that it has acted on', { has: [], last: 'b' }, []],
])('a nested composite %s', ([, { has, last, ...rest }, edits]) => {
  const child = store(
    {},
    {
      ...(has && { [ANNOTATION.parentEdits]: JSON.stringify(has) }),
      [ANNOTATION.rendered]: record({ owner: 'store', parentEdit: last }),
    },
  );
  const { parentEdits } = plan({ nested: [{ child, composite: child }], effect: shrinks, ...rest });
  expect(parentEdits.get(keyOf(child))).toBe(JSON.stringify(edits));
});
