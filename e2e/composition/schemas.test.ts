// What `validate` says is what the API server says.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { toKubectlYaml } from '@leafward/authoring/render/kubectl-yaml';
import { SchemaCatalog } from '@leafward/authoring/schemas/catalog';
import { schemaSources } from '@leafward/authoring/schemas/sources';
import fc from 'fast-check';
import { BAD_RULES, TRUTHS, VALUES, withRule } from '../../packages/authoring/test/schema-cases.js';
import { test } from '../rig/index.ts';

const crdWith = ({ group }, properties) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `samples.${group}` },
  spec: {
    group,
    scope: 'Cluster',
    names: { kind: 'Sample', plural: 'samples' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', properties } },
      },
    ],
  },
});

/** The API server's objection, if it has one. */
async function objection({ client, namespace }, body, isNamespaced = false) {
  const path = await client.collectionPath(body, isNamespaced ? namespace : undefined);
  const query = { dryRun: 'All', fieldValidation: 'Strict' };
  return client.transport.json({ method: 'POST', path, query, body }).then(
    () => undefined,
    (error) => (/^4(00|22)$/.test(error.code) ? error.message : Promise.reject(error)),
  );
}

test('the API server gives the recorded verdicts on values and rules, and publishes schemas that give them too', async ({
  rig,
  expect,
}) => {
  const rows = [...VALUES, ...TRUTHS.map((rule) => [withRule(rule), [{}], []])];
  const [crd] = await rig.apply([
    crdWith(rig, Object.fromEntries(rows.map(([schema], index) => [`v${index}`, schema]))),
  ]);
  await rig.condition(crd, 'Established');
  const sample = (fields) => ({
    apiVersion: `${rig.group}/v1`,
    kind: 'Sample',
    metadata: { name: 'a' },
    ...fields,
  });
  let published;
  await rig.eventually(async () => {
    published = new SchemaCatalog(await schemaSources({ kubeconfig: rig.kubeconfig }));
    return !!(await published.find(sample({}))).schema;
  });
  for (const [index, [schema, good, bad]] of rows.entries()) {
    for (const value of [...good, ...bad]) {
      const object = sample({ [`v${index}`]: value });
      const said = await objection(rig, object);
      const about = `${JSON.stringify([schema, value])}: ${said}`;
      expect.soft(!said, about).toBe(good.includes(value));
      expect.soft((await published.check(object)).length === 0, `as published: ${about}`).toBe(!said);
    }
  }
});

test('the API server refuses the rules that Leafward refuses', async ({ rig, expect }) => {
  for (const [rule] of BAD_RULES)
    expect
      .soft(await objection(rig, crdWith(rig, { value: withRule(rule) })), rule)
      .toMatch(/compilation failed|must evaluate to a bool/);
});

const container = (fields) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  spec: {
    selector: { matchLabels: { a: 'b' } },
    template: {
      metadata: { labels: { a: 'b' }, creationTimestamp: null },
      spec: { containers: [{ name: 'a', image: 'a', ...fields }] },
    },
  },
});
const core = (kind, fields) => ({ apiVersion: 'v1', kind, ...fields });

test("Kubernetes' own kinds get the API server's verdict, offline and from the cluster", async ({
  rig,
  expect,
}) => {
  const catalogs = await Promise.all(
    [{}, { kubeconfig: rig.kubeconfig }].map(
      async (options) => new SchemaCatalog(await schemaSources(options)),
    ),
  );
  for (const [isValid, fields] of [
    [true, container({ resources: { limits: { cpu: 0.5, memory: '1Gi' } }, imagePullPolicy: '', env: null })],
    [true, container({ env: [{ name: 'a' }, { name: 'a' }], livenessProbe: { httpGet: { port: 80 } } })],
    [false, container({ resources: { limits: { memory: '1GB' } } })],
    [false, container({ imagePullPolicy: 'always' })],
    [false, container({ env: [{ name: 'a', value: 1 }] })],
    [false, container({ ports: [{ containerPort: '80' }] })],
    [false, container({ ports: [{}] })],
    [false, container({ enviroment: [] })],
    [true, core('Secret', { data: { a: 'aGk=', b: '' }, stringData: { c: 'plain text' } })],
    [false, core('Secret', { data: { a: 'plain text' } })],
    [false, core('ConfigMap', { data: { a: true } })],
    [false, core('ConfigMap', { spec: {} })],
    [false, core('ConfigMap', { metadata: { name: 'a', labels: { a: 'b c' } } })],
    [false, core('ConfigMap', { metadata: { name: 'a', annotations: { 'a/b/c': '' } } })],
    [true, core('Service', { spec: { ports: [{ port: 80, targetPort: 'http' }] } })],
  ]) {
    const object = { metadata: { name: 'a' }, ...fields };
    const verdicts = [
      await objection(rig, object, true),
      ...(await Promise.all(catalogs.map(async (it) => (await it.check(object))[0]))),
    ];
    expect
      .soft(
        verdicts.map((it) => !it),
        JSON.stringify([fields, verdicts]),
      )
      .toEqual([isValid, isValid, isValid]);
  }
});

test("validate --kubeconfig checks against the cluster's CRDs, and names a cluster that does not answer", async ({
  rig,
  expect,
}) => {
  await rig.apply([crdWith(rig, { spec: withRule('self.a > 1') })]);
  const cwd = await rig.tempDir();
  await writeFile(
    join(cwd, 'a.yaml'),
    `apiVersion: ${rig.group}/v1\nkind: Sample\nmetadata: { name: a }\nspec: { a: 1 }\n`,
  );
  await rig.eventually(async () => {
    const { stdout } = await rig.leafward(['validate', 'a.yaml', '--kubeconfig', rig.kubeconfig], { cwd });
    expect(stdout).toContain('a.yaml:4: error: spec: failed rule: self.a > 1');
  });
  const { exitCode, stderr } = await rig.leafward(['validate', 'a.yaml', '--kubeconfig', 'absent'], { cwd });
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/^leafward: .*absent[^\n]*$/)]);
});

test('render writes YAML byte for byte as kubectl does', async ({ rig, expect }) => {
  const words = [
    'a',
    'word',
    'a-rather-long-word',
    ' ',
    ' ',
    ' ',
    '  ',
    '\n',
    ': ',
    ' #',
    "'",
    '"',
    '\\',
    '-',
    '\t',
    'é',
    '😀',
    '{',
    '1',
    '0',
    '.',
    'e3',
    'no',
    '_',
    'A',
    ':',
    '10',
  ];
  const textOf = (maxLength) =>
    fc.array(fc.constantFrom(...words), { maxLength, size: 'max' }).map((parts) => parts.join(''));
  const sentence = fc
    .array(fc.constantFrom(...words.slice(0, 7), "'", ': '), { maxLength: 80, size: 'max' })
    .map((parts) => parts.join(''));
  const special = fc.constantFrom(
    '2024-01-01',
    '2024-01-01T00:00:00Z',
    '22:22',
    '0x1F',
    '1e999',
    '~',
    '',
    '.inf',
    0.5,
    1e-7,
    1234567.5,
    2 ** 40,
    null,
    true,
  );
  const key = fc.oneof(
    fc.stringMatching(/^[ab][ab._-]{0,2}[0-9]{0,3}$/),
    fc.constantFrom('B', 'y', '1', 'a b', 'k'.repeat(130)),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      textOf(3),
      textOf(50),
      sentence,
      special,
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(key, tie('value'), { maxKeys: 5 }),
    ),
  }));
  const object = {
    apiVersion: 'example.org/v1',
    kind: 'Any',
    metadata: { labels: { a: 'b' }, name: 'any' },
    values: fc.sample(value, { seed: 1, numRuns: 2000 }),
    z: 1,
  };
  expect(toKubectlYaml(object).trimEnd()).toBe(
    await rig.kubectl('label --local --overwrite -f - a=b -o yaml', JSON.stringify(object)),
  );
});
