import { describe, expect, test } from 'vitest';
import { base, compose, composite, live, READY, resourcesMode } from '../test/compose.js';

const namesOf = ({ resources }) =>
  [...resources].map(([name, { observed }]) => [name, observed?.metadata.name]);

describe('unnamed templates', () => {
  const unnamed = resourcesMode([{ base: base() }, { base: base() }, { base: base('Queue') }]);
  const listing = (...refs) =>
    composite({ resourceRefs: refs.map(([kind, name]) => ({ ...base(kind), name })) });

  test("pair with Crossplane's inventory by position, gaps included", async () => {
    const xr = listing(['Bucket', undefined], ['Bucket', 'second'], ['Queue', undefined]);
    expect(namesOf(await compose(unnamed, { xr, observed: [live('', { name: 'second' })] }))).toEqual([
      ['resource 1', undefined],
      ['resource 2', 'second'],
      ['resource 3', undefined],
    ]);
  });

  test('keep their object once it is stamped, wherever the inventory lists it', async () => {
    const observed = [live('resource 2', { name: 'second' })];
    expect(namesOf(await compose(unnamed, { xr: listing(['Bucket', 'second']), observed }))[1]).toEqual([
      'resource 2',
      'second',
    ]);
  });

  test('keep their object when they are given names', async () => {
    const named = resourcesMode([
      { name: 'logs', base: base() },
      { name: 'data', base: base() },
    ]);
    expect(namesOf(await compose(named, { observed: [live('resource 2', { name: 'second' })] }))[1]).toEqual([
      'data',
      'second',
    ]);
  });

  test('are stamped in place even when they cannot be rendered', async () => {
    const patches = [{ fromFieldPath: 'spec.absent', policy: { fromFieldPath: 'Required' } }];
    const spec = resourcesMode([{ base: base('Bucket', { spec: { size: 1 } }), patches }, { base: base() }]);
    const observed = ['first', 'second'].map((name) => live('', { name, ...READY }));
    const composed = await compose(spec, {
      xr: listing(['Bucket', 'first'], ['Bucket', 'second']),
      observed,
    });
    expect(namesOf(composed)).toEqual([
      ['resource 1', 'first'],
      ['resource 2', 'second'],
    ]);
    expect(composed.resources.get('resource 1').ready).toBe(false);
    expect(composed.resources.get('resource 1').object).not.toHaveProperty('spec');
  });

  test('are not guessed at when the inventory has lost a place', async () => {
    const { message } = await compose(unnamed, {
      xr: listing(['Bucket', 'x']),
      observed: [live('', { name: 'x' })],
    });
    expect(message).toMatch(/cannot tell which template made Bucket x/);
  });

  test('fail when their order has changed, so that nothing is replaced', async () => {
    const { message } = await compose(unnamed, { observed: [live('resource 3', { name: 'old' })] });
    expect(message).toBe(
      'resources[2]: is a Queue, but Bucket old has this position: unnamed templates must keep their order',
    );
  });
});

test('a resource that cannot be rendered is skipped, and the others go ahead', async () => {
  const patches = [{ fromFieldPath: 'spec.size', transforms: [{ type: 'map', map: { small: 1 } }] }];
  const label = [{ fromFieldPath: 'spec.size', toFieldPath: 'metadata.labels.size' }];
  const spec = resourcesMode([
    { name: 'a', base: base(), patches },
    { name: 'b', base: base(), patches: label },
    { name: 'c', base: base() },
  ]);
  const observed = [live('a')];
  const { resources, skipped } = await compose(spec, { xr: composite({ size: 3 }), observed });
  expect([...resources.keys()]).toEqual(['c']);
  expect(skipped.get('a').observed).toBe(observed[0]);
  expect(skipped.get('b').message).toBe('metadata.labels.size: is a number, not a string');
});

test('a required field that the resource lacks leaves it unready, but it is still written', async () => {
  const patches = [
    { type: 'ToCompositeFieldPath', fromFieldPath: 'status.id', policy: { fromFieldPath: 'Required' } },
  ];
  const { resources, results } = await compose(resourcesMode([{ name: 'a', base: base(), patches }]), {
    observed: [live('a', READY)],
  });
  expect(resources.get('a').ready).toBe(false);
  expect(results[0].message).toMatch(/the resource has no status.id, which is required/);
});

test('patches reach the spec and labels of the composite, and give only what they wrote', async () => {
  const patches = ['spec.ids[1]', 'metadata.labels[example.org/id]'].map((toFieldPath) => ({
    type: 'ToCompositeFieldPath',
    fromFieldPath: 'status.id',
    toFieldPath,
  }));
  const composed = await compose(resourcesMode([{ name: 'a', base: base(), patches }]), {
    xr: composite({ ids: ['first'], other: 1 }),
    observed: [live('a', { status: { id: 'b-1' } })],
  });
  expect(composed.composite).toEqual({
    spec: { ids: ['first', 'b-1'] },
    metadata: { labels: { 'example.org/id': 'b-1' } },
  });
});

test('a merge policy also merges with the live value, and comes to rest', async () => {
  const patches = [
    {
      fromFieldPath: 'spec.rules',
      toFieldPath: 'spec.rules',
      policy: { mergeOptions: { appendSlice: true } },
    },
  ];
  const spec = resourcesMode([{ name: 'a', base: base(), patches }]);
  const next = async (current) => {
    const { resources } = await compose(spec, {
      xr: composite({ rules: { ports: [80] } }),
      observed: [live('a', { spec: current })],
    });
    return resources.get('a').object.spec;
  };
  const merged = await next({ rules: { ports: [22], byHand: true } });
  expect(merged).toEqual({ rules: { ports: [22, 80], byHand: true } });
  expect(await next(merged)).toEqual(merged);
});

test('the name in a base is dropped, and whole numbers are integers', async () => {
  const patches = [{ fromFieldPath: 'spec.size', transforms: [{ type: 'string', string: { fmt: '%dGi' } }] }];
  const spec = resourcesMode([
    { name: 'bucket', base: base('Bucket', { metadata: { name: 'fixed' } }), patches },
  ]);
  const { object } = (await compose(spec, { xr: composite({ size: 3 }) })).resources.get('bucket');
  expect([object.metadata.name, object.spec.size]).toEqual(['my-db-x7k2p-4f641a185937', '3Gi']);
});
