import { describe, expect, test } from 'vitest';
import {
  base,
  compose,
  composite,
  live,
  pipeline,
  READY,
  resourcesMode,
  step,
  templates,
  UID,
} from '../test/compose.js';

const modes = [
  ['Resources mode', resourcesMode],
  ['a pipeline', (resources, rest) => pipeline(templates(resources, rest))],
];
const required = { fromFieldPath: 'spec.missing', policy: { fromFieldPath: 'Required' } };
const renamed = (from) =>
  base('Bucket', { metadata: { annotations: { 'leafward.dev/renamed-from': from } } });

describe.each(modes)('in %s', (_, composition) => {
  test('a new resource gets the name and marks that Crossplane v2 gives it', async () => {
    const labels = {
      'crossplane.io/composite': 'my-db-x7k2p',
      'crossplane.io/claim-name': 'db',
      'crossplane.io/claim-namespace': 'team',
    };
    const xr = composite({}, { labels: { ...labels, other: 'stays' } });
    const { resources } = await compose(composition([{ name: 'bucket', base: base() }]), { xr });
    const { apiVersion, kind } = xr;
    expect(resources.get('bucket').object.metadata).toStrictEqual({
      name: 'my-db-x7k2p-4f641a185937',
      generateName: 'my-db-x7k2p-',
      labels,
      annotations: { 'crossplane.io/composition-resource-name': 'bucket' },
      ownerReferences: [
        { apiVersion, kind, name: 'my-db-x7k2p', uid: UID, controller: true, blockOwnerDeletion: true },
      ],
    });
  });

  test('a derived name is cut to 63 characters', async () => {
    const xr = composite({}, { labels: { 'crossplane.io/composite': 'x'.repeat(63) } });
    const { resources } = await compose(composition([{ name: 'bucket', base: base() }]), { xr });
    expect(resources.get('bucket').object.metadata.name).toBe(`${'x'.repeat(50)}-4f641a185937`);
  });

  test('an observed resource keeps its name, whatever a patch says', async () => {
    const patches = [{ fromFieldPath: 'metadata.name' }];
    const observed = [live('a', READY)];
    const { resources } = await compose(composition([{ name: 'a', base: base(), patches }]), { observed });
    expect(resources.get('a')).toMatchObject({ object: { metadata: { name: 'live-a' } }, ready: true });
  });

  test('a namespaced composite forces its namespace, with a warning', async () => {
    const patches = [{ fromFieldPath: 'spec.other', toFieldPath: 'metadata.namespace' }];
    const xr = composite({ other: 'victim' }, { namespace: 'team' });
    const { resources, results } = await compose(composition([{ name: 'a', base: base(), patches }]), { xr });
    expect(resources.get('a').object.metadata.namespace).toBe('team');
    expect(results).toMatchObject([{ reason: 'NamespaceOverridden' }]);
  });

  test('renamed-from keeps the object, ready, even where a new one would be held back', async () => {
    const patches = composition === resourcesMode ? [] : [required];
    const observed = [live('old', READY)];
    const { resources } = await compose(composition([{ name: 'new', base: renamed('old'), patches }]), {
      observed,
    });
    expect(resources.get('new')).toMatchObject({ observed: observed[0], ready: true });
    expect(resources.get('new').object.metadata.name).toBe('live-old');
  });

  test('renamed-from takes nothing that is still wanted', async () => {
    const wanted = [
      { name: 'new', base: renamed('old') },
      { name: 'old', base: base() },
    ];
    const { resources } = await compose(composition(wanted), { observed: [live('old')] });
    expect(resources.get('new').observed).toBeUndefined();
    expect(resources.get('old').observed).toBeDefined();
  });

  test('a changed kind is a new object, and is not ready because the old one is', async () => {
    const spec = composition([{ name: 'a', base: base('Queue') }]);
    const old = live('a', READY);
    const first = await compose(spec, { observed: [old] });
    expect(first.resources.get('a')).toMatchObject({ observed: undefined, ready: false });
    const successor = live('a', { kind: 'Queue', name: 'queue' });
    const second = await compose(spec, { observed: [old, successor] });
    expect(second.resources.get('a')).toMatchObject({ observed: successor, ready: false });
  });

  test('a new resource waits for a required field, and the others go ahead', async () => {
    const wanted = [
      { name: 'a', base: base(), patches: [required] },
      { name: 'b', base: base() },
    ];
    const { resources, skipped } = await compose(composition(wanted));
    expect([...resources.keys()]).toEqual(['b']);
    expect(skipped.get('a').message).toBe(
      'resources[0].patches[0]: the composite has no spec.missing, which is required',
    );
  });

  test('patch sets, status and connection details', async () => {
    const patchSets = [{ name: 'common', patches: [{ fromFieldPath: 'spec.size' }] }];
    const template = {
      name: 'a',
      base: base(),
      patches: [
        { type: 'PatchSet', patchSetName: 'common' },
        { type: 'ToCompositeFieldPath', fromFieldPath: 'status.id' },
      ],
      connectionDetails: [
        { type: 'FromConnectionSecretKey', name: 'pw', fromConnectionSecretKey: 'password' },
      ],
    };
    const composed = await compose(composition([template], { patchSets }), {
      xr: composite({ size: 3 }, {}, { status: { other: 1 } }),
      observed: [live('a', { status: { id: 'b-1' } })],
      details: { password: Buffer.from('s3cret') },
    });
    expect(composed.resources.get('a').object.spec).toEqual({ size: 3 });
    expect(composed.composite).toEqual({ status: { id: 'b-1' } });
    expect(composed.connectionDetails).toEqual({ pw: Buffer.from('s3cret') });
  });

  test('no message quotes a value', async () => {
    const transforms = [
      { type: 'map', map: { a: 1 } },
      { type: 'convert', convert: { toType: 'int' } },
      { type: 'convert', convert: { toType: 'object', format: 'json' } },
      { type: 'string', string: { type: 'Convert', convert: 'FromBase64' } },
      { type: 'string', string: { type: 'Regexp', regexp: { match: '^x$' } } },
    ];
    for (const transform of transforms) {
      const patches = [{ fromFieldPath: 'spec.token', transforms: [transform] }];
      const { message, results } = await compose(composition([{ name: 'a', base: base(), patches }]), {
        xr: composite({ token: 'hunter2' }),
      });
      expect(message ?? results[0].message).toContain('resources[0].patches[0].transforms[0]: ');
      expect(JSON.stringify([message, results])).not.toContain('hunter2');
    }
  });

  test('a bad field path does no harm until it is used', async () => {
    const patches = [{ fromFieldPath: 'spec.absent', toFieldPath: 'spec..x' }];
    const { resources } = await compose(composition([{ name: 'a', base: base(), patches }]));
    expect(resources.has('a')).toBe(true);
  });

  test('data named __proto__ stays data', async () => {
    const xr = composite(JSON.parse('{"tags":{"__proto__":{"polluted":true}}}'));
    const policy = composition === resourcesMode ? { mergeOptions: {} } : { toFieldPath: 'MergeObjects' };
    const template = {
      name: 'a',
      base: base('Bucket', { spec: { tags: { a: 1 } } }),
      patches: [{ fromFieldPath: 'spec.tags', policy }],
    };
    const { resources } = await compose(composition([template]), { xr });
    expect(JSON.stringify(resources.get('a').object.spec)).toBe(
      '{"tags":{"a":1,"__proto__":{"polluted":true}}}',
    );
    expect({}.polluted).toBeUndefined();
  });
});

describe('a pipeline', () => {
  test('fails rather than prune an object that has lost its resource name', async () => {
    const composed = await compose(pipeline(templates([{ name: 'a', base: base() }])), {
      observed: [live('', { name: 'x' })],
    });
    expect(composed).toMatchObject({
      ok: false,
      message: expect.stringContaining('Bucket x has lost its annotation'),
    });
  });

  test('fails when it has no steps, or when two resources are one object', async () => {
    expect((await compose(pipeline())).message).toBe('pipeline: needs at least one step');
    const same = base('Bucket', { metadata: { name: 'same' } });
    const twins = pipeline(
      templates([
        { name: 'a', base: same },
        { name: 'b', base: same },
      ]),
    );
    expect((await compose(twins)).message).toBe('composed resource "b": "a" is also Bucket same');
  });

  test('knows a built-in function by its package before its name', async () => {
    const surroundings = {
      installedFunction: async () => ({ package: 'registry.example/org/function-other:v1' }),
    };
    expect((await compose(pipeline(step('auto-ready')), { surroundings })).ok).toBe(false);
    surroundings.installedFunction = async () => ({
      package: 'registry.example:5000/org/function-auto-ready@sha256:00',
    });
    expect((await compose(pipeline(step('mine')), { surroundings })).ok).toBe(true);
  });
});
