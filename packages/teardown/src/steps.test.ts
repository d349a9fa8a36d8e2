import { ANNOTATION, refOf } from '@leafward/model';
import { expect, test } from 'vitest';
import { snapshotOf, wired } from './cluster.fixture.ts';
import { decideWave, explain, needsPerson, outlineOf, planDelete, rootCausesOf } from './index.ts';
import { composite, managed, object, tree } from './objects.fixture.ts';

const thing = (name, annotations?) => managed('a.example.org/Thing', name, {}, { annotations });
const needs = (name) => ({ [ANNOTATION.dependsOn]: name });
const STEPS = {
  [ANNOTATION.steps]: JSON.stringify({ steps: [{ name: 'dump', ref: refOf(thing('dump')) }] }),
};
const stepped = (name, annotations = {}, fields = {}) =>
  composite(name, { ...fields, annotations: { ...STEPS, ...annotations } });
const saying = (reason) => ({
  status: { blockers: [{ resource: 'dump', kind: 'Thing', reason, message: 'why' }] },
});

test.each([
  { rule: 'holds back a sibling', children: [stepped('data'), thing('bucket')], want: ['data'] },
  {
    rule: 'does so from any depth',
    children: [tree(composite('outer'), stepped('data')), thing('bucket')],
    want: ['outer'],
  },
  {
    rule: 'lets go first what it waits for',
    children: [stepped('data'), thing('app', needs('data')), thing('dns', needs('app')), thing('bucket')],
    want: ['dns'],
  },
  {
    rule: 'runs beside another',
    children: [stepped('one'), stepped('two'), thing('bucket')],
    want: ['one', 'two'],
  },
  {
    rule: 'holds nothing once skipped',
    children: [stepped('data', { [ANNOTATION.stepsSkipped]: 'example.org/XThing/data' }), thing('bucket')],
    want: ['data', 'bucket'],
  },
  {
    rule: 'holds nothing if its composite lives on',
    children: [stepped('data', { [ANNOTATION.onOwnerDelete]: 'Release' }), thing('bucket')],
    want: ['data', 'bucket'],
  },
])("a nested composite's step $rule", ({ children: given, want }) => {
  const { object: owner, children } = tree(composite('root'), ...given);
  const doomed = new Set(children.map(({ object }) => object.metadata.uid));
  const { steps } = decideWave({
    owner,
    children,
    doomed,
    shared: new Set(),
    usagesOf: () => [],
    foreground: false,
  });
  expect(steps.map(({ object }) => object.metadata.name)).toEqual(want);
});

function clusterOf(root, ...others) {
  const objects = wired(tree(root, thing('db')));
  return [snapshotOf([...objects, ...others]), objects[0]];
}

const outcomesOf = ({ waves }) => waves.flat().map(({ object, outcome }) => `${object.name} ${outcome}`);

test('a plan and a tree show a step that is not made yet', () => {
  const plan = planDelete(...clusterOf(stepped('root')), false);
  expect(plan.steps).toMatchObject([{ resource: 'dump', wave: 0 }]);
  expect(outcomesOf(plan)).toEqual(['db destroyed', 'root removed']);
  expect(outlineOf(...clusterOf(stepped('root'))).root.children[1]).toMatchObject({
    state: 'Pending',
    beforeDelete: true,
  });
});

test('a plan stops at a step that is bound to fail', () => {
  const { waves, causes } = planDelete(
    ...clusterOf(stepped('root', {}, saying('BeforeDeleteFailed'))),
    false,
  );
  expect([waves, causes.map(({ reason }) => reason)]).toEqual([[], ['BeforeDeleteFailed']]);
});

test.each([
  ['BeforeDelete', false, ['skip']],
  ['BeforeDeleteFailed', true, ['retry', 'skip']],
  ['Refused', true, ['retry', 'skip']],
])('why follows the blocker %s to the step', (reason, isStuck, verbs) => {
  const root = stepped('root', {}, { ...saying(reason), metadata: { deletionTimestamp: 'now' } });
  const [cause, ...others] = rootCausesOf(explain(...clusterOf(root)));
  expect([cause.resource, needsPerson(cause), cause.remedies.map(({ verb }) => verb), others]).toEqual([
    'dump',
    isStuck,
    verbs,
    [],
  ]);
});

test('a grace puts the step off, unless the delete of the XRD takes the composite', () => {
  const xrd = object('apiextensions.crossplane.io/CompositeResourceDefinition', 'xthings', {
    annotations: { [ANNOTATION.deleteGrace]: '24h', [ANNOTATION.deleteStrategy]: 'Cascading' },
    spec: {
      group: 'example.org',
      names: { kind: 'XThing', plural: 'xthings' },
      versions: [{ name: 'v1', served: true, referenceable: true }],
    },
  });
  const [snapshot, root] = clusterOf(stepped('root'), xrd);
  const alone = planDelete(snapshot, root, false);
  expect([alone.steps, outcomesOf(alone)]).toEqual([[], ['db released', 'root removed']]);
  expect(alone.waves[0][0].note).toBe(
    'keeps running for 24h, and is then torn down after the before-delete step dump',
  );

  const cascade = planDelete(snapshot, xrd, false);
  expect([cascade.steps.length, outcomesOf(cascade)[0]]).toEqual([1, 'db destroyed']);
  expect(cascade.warnings).toEqual([expect.stringContaining('leaves no grace for XThing root')]);
});
