import { isDeleting, isOwnedBy } from '@leafward/model';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { snapshotOf, wired } from './cluster.fixture.ts';
import { demandsOn, indexUsages, orderOf, planDelete } from './index.ts';
import { composite, managed, tree, usage } from './objects.fixture.ts';
import { removeInOrder } from './remove.ts';

const RUNS = { seed: 4, numRuns: 100 };
const INFERRED = ['reference', 'external-id', 'secret'];

/** `home` 0 is the root composite, 1 and 2 are nested in it, and 3 is nested in 2. */
const graphs = fc.record({
  leaves: fc.array(fc.record({ home: fc.nat(3), outlives: fc.nat(7).map((n) => n === 0) }), {
    minLength: 2,
    maxLength: 14,
    size: 'max',
  }),
  edges: fc.array(
    fc.record({
      a: fc.nat(),
      b: fc.nat(),
      how: fc.constantFrom(...INFERRED, 'depends-on', 'usage', 'composed-usage'),
    }),
    { maxLength: 20, size: 'max' },
  ),
  // As by `kubectl delete composite --all`.
  alsoDeleted: fc.subarray(['x1', 'x2', 'x3']),
  luck: fc.infiniteStream(fc.nat()),
});

/** Declared edges lead from a lower number to a higher one. With `tangled`, inferred ones lead anywhere. */
function build({ leaves: drawn, edges: wanted }, { tangled = false, interleaved = false } = {}) {
  const leaves = interleaved ? drawn : drawn.toSorted((a, b) => a.home - b.home);
  const edges = wanted
    .map(({ a, b, how }) => {
      const ends = [a % leaves.length, b % leaves.length];
      const [from, to] = tangled && INFERRED.includes(how) ? ends : ends.sort((x, y) => x - y);
      return { from, to, how };
    })
    .filter(
      ({ from, to, how }) => from !== to && (how !== 'depends-on' || leaves[from].home === leaves[to].home),
    )
    .filter(
      ({ from, to, how }) =>
        !(interleaved && INFERRED.includes(how)) &&
        !leaves[from].outlives &&
        !(how.endsWith('usage') && leaves[to].outlives),
    );
  const things = leaves.map(({ outlives }, i) => {
    const targets = (how) =>
      edges.filter((edge) => edge.from === i && edge.how === how).map(({ to }) => `n${to}`);
    const isUsed = edges.some(({ to, how }) => to === i && how.endsWith('usage'));
    const forProvider = {
      thingRefs: targets('reference').map((name) => ({ name })),
      peerIds: targets('external-id').map((name) => `id-${name}`),
      keys: targets('secret').map((name) => ({ secretRef: { namespace: 's', name } })),
    };
    return managed('a.example.org/Thing', `n${i}`, forProvider, {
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
  return { objects: [...wired(root), ...usages('usage')], edges };
}

/** A cluster in memory, with the real teardown as its composite controller. */
function clusterOf(objects) {
  const store = new Map(objects.map((object) => [object.metadata.name, object]));
  const edit = (name, metadata) =>
    store.set(name, { ...store.get(name), metadata: { ...store.get(name).metadata, ...metadata } }).get(name);
  const all = (kind?) => [...store.values()].filter((object) => !kind || object.kind === kind);
  const childrenOf = (owner) => all().filter((object) => isOwnedBy(object, owner));
  const treeOf = (object) => ({ object, children: childrenOf(object).map(treeOf) });
  const lineageOf = (object) => [
    ...all()
      .filter((owner) => isOwnedBy(object, owner))
      .flatMap(lineageOf),
    object,
  ];
  const existedAtDelete = new Map();
  const released = [];
  const client = {
    async delete({ metadata: { name } }) {
      expect(existedAtDelete.has(name), `${name} was deleted twice`).toBe(false);
      expect(store.get(name).metadata.labels?.['crossplane.io/in-use'], `${name} is held`).toBeUndefined();
      existedAtDelete.set(name, new Set(store.keys()));
      return edit(name, { deletionTimestamp: 'now' });
    },
    async mergePatch({ metadata: { name } }) {
      released.push(name);
      return edit(name, { ownerReferences: [] });
    },
  };
  const endOf = (object, end) => object.spec[end].resourceRef.name;
  return {
    existedAtDelete,
    released,
    has: (name) => store.has(name),
    start: (names = ['root']) => Promise.all(names.map((name) => client.delete(store.get(name)))),
    owners: () => all('XThing').filter(isDeleting),
    async reconcile(owner) {
      const { children } = treeOf(owner);
      const doomed = new Set(children.map(({ object }) => object.metadata.uid));
      const usagesOf = indexUsages(all('ClusterUsage'));
      const lineage = lineageOf(owner);
      const orders = lineage.slice(0, -1).map((above) => orderOf(above, treeOf(above).children, usagesOf));
      const demands = demandsOn(lineage, orders, true);
      await removeInOrder(client, { owner, children, doomed, demands, usagesOf, foreground: false });
    },
    async settle() {
      const before = existedAtDelete.size + released.length;
      for (const owner of this.owners()) await this.reconcile(owner);
      if (existedAtDelete.size + released.length > before) await this.settle();
    },
    finishing: () =>
      all()
        .filter((object) => isDeleting(object) && childrenOf(object).length === 0)
        .filter((object) => object.kind !== 'ClusterUsage' || !store.has(endOf(object, 'by')))
        .map(({ metadata }) => metadata.name),
    finish(name) {
      store.delete(name);
      for (const object of all('ClusterUsage')) {
        if (endOf(object, 'by') === name && !object.metadata.ownerReferences)
          store.delete(object.metadata.name);
      }
      const used = new Set(all('ClusterUsage').map((object) => endOf(object, 'of')));
      for (const { metadata } of all('Thing'))
        if (!used.has(metadata.name)) edit(metadata.name, { labels: {} });
    },
  };
}

/** Providers finish one at a time, in any order. */
async function runAtRandom(objects, { luck, alsoDeleted }) {
  const cluster = clusterOf(objects);
  await cluster.start(['root', ...alsoDeleted]);
  for (let idle = 0; cluster.has('root'); ) {
    for (const owner of cluster.owners()) await cluster.reconcile(owner);
    const finishing = cluster.finishing();
    if (finishing.length > 0) cluster.finish(finishing[luck.next().value % finishing.length]);
    idle = finishing.length > 0 ? 0 : idle + 1;
    expect(idle, 'the teardown stands still').toBeLessThan(4);
  }
  return cluster;
}

const broken = (cluster, edges) =>
  edges.filter(({ from, to }) => cluster.existedAtDelete.get(`n${to}`)?.has(`n${from}`));

test('nothing is deleted before its dependents are gone', () =>
  fc.assert(
    fc.asyncProperty(graphs, async (graph) => {
      const { objects, edges } = build(graph);
      expect(broken(await runAtRandom(objects, graph), edges)).toEqual([]);
    }),
    RUNS,
  ));

test.each([
  ['inferred edges form cycles', { tangled: true }],
  ['nested composites use parts of each other', { interleaved: true }],
])('a teardown ends, in the declared order, when %s', (_, shape) =>
  fc.assert(
    fc.asyncProperty(graphs, async (graph) => {
      const { objects, edges } = build(graph, shape);
      const declared = edges.filter(({ how }) => !INFERRED.includes(how));
      expect(broken(await runAtRandom(objects, graph), declared)).toEqual([]);
    }),
    RUNS,
  ),
);

test('the plan is what then happens, wave for wave', () =>
  fc.assert(
    fc.asyncProperty(
      graphs,
      fc.constantFrom({}, { tangled: true }, { interleaved: true }),
      async (graph, shape) => {
        const { objects } = build(graph, shape);
        const plan = planDelete(snapshotOf(objects), objects[0], false);
        const cluster = clusterOf(objects);
        const waves = [];
        await cluster.start();
        while (cluster.has('root') && waves.length <= objects.length) {
          await cluster.settle();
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
      },
    ),
    RUNS,
  ));
