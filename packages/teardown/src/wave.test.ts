import { describeWait, refOf } from '@leafward/model';
import { expect, test } from 'vitest';
import { decideWave, declaredCycle, indexUsages } from './index.ts';
import { composite, managed, object, tree, usage } from './objects.fixture.ts';
import { declaredEdges } from './order/declared.ts';

const thing = (name, fields?) => managed('a.example.org/Thing', name, {}, fields);
const after = (names) => ({ annotations: { 'leafward.dev/depends-on': names } });
const deleting = { deletionTimestamp: '2027-01-01T00:00:00Z' };
const refers = (name, to) => managed('a.example.org/Thing', name, { thingRef: { name: to } });
const inUse = { metadata: { labels: { 'crossplane.io/in-use': 'true' } } };

function decide({
  children,
  owner = composite('owner'),
  staying = [],
  shared = [],
  usages = [],
  trees: around = [],
  guards = [],
  ownerStays = false,
}) {
  const trees = tree(owner, ...children).children;
  const uids = (keep) =>
    new Set(trees.filter((t) => keep(t.object.metadata.name)).map((t) => t.object.metadata.uid));
  const { steps, waits, order } = decideWave({
    owner,
    children: trees,
    doomed: uids((name) => !staying.includes(name)),
    shared: uids((name) => shared.includes(name)),
    usagesOf: indexUsages(usages),
    surroundings: { trees: around, guards },
    ownerStays,
    foreground: false,
  });
  return [
    ...steps.map((step) => `${step.action} ${step.object.metadata.name}`),
    ...[...waits.values()]
      .flat()
      .map((wait) => `${wait.reason} ${describeWait(wait).replace(/ \(\w+\)/, '')}`),
    ...order.dropped.map(({ edge }) => `dropped ${edge.source}`),
  ];
}

const [a, b, u] = [thing('a'), thing('b'), usage('u', thing('b'), thing('a'))];

const mutual = [
  tree(composite('x'), refers('a', 'b'), thing('d')),
  tree(composite('y'), b, refers('c', 'd')),
];

test.each([
  { rule: 'unrelated children go together', children: [a, b], want: ['delete a', 'delete b'] },
  {
    rule: 'a dependency waits until its dependent is gone, not merely deleted',
    children: [thing('a', { ...after('b'), metadata: deleting }), b],
    want: ['Deleting a: being deleted', 'DependentsRemain b: goes after a'],
  },
  {
    rule: 'a recorded sequence holds across an absent member',
    owner: composite('owner', { annotations: { 'leafward.dev/order': '{"a":["gone"],"gone":["b"]}' } }),
    children: [a, b],
    want: ['delete a', 'DependentsRemain b: goes after a'],
  },
  {
    rule: 'a spoilt record does not stop the teardown',
    owner: composite('owner', { annotations: { 'leafward.dev/order': '{"a":' } }),
    children: [a],
    want: ['delete a'],
  },
  {
    rule: 'a composed Usage goes between its two ends',
    children: [a, b, u],
    usages: [u],
    want: ['delete a', 'DependentsRemain b: goes after a, u', 'DependentsRemain u: goes after a'],
  },
  {
    rule: 'a Usage that will outlast its user is deleted along with it',
    children: [
      thing('a', { metadata: deleting }),
      b,
      { ...u, metadata: { ...u.metadata, finalizers: ['usage.apiextensions.crossplane.io'] } },
    ],
    usages: [u],
    want: ['delete u', 'Deleting a: being deleted', 'DependentsRemain b: goes after a, u'],
  },
  {
    rule: 'what a deleted Usage held goes as soon as the hold does',
    children: [b, { ...u, metadata: { ...u.metadata, ...deleting } }],
    usages: [u],
    want: ['delete b', 'Deleting u: lasts as long as Thing a'],
  },
  {
    rule: 'a Usage is pruned while its user stays',
    children: [a, b, u],
    usages: [u],
    staying: ['a', 'b'],
    want: ['delete u'],
  },
  {
    rule: 'a held child is not sent a delete, and its user elsewhere is named',
    children: [thing('b', inUse)],
    usages: [u],
    want: ['InUse b: in use by Thing a'],
  },
  {
    rule: 'pruning spares what a staying sibling uses',
    children: [refers('a', 'b'), b],
    staying: ['a'],
    want: ['InUse b: in use by a, which stays (spec.forProvider.thingRef)'],
  },
  {
    rule: 'a child with another owner is released, held or not',
    children: [thing('b', inUse)],
    shared: ['b'],
    want: ['release b'],
  },
  {
    rule: 'a misspelt Release keeps the object',
    children: [thing('a', { annotations: { 'leafward.dev/on-owner-delete': 'release' } })],
    want: ['release a'],
  },
  {
    rule: 'an edge between nested composites orders them',
    children: [tree(composite('x'), refers('a', 'b')), tree(composite('y'), b)],
    want: ['delete x', 'DependentsRemain y: goes after x'],
  },
  {
    rule: 'an inferred cycle is dropped',
    children: [refers('a', 'b'), refers('b', 'a')],
    want: ['delete a', 'delete b', 'dropped reference', 'dropped reference'],
  },
  {
    rule: 'a declared edge wins against an inferred one',
    children: [thing('a', after('b')), refers('b', 'a')],
    want: ['delete a', 'DependentsRemain b: goes after a', 'dropped reference'],
  },
  {
    rule: 'an inferred edge gives way to a cycle that closes elsewhere',
    children: [managed('a.example.org/Thing', 'a', { thingRef: { name: 'b' } }, inUse), b],
    usages: [usage('u1', a, thing('far')), usage('u2', thing('far'), b)],
    want: ['delete b', 'InUse a: in use by Thing far', 'dropped reference'],
  },
  {
    rule: 'an inferred edge gives way to a cycle that an inferred edge of another tree closes',
    children: [managed('a.example.org/Thing', 'a', { thingRef: { name: 'b' } }, inUse), b],
    trees: [tree(composite('other'), refers('c', 'd'), thing('d'))],
    usages: [usage('u1', thing('c'), b), usage('u2', a, thing('d'))],
    want: ['delete b', 'InUse a: in use by Thing d', 'dropped reference'],
  },
  {
    rule: 'an inferred edge gives way to a guard that was applied by hand',
    children: [object('b.org/Widget', 'w'), refers('a', 'w')],
    guards: [
      object('leafward.dev/DeletionGuard', 'g', {
        spec: { subject: refOf(a), dependents: [{ apiVersion: 'b.org/v1', kind: 'Widget' }] },
      }),
    ],
    want: ['delete w', 'DependentsRemain a: goes after w', 'dropped reference'],
  },
  {
    rule: 'in an inferred cycle, the edge that a finalizer enforces stays',
    children: [
      object('PersistentVolume', 'v', { spec: { userRef: { name: 'c' } } }),
      object('b.org/Claim', 'c', { spec: { volumeName: 'v' } }),
    ],
    want: ['delete c', 'DependentsRemain v: goes after c', 'dropped reference'],
  },
  {
    rule: 'nested composites that need parts of each other are deleted together',
    children: mutual,
    want: ['delete x', 'delete y'],
  },
  {
    rule: 'and each keeps the part that the other needs',
    owner: composite('x'),
    children: mutual[0].children,
    trees: [tree(composite('top'), ...mutual)],
    want: ['delete a', 'InUse d: in use by Thing c'],
  },
  {
    rule: 'but one is not pruned while the other stays',
    children: mutual,
    staying: ['x'],
    want: ['InUse y: in use by x, which stays (spec.forProvider.thingRef)'],
  },
  {
    rule: 'a nested composite does not wait for another in which its provider needs something',
    children: [
      tree(
        composite('x'),
        managed(
          'a.example.org/Thing',
          'a',
          { thingRef: { name: 'b' } },
          {
            metadata: { labels: { 'leafward.dev/held': 'a.example.org/Thing/a' } },
            annotations: {
              'leafward.dev/needed-because': 'a kubeconfig',
              'leafward.dev/held-by': '{"needed":["Release.helm.io"]}',
            },
          },
        ),
      ),
      tree(composite('y'), b, managed('helm.io/Release', 'r')),
    ],
    want: ['delete x', 'delete y'],
  },
  {
    rule: 'inference can be turned off',
    owner: composite('owner', { annotations: { 'leafward.dev/infer-order': 'false' } }),
    children: [refers('a', 'b'), b],
    want: ['delete a', 'delete b'],
  },
  {
    rule: 'a declared cycle is reported, and nothing in it is deleted',
    children: [thing('a', after('b')), thing('b', after('a'))],
    want: ['a', 'b'].map((name) => `Cycle ${name}: a, b are declared to depend on each other`),
  },
  {
    rule: "a provider's text stays out of the wait",
    children: [
      thing('a', {
        metadata: deleting,
        status: { conditions: [{ type: 'Synced', status: 'False', message: 'key=s3cret' }] },
      }),
    ],
    want: ['ProviderError a: its provider reports an error'],
  },
  {
    rule: "a nested composite's blockers come up under its name",
    children: [
      composite('x', {
        metadata: deleting,
        status: { blockers: [{ resource: 'db', kind: 'Thing', reason: 'Paused', message: 'paused' }] },
      }),
    ],
    want: ['Paused x/db: paused'],
  },
])('$rule', ({ want, ...given }) => {
  expect(decide(given)).toEqual(want);
});

const needed = (neededThrough, annotations?) =>
  thing('cluster', {
    metadata: { labels: { 'leafward.dev/held': 'a.example.org/Thing/cluster' } },
    annotations: {
      'leafward.dev/needed-because': 'a kubeconfig',
      'leafward.dev/held-by': JSON.stringify({ needed: ['Release.helm.io'], neededThrough }),
      ...annotations,
    },
  });
const REMOTE = ['ProviderConfig.helm.io//remote'];
const beforeRelease = after('release').annotations;
const release = (name, kind?) =>
  managed('helm.io/Release', 'release', {}, { spec: { providerConfigRef: { name, kind } } });
const nestedIn = (outer, inner) => ({
  owner: composite('owner', outer),
  trees: [tree(composite('top'), tree(composite('owner', outer)), tree(composite('apps'), inner))],
});

test.each([
  { rule: 'waits for whatever needs it', children: [needed(REMOTE), release('remote')], goes: false },
  {
    rule: 'goes if the resource that needs it waits for it',
    children: [needed(REMOTE, beforeRelease), release('remote')],
    goes: true,
  },
  {
    rule: 'goes if that resource waits for it by way of another',
    children: [needed(REMOTE, after('a').annotations), thing('a', after('release')), release('remote')],
    goes: true,
  },
  {
    rule: 'goes if that resource is in a nested composite that waits for this one',
    children: [needed(REMOTE)],
    ...nestedIn(after('apps'), release('remote')),
    goes: true,
  },
  {
    rule: 'waits for a resource in a nested composite that does not',
    children: [needed(REMOTE)],
    ...nestedIn({}, release('remote')),
    goes: false,
  },
  {
    rule: 'waits if what waits for it uses another ProviderConfig',
    children: [needed(REMOTE, beforeRelease), release('default')],
    goes: false,
  },
  {
    rule: 'waits if what waits for it uses a namesake of another kind',
    children: [needed(REMOTE, beforeRelease), release('remote', 'ClusterProviderConfig')],
    goes: false,
  },
  {
    rule: 'goes by the kind alone where the configs were too many to record',
    children: [needed(undefined, beforeRelease), release('default')],
    goes: true,
  },
  {
    rule: 'is not pruned from under a resource that stays',
    children: [needed(REMOTE, beforeRelease), release('remote')],
    staying: ['release'],
    ownerStays: true,
    goes: false,
  },
  {
    rule: 'is pruned ahead of one that goes too',
    children: [needed(REMOTE, beforeRelease), release('remote')],
    ownerStays: true,
    goes: true,
  },
])('what a provider needs $rule', ({ goes, ...given }) => {
  expect(decide(given)).toContainEqual(goes ? 'delete cluster' : expect.stringContaining('still needed'));
});

test.each([
  [1000, 1000],
  [3, 1000],
  [1000, 3],
])(
  'a sequencer rule of %i and %i resources keeps its order without an edge for each pair',
  (first, second) => {
    const owner = composite('owner', { annotations: { 'leafward.dev/order': 'see-resources' } });
    const group = (position, length) =>
      Array.from({ length }, (_, i) =>
        thing(`r${position}-${i}`, { annotations: { 'leafward.dev/sequence': `rule.${position}` } }),
      );
    const [earlier, later] = [group(0, first), group(1, second)];
    for (const left of [later, later.slice(1), later.slice(-1)]) {
      const children = [...earlier, ...left];
      const deletes = decide({ owner, children }).filter((line) => line.startsWith('delete'));
      expect(deletes).toEqual(left.map(({ metadata }) => `delete ${metadata.name}`));
      expect(declaredEdges(owner, children).length).toBeLessThanOrEqual(2_500);
    }
  },
);

const outliving = { 'leafward.dev/on-owner-delete': 'Release' };
const usingConfig = managed(
  'helm.io/Release',
  'r',
  {},
  { annotations: outliving, spec: { providerConfigRef: { name: 'config' } } },
);
const reading = { spec: { credentials: { secretRef: { name: 'key' } } } };
const config = (annotations?) => object('helm.io/ProviderConfig', 'config', { ...reading, annotations });
const key = object('Secret', 'key');

test.each([
  { rule: 'its ProviderConfig', children: [usingConfig, config(), key], want: ['config'] },
  { rule: 'the Secret of that config in turn', children: [config(outliving), key], want: ['key'] },
  {
    rule: 'its Namespace',
    children: [
      thing('a', { annotations: outliving, metadata: { namespace: 'shop' } }),
      object('Namespace', 'shop'),
    ],
    want: ['shop'],
  },
  {
    rule: 'no config that asks to be deleted',
    children: [usingConfig, config({ 'leafward.dev/on-owner-delete': 'Delete' })],
    want: [],
  },
  {
    rule: 'no cluster that writes the Secret',
    children: [
      config(outliving),
      thing('cluster', { spec: { writeConnectionSecretToRef: { name: 'key' } } }),
    ],
    want: [],
  },
  { rule: 'no other Secret', children: [thing('a', { ...reading, annotations: outliving }), key], want: [] },
])('what outlives its owner keeps $rule', ({ children, want }) => {
  const { steps } = decideWave({
    owner: composite('owner'),
    children: children.map((child) => tree(child)),
    doomed: new Set(children.map(({ metadata }) => metadata.uid)),
    shared: new Set(),
    usagesOf: () => [],
    foreground: false,
  });
  const release = steps.find(({ action }) => action === 'release');
  expect(release.essentials.map(({ metadata }) => metadata.name)).toEqual(want);
});

test('Foreground is passed on only to what may own things', () => {
  const children = [thing('a'), object('Secret', 's'), object('apps/Deployment', 'd'), composite('x')];
  const { steps } = decideWave({
    owner: composite('owner'),
    children: children.map((child) => tree(child)),
    doomed: new Set(children.map(({ metadata }) => metadata.uid)),
    shared: new Set(),
    usagesOf: () => [],
    foreground: true,
  });
  expect(steps.map((step) => step.propagation)).toEqual([
    'Background',
    'Background',
    'Foreground',
    'Foreground',
  ]);
});

test('a declared cycle is found before anything exists', () => {
  const resources = (dependsOn) =>
    new Map([
      ['a', thing('a', after(dependsOn))],
      ['b', b],
    ]);
  expect(declaredCycle(resources('b'), {})).toBeUndefined();
  expect(declaredCycle(resources('b'), { b: ['a'] })).toMatch(/^resources a, b depend on each other/);
  expect(declaredCycle(resources('a'), {})).toMatch(/^resource a depends on itself/);
});
