import { isDeleting, isOwnedBy } from '@leafward/model';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { snapshotOf, wired } from './cluster.fixture.ts';
import { decideWave, indexUsages, planDelete } from './index.ts';
import { composite, managed, tree, usage } from './objects.fixture.ts';

const RUNS = { seed: 4, numRuns: 100 };
const INFERRED = ['reference', 'external-id', 'secret'];

/** `home` 0 is the root composite, 1 and 2 are nested in it, 3 is nested in 2, and 4 is another root. */
const graphs = fc.record({
  leaves: fc.array(fc.record({ home: fc.nat(4), outlives: fc.nat(7).map((n) => n === 0) }), {
    minLength: 2,
    maxLength: 14,
    size: 'max',
  }),
  edges: fc.array(
    fc.record({
      a: fc.nat(),
      b: fc.nat(),
      how: fc.constantFrom(...INFERRED, 'binding', 'depends-on', 'usage', 'composed-usage'),
    }),
    { maxLength: 20, size: 'max' },
  ),
  // As by `kubectl delete composite --all`.
  alsoDeleted: fc.subarray(['x1', 'x2', 'x3']),
  luck: fc.infiniteStream(fc.nat()),
});

/**
 * Edges lead from a lower number to a higher one, so an order exists. With `tangled`, inferred ones lead anywhere.
 * Only a Usage reaches from one root to the other.
 */
function build({ leaves: drawn, edges: wanted }, { tangled = false, oneRoot = false } = {}) {
  const leaves = drawn.map((leaf) => (oneRoot ? { ...leaf, home: leaf.home % 4 } : leaf));
  const reaches = (how, from, to) =>
    how === 'depends-on' ? from === to : how.endsWith('usage') || (from === 4) === (to === 4);
  const edges = wanted
    .map(({ a, b, how }) => {
      const ends = [a % leaves.length, b % leaves.length];
      const [from, to] = tangled && INFERRED.includes(how) ? ends : ends.sort((x, y) => x - y);
      return { from, to, how };
    })
    .filter(({ from, to, how }) => from !== to && reaches(how, leaves[from].home, leaves[to].home))
    .filter(({ from, to, how }) => !leaves[from].outlives && !(how.endsWith('usage') && leaves[to].outlives));
  const things = leaves.map(({ outlives }, i) => {
    const targets = (how) =>
      edges.filter((edge) => edge.from === i && edge.how === how).map(({ to }) => `n${to}`);
    const isUsed = edges.some(({ to, how }) => to === i && how.endsWith('usage'));
    const forProvider = {
      volumeName: targets('binding'),
      thingRefs: targets('reference').map((name) => ({ name })),
      peerIds: targets('external-id').map((name) => `id-${name}`),
      keys: targets('secret').map((name) => ({ secretRef: { namespace: 's', name } })),
    };
    const isVolume = edges.some(({ to, how }) => to === i && how === 'binding');
    return managed(isVolume ? 'PersistentVolume' : 'a.example.org/Thing', `n${i}`, forProvider, {
      spec: { writeConnectionSecretToRef: { namespace: 's', name: `n${i}` } },
      metadata: { labels: isUsed ? { 'crossplane.io/in-use': 'true' } : {} },
      annotations: {
        'crossplane.io/external-name': `id-n${i}`,
        'leafward.dev/depends-on': targets('depends-on').join(),
        'leafward.dev/on-owner-delete': outlives ? 'Release' : 'Delete',
      },
    });
  });
  const usages = (kind) =>
    edges.flatMap(({ from, to, how }, i) => (how === kind ? usage(`u${i}`, things[to], things[from]) : []));
  const at = (home) => things.filter((_, i) => leaves[i].home === home);
  const nested = [
    tree(composite('x1'), ...at(1)),
    tree(composite('x2'), ...at(2), tree(composite('x3'), ...at(3))),
  ];
  const root = tree(composite('root'), ...at(0), ...nested, ...usages('composed-usage'));
  return {
    objects: [...wired(root), ...wired(tree(composite('other'), ...at(4))), ...usages('usage')],
    edges,
  };
}

/** A cluster in memory, with the real teardown as its composite controller. */
function clusterOf(objects) {
  const store = new Map(objects.map((object) => [object.metadata.name, object]));
  const edit = (name, metadata) =>
    store.set(name, { ...store.get(name), metadata: { ...store.get(name).metadata, ...metadata } }).get(name);
  const all = (kind?) => [...store.values()].filter((object) => !kind || object.kind === kind);
  const childrenOf = (owner) => all().filter((object) => isOwnedBy(object, owner));
  const treeOf = (object) => ({ object, children: childrenOf(object).map(treeOf) });
  const existedAtDelete = new Map();
  const released = [];
  function remove(name) {
    expect(existedAtDelete.has(name), `${name} was deleted twice`).toBe(false);
    expect(store.get(name).metadata.labels?.['crossplane.io/in-use'], `${name} is held`).toBeUndefined();
    existedAtDelete.set(name, new Set(store.keys()));
    edit(name, { deletionTimestamp: 'now' });
  }
  function release(name) {
    released.push(name);
    edit(name, { ownerReferences: [] });
  }
  const isBound = ({ metadata }) =>
    all().some(({ spec }) => spec.forProvider?.volumeName.includes(metadata.name));
  const endOf = (object, end) => object.spec[end].resourceRef.name;
  return {
    existedAtDelete,
    released,
    has: (name) => store.has(name),
    start(names) {
      for (const name of names) remove(name);
    },
    owners: () => all('XThing').filter(isDeleting),
    reconcile(owner) {
      const { children } = treeOf(owner);
      const trees = all('XThing')
        .filter(({ metadata }) => !metadata.ownerReferences)
        .map(treeOf);
      const { steps } = decideWave({
        owner,
        children,
        doomed: new Set(children.map(({ object }) => object.metadata.uid)),
        shared: new Set(),
        surroundings: { trees, guards: [] },
        usagesOf: indexUsages(all('ClusterUsage')),
        foreground: false,
      });
      for (const { action, object } of steps) (action === 'delete' ? remove : release)(object.metadata.name);
      return steps.length > 0;
    },
    settle() {
      while (this.owners().filter((owner) => this.reconcile(owner)).length > 0);
    },
    finishing: () =>
      all()
        .filter((object) => isDeleting(object) && childrenOf(object).length === 0 && !isBound(object))
        .filter((object) => object.kind !== 'ClusterUsage' || !store.has(endOf(object, 'by')))
        .map(({ metadata }) => metadata.name),
    finish(name) {
      store.delete(name);
      for (const object of all('ClusterUsage')) {
        if (endOf(object, 'by') === name && !object.metadata.ownerReferences)
          store.delete(object.metadata.name);
      }
      const used = new Set(all('ClusterUsage').map((object) => endOf(object, 'of')));
      for (const { metadata } of all()) if (!used.has(metadata.name)) edit(metadata.name, { labels: {} });
    },
  };
}

/** Providers finish one at a time, in any order. */
function runAtRandom(objects, { luck, alsoDeleted }) {
  const cluster = clusterOf(objects);
  cluster.start(['root', 'other', ...alsoDeleted]);
  while (cluster.has('root') || cluster.has('other')) {
    const hasActed = cluster.owners().filter((owner) => cluster.reconcile(owner)).length > 0;
    const finishing = cluster.finishing();
    if (finishing.length > 0) cluster.finish(finishing[luck.next().value % finishing.length]);
    expect(hasActed || finishing.length > 0, 'the teardown stands still').toBe(true);
  }
  return cluster;
}

const broken = (cluster, edges) =>
  edges.filter(({ from, to }) => cluster.existedAtDelete.get(`n${to}`)?.has(`n${from}`));

test('nothing is deleted before its dependents are gone, however they are spread over composites', () =>
  fc.assert(
    fc.property(graphs, (graph) => {
      const { objects, edges } = build(graph);
      expect(broken(runAtRandom(objects, graph), edges)).toEqual([]);
    }),
    RUNS,
  ));

test('inferred edges never deadlock a teardown, and never displace a declared one', () =>
  fc.assert(
    fc.property(graphs, (graph) => {
      const { objects, edges } = build(graph, { tangled: true });
      const certain = edges.filter(({ how }) => !INFERRED.includes(how));
      expect(broken(runAtRandom(objects, graph), certain)).toEqual([]);
    }),
    RUNS,
  ));

test('the plan is what then happens, wave for wave', () =>
  fc.assert(
    fc.property(graphs, fc.boolean(), (graph, tangled) => {
      const { objects } = build(graph, { tangled, oneRoot: true });
      const plan = planDelete(snapshotOf(objects), objects[0], false);
      const cluster = clusterOf(objects);
      const waves = [];
      cluster.start(['root']);
      while (cluster.has('root') && waves.length <= objects.length) {
        cluster.settle();
        const gone = cluster.finishing();
        for (const name of gone) cluster.finish(name);
        waves.push(gone.sort());
      }
      const named = (wave, keep) =>
        wave
          .filter(({ outcome }) => keep(outcome === 'released'))
          .map(({ object }) => object.name)
          .sort();
      expect(plan.blocked).toEqual([]);
      expect(plan.waves.map((wave) => named(wave, (isReleased) => !isReleased))).toEqual(waves);
      expect(named(plan.waves.flat(), Boolean)).toEqual(cluster.released.sort());
    }),
    RUNS,
  ));
