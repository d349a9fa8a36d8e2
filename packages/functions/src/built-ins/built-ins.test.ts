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
} from '../../test/compose.js';

describe('function-auto-ready', () => {
  const readiness = async (object, input) => {
    const { apiVersion, kind } = object;
    const steps = pipeline(
      templates([
        {
          name: 'a',
          base: { apiVersion, kind },
          readinessChecks: [{ type: 'NonEmpty', fieldPath: 'never' }],
        },
      ]),
      step('auto-ready', input),
    );
    return (await compose(steps, { observed: [live('a', object)] })).resources.get('a').ready;
  };
  const AVAILABLE = { conditions: [{ type: 'Available', status: 'True' }] };
  const workload = (kind, replicas, status) => ({
    apiVersion: 'apps/v1',
    kind,
    spec: { replicas },
    status: { observedGeneration: 1, ...status },
  });
  const deployment = (availableReplicas) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    spec: { replicas: 2 },
    status: { updatedReplicas: 2, availableReplicas, conditions: [{ type: 'Available', status: 'True' }] },
  });

  test.each([
    ['a ConfigMap', { apiVersion: 'v1', kind: 'ConfigMap' }, true],
    ['a Deployment with all its replicas', deployment(2), true],
    ['a Deployment that lacks one', deployment(1), false],
    ['a Deployment scaled to zero', workload('Deployment', 0, AVAILABLE), true],
    [
      'one that its controller has not seen',
      workload('Deployment', 0, { ...AVAILABLE, observedGeneration: 0 }),
      false,
    ],
    [
      'one that still has a replica',
      workload('Deployment', 0, { ...AVAILABLE, availableReplicas: 1 }),
      false,
    ],
    [
      'a StatefulSet scaled to zero',
      workload('StatefulSet', 0, { currentRevision: 'a', updateRevision: 'a' }),
      true,
    ],
    [
      'a DaemonSet that matches no node',
      workload('DaemonSet', undefined, { desiredNumberScheduled: 0 }),
      true,
    ],
    [
      'a new DaemonSet',
      workload('DaemonSet', undefined, { desiredNumberScheduled: 0, observedGeneration: 0 }),
      false,
    ],
    [
      'a load balancer without an address',
      { apiVersion: 'v1', kind: 'Service', spec: { type: 'LoadBalancer' } },
      false,
    ],
    ['a resource whose Ready condition is true', base('Bucket', READY), true],
    ['a resource without conditions', base(), false],
  ])('%s', async (_, object, ready) => expect(await readiness(object)).toBe(ready));

  test('a CEL check decides before the Ready condition', async () => {
    const input = { celHealthCheckCustomization: { 'cloud.example.org_v1_Bucket': 'object.spec.size > 2' } };
    expect(await readiness(base('Bucket', { spec: { size: 3 } }), input)).toBe(true);
    expect(await readiness(base('Bucket', { spec: { size: 2 }, ...READY }), input)).toBe(false);
  });
});

describe('function-sequencer', () => {
  const sequenced = (rules, rest) =>
    pipeline(
      templates(['db', 'app-1', 'app-2', 'dns'].map((name) => ({ name, base: base() }))),
      step('sequencer', { rules, ...rest }),
    );
  const rule = { sequence: ['db', 'app-.*', 'dns'] };

  test('holds back what is new until all before it are ready, and declares the order', async () => {
    const composed = await compose(sequenced([rule]), {
      observed: [live('db', READY), live('app-1', READY)],
    });
    expect([...composed.skipped.keys()]).toEqual(['dns']);
    expect(composed.skipped.get('dns').message).toMatch(/"app-\.\*" is not fully ready \(1 of 2\)/);
    expect(composed.order).toEqual({ 'app-1': ['db'], 'app-2': ['db'], dns: ['app-1', 'app-2'] });
  });

  test('never holds back what exists', async () => {
    const { resources } = await compose(sequenced([rule]), { observed: [live('db'), live('app-2')] });
    expect([...resources.keys()].sort()).toEqual(['app-2', 'db']);
  });

  test('a rule whose condition is false neither holds back nor orders', async () => {
    const spec = sequenced([{ ...rule, condition: 'observed.composite.resource.spec.size == 2' }]);
    expect((await compose(spec, { xr: composite({ size: 2 }) })).skipped.size).toBe(3);
    const { skipped, order } = await compose(spec, { xr: composite({ size: 1 }) });
    expect([skipped.size, order]).toEqual([0, {}]);
  });

  test('entries that overlap make no cycle', async () => {
    const { order } = await compose(sequenced([{ sequence: ['app-.*', '.*'], deleteOnly: true }]));
    expect(order).toEqual({ db: ['app-1', 'app-2'], dns: ['app-1', 'app-2'] });
  });

  test('deletion sequencing composes a Usage for each pair that exists', async () => {
    const spec = sequenced([rule], { enableDeletionSequencing: true });
    const { resources } = await compose(spec, { observed: [live('db', READY), live('app-1')] });
    expect(resources.get('app-1-db-usage').object).toMatchObject({
      kind: 'ClusterUsage',
      spec: { by: { resourceRef: { name: 'live-app-1' } }, of: { resourceRef: { name: 'live-db' } } },
    });
    expect(resources.size).toBe(4);
  });
});

describe.each([
  [
    'function-environment-configs',
    (spec, resources) => pipeline(step('environment-configs', { spec }), templates(resources)),
  ],
  ['a native environment', (environment, resources) => resourcesMode(resources, { environment })],
])('%s', (_, composition) => {
  const config = (name, data) => ({
    kind: 'EnvironmentConfig',
    apiVersion: 'x/v1',
    metadata: { name, labels: { stage: 'dev' } },
    data,
  });
  const extra = [
    config('a', { v: { rank: 2, a: 1 } }),
    config('b', { v: { rank: 1, b: 1 } }),
    config('c', { v: { rank: 3 } }),
  ];
  const resources = [
    {
      name: 'r',
      base: base(),
      patches: [{ type: 'FromEnvironmentFieldPath', fromFieldPath: 'v', toFieldPath: 'spec' }],
    },
  ];
  const run = (settings) =>
    compose(composition(settings, resources), { extra, xr: composite({ stage: 'dev' }) });
  const selector = (rest, from = 'spec.stage', fromFieldPathPolicy) => ({
    type: 'Selector',
    selector: { matchLabels: [{ key: 'stage', valueFromFieldPath: from, fromFieldPathPolicy }], ...rest },
  });

  test('merges in sorted order over the defaults, up to maxMatch', async () => {
    const environmentConfigs = [selector({ mode: 'Multiple', sortByFieldPath: 'data.v.rank', maxMatch: 2 })];
    const composed = await run({ environmentConfigs, defaultData: { v: { rank: 0, kept: true } } });
    expect(composed.resources.get('r').object.spec).toEqual({ rank: 2, a: 1, b: 1, kept: true });
  });

  test('passes over what is optional and missing', async () => {
    const environmentConfigs = [
      { ref: { name: 'absent' } },
      selector({}, 'spec.absent', 'Optional'),
      { ref: { name: 'c' } },
    ];
    const composed = await run({ environmentConfigs, policy: { resolution: 'Optional' } });
    expect(composed.resources.get('r').object.spec).toEqual({ rank: 3 });
  });

  test.each([
    [{ ref: { name: 'absent' } }, /environmentConfigs\[0\]: there is no EnvironmentConfig named "absent"/],
    [selector({}), /matches 3 EnvironmentConfigs, but needs exactly one/],
    [selector({ mode: 'Multiple', minMatch: 4 }), /needs at least 4/],
    [selector({}, 'spec.absent'), /matchLabels\[0\]: the composite has no string at spec.absent/],
  ])('fails for %j', async (source, message) => {
    expect((await run({ environmentConfigs: [source] })).message).toMatch(message);
  });
});

test('a v2 composite gets its connection details as a composed Secret', async () => {
  const connectionDetails = [{ name: 'user', type: 'FromValue', value: 'admin' }];
  const spec = pipeline(templates([{ name: 'a', base: base(), connectionDetails }]));
  const { resources } = await compose(spec, {
    xr: composite({ crossplane: {} }, { namespace: 'team' }),
    observed: [live('a')],
  });
  expect(resources.get('my-db-x7k2p-connection-secret').object).toMatchObject({
    kind: 'Secret',
    metadata: { name: 'my-db-x7k2p-connection', namespace: 'team' },
    data: { user: 'YWRtaW4=' },
  });
});
