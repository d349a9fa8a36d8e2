import { controllerRefTo, FINALIZER, type JsonObject, type KubeObject, refOf } from '@leafward/model';
import { expect, test } from 'vitest';
import { snapshotOf } from '../cluster.fixture.ts';
import { managed, object } from '../objects.fixture.ts';
import { type Branch, outlineOf } from '../outline.ts';
import { planDelete } from '../plan/plan.ts';
import { rootCausesOf } from '../why/finding.ts';
import { explain } from '../why/why.ts';

const PKG = 'pkg.crossplane.io';
const HEALTHY = { type: 'RuntimeHealthy', status: 'True' };

function packageOf(kind: string, name: string, metadata: JsonObject = {}) {
  const status = { currentRevision: `${name}-1`, conditions: [{ type: 'Healthy', status: 'True' }] };
  return object(`${PKG}/${kind}`, name, {
    metadata: { finalizers: [FINALIZER.package], ...metadata },
    status,
  });
}

function revisionOf(pkg: KubeObject, objectRefs: readonly object[] = [], pod: JsonObject = HEALTHY) {
  const { name } = pkg.metadata;
  return object(`${PKG}/${pkg.kind}Revision`, `${name}-1`, {
    metadata: { labels: { [`${PKG}/package`]: name } },
    spec: { desiredState: 'Active', image: name },
    status: { objectRefs, conditions: [pod] },
  });
}

const thing = (name: string, forProvider = {}) =>
  managed('cloud.example.org/Thing', name, forProvider, { metadata: { finalizers: [FINALIZER.managed] } });
const [network, db] = [thing('network'), thing('db', { networkRef: { name: 'network' } })];

/** A provider with two resources, of which one needs the other. */
function cloud(metadata: JsonObject = {}, pod?: JsonObject) {
  const provider = packageOf('Provider', 'cloud', metadata);
  const ownerReferences = [{ ...controllerRefTo(provider), controller: false }];
  const definition = object(
    'apiextensions.crossplane.io/ManagedResourceDefinition',
    'things.cloud.example.org',
    {
      metadata: { ownerReferences },
      spec: { group: 'cloud.example.org', names: { kind: 'Thing' } },
    },
  );
  return [provider, revisionOf(provider, [refOf(definition)], pod), definition, network, db] as const;
}

/** A Function that only an old revision of a Composition calls, and a composite on the given revision. */
function called(metadata: JsonObject, on: string) {
  const fn = packageOf('Function', 'fn', metadata);
  const pipeline = [{ step: 'fn', functionRef: { name: 'fn' } }];
  const old = object('apiextensions.crossplane.io/CompositionRevision', 'app-1', { spec: { pipeline } });
  const composite = object('example.org/XApp', 'app', { spec: { compositionRevisionRef: { name: on } } });
  return [fn, revisionOf(fn), old, composite];
}

const CASCADING = { annotations: { 'leafward.dev/delete-strategy': 'Cascading' } };
const HELD = { labels: { 'crossplane.io/in-use': 'true' } };
const DOWN = { type: 'RuntimeHealthy', status: 'False', message: 'its Deployment is not available' };

function planOf(objects: readonly KubeObject[]) {
  const { waves, causes, ...plan } = planDelete(snapshotOf(objects), objects[0], false);
  return {
    ...plan,
    waves: waves.map((wave) => wave.map(({ outcome, object }) => `${outcome} ${object.name}`).join(', ')),
    causes: causes.map(({ object, message }) => `${object.name}: ${message}`),
  };
}

test.each([
  {
    rule: 'a provider is refused for its instances',
    given: cloud(HELD),
    want: { refused: true, causes: ['network: uses it', 'db: uses it'] },
  },
  {
    rule: 'a function is refused for a revision that a composite is on',
    given: called(HELD, 'app-1'),
    want: { refused: true, causes: ['app-1: uses it'] },
  },
  {
    rule: 'its cascade warns of that revision',
    given: called(CASCADING, 'app-1'),
    want: { warnings: [expect.stringContaining('CompositionRevision app-1 will follow no edit')] },
  },
  {
    rule: 'a revision that no composite is on holds no function',
    given: called({}, 'app-2'),
    want: { causes: [], waves: ['removed fn-1', 'removed fn'] },
  },
  {
    rule: 'a cascade takes instances in order, then kinds, then the pod',
    given: cloud(CASCADING),
    want: {
      waves: [
        'destroyed db',
        'destroyed network',
        'removed things.cloud.example.org',
        'removed cloud-1',
        'removed cloud',
      ],
    },
  },
  {
    rule: 'a cascade stops while the provider is down',
    given: cloud(CASCADING, DOWN),
    want: {
      waves: [],
      causes: [`db: Provider cloud is not running, so nothing deletes it: ${DOWN.message}`],
    },
  },
  {
    rule: 'Crossplane stops the provider under its resources',
    given: cloud({ finalizers: [] }),
    want: { engine: 'Crossplane', warnings: [expect.stringContaining('either destroyed or left hanging')] },
  },
])('$rule', ({ given, want }) => expect(planOf(given)).toMatchObject(want));

test.each([
  { pod: HEALTHY, says: 'not ready' },
  { pod: DOWN, says: 'Provider cloud is not running' },
  { pod: { ...HEALTHY, reason: 'ScaledToZero' }, says: 'Provider cloud is not running' },
  { pod: { ...DOWN, type: 'Healthy' }, says: 'Provider cloud is not running' },
  { pod: { type: 'RevisionHealthy', status: 'False' }, says: 'not ready' },
])('why says "$says" of a resource whose revision has $pod', ({ pod, says }) => {
  expect(explain(snapshotOf(cloud({}, pod)), db).message).toContain(says);
});

test('tree and why follow dependencies, also round a cycle', () => {
  const platform = packageOf('Configuration', 'platform');
  const conditions = [{ type: 'Healthy', status: 'False', message: 'cannot pull it' }];
  const base = { ...packageOf('Configuration', 'base'), status: { conditions } };
  const entry = (source: string, needs: string) => ({
    name: `${source}-1`,
    source,
    dependencies: [{ package: needs }],
  });
  const lock = {
    ...object(`${PKG}/Lock`, 'lock'),
    packages: [entry('platform', 'base'), entry('base', 'platform')],
  };
  const snapshot = snapshotOf([platform, base, revisionOf(platform), revisionOf(base), lock]);
  const lines = ({ object, state, children }: Branch): string[] => [
    `${object.name} ${state}`,
    ...children.flatMap(lines),
  ];
  expect(lines(outlineOf(snapshot, platform).root)).toEqual([
    'platform Ready',
    'platform-1 Ready',
    'base Failing',
    'base-1 Ready',
    'platform Ready',
  ]);
  expect(rootCausesOf(explain(snapshot, platform))).toMatchObject([
    { object: { name: 'base' }, message: 'not healthy: cannot pull it' },
  ]);
});
