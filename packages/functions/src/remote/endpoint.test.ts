import { expect, onTestFinished, test, vi } from 'vitest';
import { base, compose, composite, live, pipeline, step, templates } from '../../test/compose.js';
import { fromStruct, serveFunction, toStruct } from '../../test/function-server.js';
import { createComposer } from '../index.ts';

async function withFunction(answer, { version, ...options } = {}) {
  const server = await serveFunction(answer, { version });
  const composer = await createComposer({
    functions: new Map([['function-mine', server.address]]),
    ...options,
  });
  onTestFinished(() => [composer.close(), server.stop()]);
  return { server, composer };
}

const mine = pipeline(step('mine'));
const configMap = (name) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, labels: { a: 'b' } } });

test.each(['v1', 'v1beta1'])(
  '%s: state, context and every kind of JSON value pass through a step',
  async (version) => {
    const spec = { values: [null, '', 0, false, 1.5, 'é', [], {}, { nested: [null] }] };
    const { composer } = await withFunction(({ desired, context }) => ({ desired, context }), { version });
    const steps = pipeline(
      templates([{ name: 'a', base: base('Bucket', { spec }), readinessChecks: [{ type: 'None' }] }]),
      step('mine'),
    );
    const { resources, context } = await compose(steps, { composer, observed: [live('a')] });
    expect(resources.get('a')).toMatchObject({ ready: true });
    expect(resources.get('a').object.spec).toEqual(spec);
    expect(context).toHaveProperty(['apiextensions.crossplane.io/environment', 'kind'], 'Environment');
  },
);

test.each([
  ['within its TTL', { meta: { ttl: { seconds: 60 } } }, {}, 1],
  ['with another spec', { meta: { ttl: { seconds: 60 } } }, { xr: composite({ spec: { size: 2 } }) }, 2],
  ['to test an edit', { meta: { ttl: { seconds: 60 } } }, { surroundings: { callsAfresh: true } }, 2],
  ['without a TTL', {}, {}, 2],
  ['after a fatal result', { meta: { ttl: { seconds: 60 } }, results: [{ severity: 1 }] }, {}, 2],
])('calls for a request that is made again %s', async (_, reply, second, expected) => {
  const answer = vi.fn(() => reply);
  const { composer } = await withFunction(answer);
  await compose(mine, { composer });
  const { ttlMs = 0 } = await compose(mine, { composer, ...second });
  expect(answer).toHaveBeenCalledTimes(expected);
  expect(ttlMs).toBeLessThanOrEqual(60_000);
});

test('a request is sent again once its TTL has ended', async () => {
  const answer = vi.fn(() => ({ meta: { ttl: { nanos: 50e6 } } }));
  const { composer } = await withFunction(answer);
  await vi.waitFor(
    () => compose(mine, { composer }).then(() => expect(answer).toHaveBeenCalledTimes(2)),
    20_000,
  );
});

const nested = (levels) => (levels === 0 ? 'leaf' : { properties: nested(levels - 1) });

test.each([
  ['a field named __proto__', JSON.parse('{"__proto__":{"a":1}}')],
  ['100 levels of nesting', nested(100)],
])('%s reaches a function and comes back', async (_, spec) => {
  const { composer } = await withFunction(({ observed }) => ({ context: observed.composite.resource }));
  const { context } = await compose(mine, { composer, xr: composite({ spec }) });
  expect(JSON.stringify(context.spec.spec)).toBe(JSON.stringify(spec));
});

test('a slow function gets at most 16 calls at once', async () => {
  let inFlight = 0;
  let most = 0;
  const { composer } = await withFunction(async () => {
    most = Math.max(most, ++inFlight);
    await new Promise((resolve) => setTimeout(resolve, 50));
    inFlight--;
    return {};
  });
  await Promise.all(Array.from({ length: 40 }, () => compose(mine, { composer })));
  expect(most).toBeGreaterThan(1);
  expect(most).toBeLessThanOrEqual(16);
});

test('results, conditions and the TTL come back, but no system condition', async () => {
  const onCall = vi.fn();
  const answer = {
    meta: { ttl: { seconds: 90, nanos: 5e8 } },
    results: [
      { severity: 2, message: 'careful', target: 2 },
      { severity: 0, message: 'odd', target: 2 },
    ],
    conditions: [
      { type: 'Backed', status: 2, reason: 'Done', target: 2 },
      { type: 'Ready', status: 2, reason: 'Lie' },
    ],
  };
  const { composer } = await withFunction(() => answer, { onCall });
  expect(await compose(mine, { composer })).toMatchObject({
    ttlMs: 90_500,
    results: [
      { severity: 'Warning', step: 'mine', message: 'careful', forClaim: true },
      { severity: 'Warning', forClaim: false },
    ],
    conditions: [{ type: 'Backed', status: 'True', reason: 'Done', forClaim: true }],
  });
  expect(onCall).toHaveBeenCalledExactlyOnceWith({
    name: 'function-mine',
    seconds: expect.any(Number),
    outcome: 'Normal',
  });
});

test('requirements are answered in the field that asked, beside declared ones and credentials', async () => {
  const requests = [];
  const kind = { apiVersion: 'v1', kind: 'ConfigMap' };
  const requirements = {
    extraResources: { same: { ...kind, matchName: 'absent' } },
    resources: { same: { ...kind, matchLabels: { labels: { a: 'b' } } } },
    schemas: { shape: kind },
  };
  const { composer } = await withFunction((request) => {
    requests.push(request);
    return { requirements, context: toStruct({ calls: requests.length }) };
  });
  const declared = {
    requirements: { requiredResources: [{ ...kind, requirementName: 'first', name: 'z' }] },
    credentials: [{ name: 'cloud', source: 'Secret', secretRef: { namespace: 'n', name: 's' } }],
  };
  const surroundings = {
    secret: async () => ({ key: Buffer.from('k') }),
    requiredSchema: async () => ({ type: 'object' }),
  };
  await compose(pipeline(step('mine', undefined, declared)), {
    composer,
    surroundings,
    extra: ['z', 'a-b', 'a'].map(configMap),
  });

  const names = ({ items }) => items.map(({ resource }) => fromStruct(resource).metadata.name);
  const [first, second] = requests;
  expect(requests).toHaveLength(2);
  expect(names(first.requiredResources.first)).toEqual(['z']);
  expect(String(first.credentials.cloud.credentialData.data.key)).toBe('k');
  expect(names(second.requiredResources.first)).toEqual(['z']);
  expect(names(second.requiredResources.same)).toEqual(['a', 'a-b', 'z']);
  expect(names(second.extraResources.same)).toEqual([]);
  expect(fromStruct(second.requiredSchemas.shape.openapiV3)).toEqual({ type: 'object' });
  expect(fromStruct(second.context)).toEqual({ calls: 1 });
});

let calls = 0;
test.each([
  [
    'is fatal',
    () => ({ results: [{ severity: 1, message: 'no' }] }),
    /^pipeline step "mine" returned a fatal result: no$/,
  ],
  [
    'never settles',
    () => ({ requirements: { resources: { [calls++]: base() } } }),
    /still changing after 6 calls/,
  ],
  ['says too much', () => ({ context: toStruct({ x: 'x'.repeat(17 * 2 ** 20) }) }), /RESOURCE_EXHAUSTED/],
  [
    'wants a resource without a kind',
    () => ({ desired: { resources: { a: {} } } }),
    /"a": apiVersion: is required/,
  ],
])('a function that %s fails the pass', async (_, answer, message) => {
  const { composer } = await withFunction(answer);
  expect(await compose(mine, { composer })).toMatchObject({
    ok: false,
    message: expect.stringMatching(message),
  });
});

test('a slow function runs into its deadline', async () => {
  const { composer } = await withFunction(() => new Promise(() => {}), { timeoutMs: 200 });
  expect((await compose(mine, { composer })).message).toMatch(/did not answer within 0.2 s/);
});

test('a function that is down fails with a message that stays the same, and is found when it is back', async () => {
  const { composer, server } = await withFunction(() => ({}));
  server.stop();
  const expected = `pipeline step "mine": function "function-mine": ${server.address} cannot be reached: connect ECONNREFUSED ${server.address}`;
  await vi.waitFor(async () => expect((await compose(mine, { composer })).message).toBe(expected), 10_000);
  onTestFinished((await serveFunction(() => ({}), { port: server.port })).stop);
  await vi.waitFor(async () => expect((await compose(mine, { composer })).ok).toBe(true), 20_000);
});

test('an installed function is never called in plain text', async () => {
  const answer = vi.fn(() => ({}));
  const { server } = await withFunction(answer);
  const surroundings = { installedFunction: async () => ({ endpoint: server.address }) };
  expect((await compose(mine, { surroundings, xr: composite() })).message).toMatch(
    /needs a client certificate/,
  );
  expect(answer).not.toHaveBeenCalled();
});
