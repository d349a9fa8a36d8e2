import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { API, composition, directoryWith, site, step, thing, xrd } from '../../test/files.js';
import { validate } from '../validate/validate.ts';
import { writeJunit } from './junit.ts';
import { runTests } from './run-tests.ts';

const up = (from, to) => ({ type: 'ToCompositeFieldPath', fromFieldPath: from, toFieldPath: to });
const needs = (from, to) => ({ fromFieldPath: from, toFieldPath: to, policy: { fromFieldPath: 'Required' } });
const after = (name) => ({ metadata: { annotations: { 'leafward.dev/depends-on': name } } });

/** The database waits for the ID of the VPC, which comes up through two statuses. */
const PLATFORM = [
  xrd('Network'),
  composition('Network', [
    thing('vpc', { patches: [up('status.atProvider.id', 'status.id')] }),
    thing('subnet', {}, after('vpc')),
  ]),
  xrd('Site'),
  composition('Site', [
    {
      name: 'network',
      base: { apiVersion: API, kind: 'XNetwork', spec: {} },
      patches: [up('status.id', 'status.id')],
    },
    thing(
      'db',
      {
        patches: [needs('status.id', 'spec.vpc'), { fromFieldPath: 'spec.size' }],
        connectionDetails: [
          { name: 'password', type: 'FromConnectionSecretKey', fromConnectionSecretKey: 'secret' },
        ],
      },
      { ...after('network'), spec: { ports: [{ port: 1, name: 'a' }] } },
    ),
    thing('logs'),
  ]),
];
const VPC = { 'network/vpc': { atProvider: { id: 'vpc-1' } } };

const testOf = (spec, name = 'shop') => ({
  apiVersion: 'leafward.dev/v1alpha1',
  kind: 'Test',
  metadata: { name },
  spec: { files: ['../platform.yaml'], given: site(), statuses: VPC, ...spec },
});

async function resultsIn(dir, options = {}) {
  const results = [];
  for await (const result of runTests([dir], options)) results.push(result);
  return results;
}

async function problemsOf(spec, platform = PLATFORM) {
  const { dir, short } = directoryWith({ 'platform.yaml': platform, 'tests/a.yaml': testOf(spec) });
  const [{ problems }] = await resultsIn(dir);
  return problems.map(({ text, diff = [] }) => [short(text), ...diff].join('\n'));
}

test.each([
  [
    'a subset, with defaults and what came up from a nested composite',
    { expect: { resources: { db: { spec: { size: 'small', vpc: 'vpc-1', ports: [{ port: 1 }] } } } } },
  ],
  ['absence', { expect: { resources: { replica: null, db: { spec: { zone: null } } } } }],
  [
    'what waits for a status',
    { statuses: {}, expect: { resources: { db: null, 'network/subnet': {} }, ready: false } },
  ],
  ['the status', { expect: { status: { id: 'vpc-1' } } }],
  ['readiness', { statuses: { ...VPC, '*': {} }, expect: { ready: true } }],
  [
    'conditions that a status brings',
    { statuses: { ...VPC, '*': {}, 'network/subnet': { conditions: [] } }, expect: { ready: false } },
  ],
  [
    'an order across composites',
    { expect: { deleteOrder: ['db', 'network/subnet', 'network/vpc', 'network'] } },
  ],
  ['a group in an order', { expect: { deleteOrder: ['db', ['network/subnet', 'network/vpc']] } }],
  [
    'an inferred order',
    {
      observed: {
        logs: { spec: { forProvider: { thingRef: { name: 'the-db' } } } },
        db: { metadata: { name: 'the-db' } },
      },
      expect: { deleteOrder: ['logs', 'db'] },
    },
  ],
  [
    'connection details',
    {
      connectionDetails: { db: { secret: 'abc' } },
      expect: { connectionDetails: { password: 'abc', user: null } },
    },
  ],
  [
    'a refusal by the XRD',
    { given: site({ size: 'huge' }), expect: { failure: 'spec.size: must be one of' } },
  ],
])('a test passes on %s', async (_, spec) => {
  expect(await problemsOf(spec)).toEqual([]);
});

test.each([
  [
    { expect: { resources: { db: { spec: { size: 'large', vpc: 'vpc-1' } } } } },
    /^tests\/a.yaml:10: spec.expect.resources.db.spec.size: differs\n {2}spec:\n- {3}size: large\n\+ {3}size: small\n {4}vpc: vpc-1$/,
  ],
  [{ expect: { resources: { db: { spec: { zone: 'a' } } } } }, /- {3}zone: a/],
  [{ expect: { resources: { db: { spec: { size: null } } } } }, /\+ {3}size: small/],
  [{ expect: { resources: { db: { spec: { ports: [] } } } } }, /\+ {3}- name: a/],
  [
    { expect: { resources: { db: { spec: { ports: [{ port: '1' }] } } } } },
    /- {3}- port: "1"\n\+ {3}- port: 1/,
  ],
  [{ expect: { resources: { db: null } } }, /must not exist/],
  [{ expect: { resources: { log: {} } } }, /"log" is not composed \(did you mean logs\?\)/],
  [{ statuses: {}, expect: { resources: { db: {} } } }, /"db" is held back: .*status.id/],
  [{ statuses: { ...VPC, vpc: {} }, expect: { ready: false } }, /spec.statuses.vpc: "vpc" is not composed/],
  [{ expect: { ready: true } }, /not ready: Unready resources: db, logs, and network/],
  [{ expect: { status: { id: 'vpc-2' } } }, /spec.expect.status.id: differs/],
  [{ expect: { deleteOrder: ['network', 'db'] } }, /"db" goes before "network", not after it/],
  [{ expect: { deleteOrder: ['logs', 'network'] } }, /nothing makes "network" wait for "logs"/],
  [{ expect: { failure: 'boom' } }, /nothing fails/],
  [{ given: site({ size: 'huge' }), expect: { failure: 'boom' } }, /it fails in another way/],
  [
    { given: site({ size: 'huge' }), expect: { ready: false } },
    /^tests\/a.yaml:\d+: spec.size: must be one of/,
  ],
  [
    { given: { ...site(), kind: 'XSide' }, expect: { ready: false } },
    /spec.files have no XRD or Composition for XSide/,
  ],
  [{ given: 'absent.yaml', expect: { ready: false } }, /^tests\/absent.yaml: no such file/],
  [
    { expect: { ready: false, resource: {} } },
    /spec.expect.resource: unknown field \(did you mean resources\?\)/,
  ],
  [{ status: {}, expect: { ready: false } }, /spec.status: unknown field \(did you mean statuses\?\)/],
  [{ snapshot: 'a.yaml', expect: { ready: false } }, /unknown field \(it belongs under spec.expect\)/],
  [{ expect: {} }, /spec.expect: expects nothing/],
])('a test fails: %j', async (spec, problem) => {
  expect(await problemsOf(spec)).toEqual([expect.stringMatching(problem)]);
});

const alone = (resources, more) => [xrd('Site'), composition('Site', resources, more)];
const end = (name) => ({
  apiVersion: 'cloud.example.org/v1',
  kind: 'Thing',
  resourceSelector: { matchControllerRef: true, matchLabels: { name } },
});
const labelled = (name) => thing(name, {}, { metadata: { labels: { name } } });

test.each([
  [
    'a sequencer',
    alone([thing('a'), thing('b')], { steps: [step('sequencer', { rules: [{ sequence: ['a', 'b'] }] })] }),
  ],
  [
    'a Usage',
    alone([
      labelled('a'),
      labelled('b'),
      {
        name: 'usage',
        base: {
          apiVersion: 'protection.crossplane.io/v1beta1',
          kind: 'ClusterUsage',
          spec: { of: end('a'), by: end('b') },
        },
      },
    ]),
  ],
])('the order of %s counts', async (_, platform) => {
  expect(await problemsOf({ statuses: { '*': {} }, expect: { deleteOrder: ['b', 'a'] } }, platform)).toEqual(
    [],
  );
});

const grow = {
  ...up('spec.id', 'status.id'),
  transforms: [{ type: 'string', string: { type: 'Format', fmt: '%sx' } }],
};

test.each([
  [
    'a resource that breaks its schema',
    alone([{ name: 'a', base: { apiVersion: 'v1', kind: 'ConfigMap', dta: {} } }]),
    /^platform.yaml:\d+: resource "a": dta: unknown field/,
  ],
  [
    'a Composition that composes itself',
    alone([{ name: 'a', base: { apiVersion: API, kind: 'XSite', spec: {} } }]),
    /nested more than 20 deep/,
  ],
  [
    'a render that never settles',
    alone([
      thing(
        'a',
        { patches: [{ fromFieldPath: 'status.id', toFieldPath: 'spec.id' }, grow] },
        { spec: { id: 'x' } },
      ),
    ]),
    /still changes after 100 passes/,
  ],
])('%s fails every test', async (_, platform, problem) => {
  expect(await problemsOf({ statuses: {}, expect: { ready: false } }, platform)).toEqual([
    expect.stringMatching(problem),
  ]);
});

test('--update writes a snapshot, which then catches a change and is no input of validate', async () => {
  const spec = { files: ['..'], expect: { snapshot: 'snapshots/a.yaml' } };
  const { dir, path, write } = directoryWith({ 'platform.yaml': PLATFORM, 'tests/a.yaml': testOf(spec) });
  expect((await resultsIn(dir))[0].problems).toMatchObject([
    { text: expect.stringContaining('--update writes it') },
  ]);
  expect(await resultsIn(dir, { update: true })).toMatchObject([
    { problems: [], updatedSnapshot: path('tests/snapshots/a.yaml') },
  ]);
  expect(await resultsIn(dir, { update: true })).toMatchObject([{ updatedSnapshot: undefined }]);
  expect((await validate([dir])).findings).toEqual([]);
  write(
    'tests/snapshots/a.yaml',
    readFileSync(path('tests/snapshots/a.yaml'), 'utf8').replaceAll('\n', '\r\n'),
  );
  expect(await resultsIn(dir)).toMatchObject([{ problems: [] }]);
  write('tests/a.yaml', testOf({ ...spec, given: site({ size: 'large' }) }));
  const [{ problems }] = await resultsIn(dir);
  expect(problems[0].diff.filter((line) => /^[-+]/.test(line))).toEqual([
    '-   size: small',
    '+   size: large',
  ]);
});

test("--update overwrites neither another file nor another test's snapshot", async () => {
  const tests = ['../platform.yaml', 's.yaml', './s.yaml'].map((snapshot) =>
    testOf({ expect: { snapshot } }),
  );
  const { dir, path } = directoryWith({ 'platform.yaml': PLATFORM, 'tests/a.yaml': tests });
  const before = readFileSync(path('platform.yaml'), 'utf8');
  const texts = (await resultsIn(dir, { update: true })).map(({ problems }) => problems[0]?.text);
  expect(texts).toEqual([
    expect.stringContaining('left alone'),
    undefined,
    expect.stringContaining('also the snapshot of'),
  ]);
  expect(readFileSync(path('platform.yaml'), 'utf8')).toBe(before);
});

test('a broken test stops no other, other YAML is passed over, and JUnit has them all', async () => {
  const good = testOf({ expect: { ready: false } }, 'a <b> & "c"');
  const { dir, path, short } = directoryWith({
    'platform.yaml': PLATFORM,
    'chart/template.yaml': 'a: {{ .Values.a }}',
    'tests/a.yaml': 'apiVersion: leafward.dev/v1alpha1\nkind: Test\nspec: [',
    'tests/b.yaml': [{ ...good, kind: 'Tset', metadata: { name: 'misspelt' } }, good],
  });
  writeJunit(path('out/junit.xml'), await resultsIn(dir));
  const xml = short(readFileSync(path('out/junit.xml'), 'utf8')).replace(/ time=".*?"/g, '');
  expect(xml).toContain('<testsuites name="leafward test" tests="3" failures="2" errors="0">');
  expect(xml).toContain(
    '<testcase name="a &#60;b&#62; &#38; &#34;c&#34;" classname="tests/b.yaml" file="tests/b.yaml"/>',
  );
  expect(xml).toContain('<failure message="tests/b.yaml:2: kind: expected &#34;Test&#34;">');
  await expect(resultsIn(path('chart'))).rejects.toThrow('found no Test');
});
