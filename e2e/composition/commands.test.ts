import { cp, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { parseYaml } from '@leafward/model/yaml';
import { execaNode } from 'execa';
import { KUBECTL_READS } from '../../packages/model/test/kubectl-reads.js';
import { describe, expect, ROOT, test } from '../rig/index.ts';
import { LEAFWARD } from '../rig/paths.ts';
import { buildExample, example } from './example-function.ts';

const [XRD, CLAIM] = await Promise.all(
  ['xrd.yaml', 'claim.yaml'].map((file) => readFile(example(file), 'utf8')),
);

const COMPOSITION = `apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: { name: teams }
spec:
  compositeTypeRef: { apiVersion: example.org/v1, kind: XTeam }
  resources:
    - name: settings
      base: { apiVersion: v1, kind: ConfigMap }
      readinessChecks: [{ type: None }]
      patches:
        - fromFieldPath: spec.claimRef.namespace
          toFieldPath: metadata.namespace
        - fromFieldPath: spec.role
          toFieldPath: data.access
          transforms:
            - type: map
              map: { viewer: "no" }
`;

const FILES = { 'xrd.yaml': XRD, 'claim.yaml': CLAIM, 'composition.yaml': COMPOSITION };
const RENDER = 'render claim.yaml composition.yaml --xrd xrd.yaml';

async function run(rig, args, files = {}, input = '') {
  const cwd = await rig.tempDir();
  for (const [name, text] of Object.entries({ ...FILES, ...files })) {
    await mkdir(dirname(join(cwd, name)), { recursive: true });
    await writeFile(join(cwd, name), text);
  }
  return rig.leafward(args, { cwd, input });
}

const documentsOf = ({ stdout }) => parseYaml(stdout, 'output').map(({ value }) => value);
const withFunction = async (code) => ({
  'composition.yaml': await readFile(example('composition.yaml')),
  'f.mjs': code,
});

test('kubectl reads the recorded values as recorded', async ({ rig }) => {
  const head = 'apiVersion: example.org/v1\nkind: Any\nmetadata: { name: any }\n';
  const input = head + KUBECTL_READS.map(([text], index) => `v${index}: ${text}\n`).join('');
  const read = JSON.parse(await rig.kubectl('label --local -f - a=b -o json', input));
  expect(KUBECTL_READS.map(([text], index) => [text, read[`v${index}`]])).toEqual(KUBECTL_READS);
});

describe('render', () => {
  test("prints Crossplane's output for a claim in Resources mode, with defaults and without unknown fields", async ({
    rig,
  }) => {
    const { stdout, stderr } = await run(
      rig,
      RENDER.replace('claim.yaml', '-'),
      {},
      `${CLAIM}  colour: red\n`,
    );
    expect(stderr).toBe('warning: -:7: spec.colour: dropped, since the XRD has no such field');
    expect(stdout).toBe(`---
apiVersion: example.org/v1
kind: XTeam
metadata:
  name: payments
spec:
  resourceRefs:
  - apiVersion: v1
    kind: ConfigMap
    name: payments-9f316a61d719
    namespace: default
status:
  conditions:
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: WatchCircuitClosed
    status: "True"
    type: Responsive
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    reason: ReconcileSuccess
    status: "True"
    type: Synced
  - lastTransitionTime: "2024-01-01T00:00:00Z"
    message: 'Unready resources: settings'
    reason: Creating
    status: "False"
    type: Ready
---
apiVersion: v1
data:
  access: "no"
kind: ConfigMap
metadata:
  annotations:
    crossplane.io/composition-resource-name: settings
  generateName: payments-
  labels:
    crossplane.io/claim-name: payments
    crossplane.io/claim-namespace: default
    crossplane.io/composite: payments
  name: payments-9f316a61d719
  namespace: default
  ownerReferences:
  - apiVersion: example.org/v1
    blockOwnerDeletion: true
    controller: true
    kind: XTeam
    name: payments
    uid: 187515da-0e0d-5018-8ccd-acd7a1a1258b`);
  });

  test('fails on a warning only when strict', async ({ rig }) => {
    const files = { 'claim.yaml': `${CLAIM}  role: admin\n` };
    const runs = await Promise.all([RENDER, `${RENDER} --strict`].map((command) => run(rig, command, files)));
    expect(runs.map(({ exitCode }) => exitCode)).toEqual([0, 1]);
  });

  // Loading the cluster's client would double the time that it takes.
  test('loads nothing that reaches a cluster', async ({ rig }) => {
    const cwd = join(ROOT, 'examples/quickstart');
    const args = 'render claim.yaml platform.yaml --xrd platform.yaml';
    const { stderr } = await rig.leafward(args, { cwd, env: { NODE_DEBUG: 'esm' } });
    expect([stderr.includes('node:fs'), stderr.includes('node:tls')]).toEqual([true, false]);
  });

  test('runs the example function', async ({ rig }) => {
    const option = await buildExample(await rig.tempDir());
    const files = [example('claim.yaml'), example('composition.yaml'), '--xrd', example('xrd.yaml')];
    const [, ...accounts] = documentsOf(await rig.leafward(['render', ...files, '--function', option]));
    expect(accounts.map(({ metadata }) => metadata.labels)).toMatchObject([
      { member: 'build', role: 'viewer' },
      { member: 'deploy' },
    ]);
  });

  test('gives a function what its options name, and prints results and context', async ({ rig }) => {
    const code = `export default ({ observed, context, requiredResources, requiredSchemas }) => ({
      requirements: { resources: { r: { apiVersion: 'v1', kind: 'Pod', matchLabels: { a: 'b' } } }, schemas: { s: { apiVersion: 'v1', kind: 'Pod' } } },
      context: { ...context, found: requiredResources.get('r')?.length, schema: requiredSchemas.get('s')?.type, observed: [...observed.resources.keys()] },
      results: [{ severity: 'Normal', message: 'hello' }],
    })`;
    const pod = (metadata) => `{ apiVersion: v1, kind: Pod, metadata: { name: p, ${metadata} } }`;
    const schema = {
      type: 'object',
      'x-kubernetes-group-version-kind': [{ group: '', version: 'v1', kind: 'Pod' }],
    };
    const files = {
      ...(await withFunction(code)),
      'required/a.yaml': `${pod('labels: { a: b }')}\n---\n${pod('labels: { a: c }')}`,
      'observed.yaml': pod('annotations: { crossplane.io/composition-resource-name: old }'),
      'schemas/v1.json': JSON.stringify({ components: { schemas: { Pod: schema } } }),
      'value.yaml': 'a: [1]',
    };
    const options =
      '-rcx -e required -o observed.yaml -s schemas --context-files f=value.yaml --context-values v=2';
    expect(
      documentsOf(await run(rig, `${RENDER} ${options} --function function-accounts=f.mjs`, files)),
    ).toMatchObject([
      { spec: { members: ['build', 'deploy'], role: 'viewer' } },
      { kind: 'Result', reason: 'SelectComposition' },
      { kind: 'Result', severity: 'Normal', message: 'Pipeline step "accounts": hello' },
      { kind: 'Context', fields: { f: { a: [1] }, v: 2, found: 1, schema: 'object', observed: ['old'] } },
    ]);
  });

  test('names the line of a patch that fails', async ({ rig }) => {
    const { stderr } = await run(rig, RENDER, { 'claim.yaml': `${CLAIM}  role: editor\n` });
    expect(stderr).toMatch(
      /^warning: composition.yaml:16: resources\[0\].patches\[1\].transforms\[0\]: the value is none of/,
    );
  });

  test.for([
    ['bad YAML', { 'claim.yaml': 'a:\n  b: 1\n c: 2' }, 'claim.yaml:3: bad indentation of a mapping entry'],
    ['an empty file', { 'composition.yaml': '' }, 'composition.yaml: holds no Composition'],
    [
      'two claims',
      { 'claim.yaml': `${CLAIM}---\n${CLAIM}` },
      'claim.yaml:8: a second XTeam (example.org/v1) or claim of it, where one is expected',
    ],
    [
      'a bad field',
      { 'composition.yaml': COMPOSITION.replace('None', 'Never') },
      /composition.yaml:9: resources\[0\].readinessChecks\[0\].type: expected one of/,
    ],
  ])('refuses %s in one line', async ([, files, message], { rig }) => {
    const { exitCode, stdout, stderr } = await run(rig, RENDER, files);
    expect([exitCode, stdout, stderr.split('\n').length]).toEqual([1, '', 1]);
    expect(stderr).toMatch(message);
  });

  test.for([
    [
      'throws',
      'export default () => { throw new Error("boom") }',
      /step "accounts": function "function-accounts": boom$/,
    ],
    [
      'answers wrongly',
      'export default () => ({ desired: { resources: {} } })',
      /response.desired.composite: is required/,
    ],
    ['never answers', 'export default () => new Promise(() => {})', /did not answer within 0.1 s$/],
    ['is no function', 'export default 1', /f.mjs: its default export is not a function$/],
  ])('reports a function that %s', async ([, code, message], { rig }) => {
    const { exitCode, stderr } = await run(
      rig,
      `${RENDER} --timeout 100ms --function function-accounts=f.mjs`,
      await withFunction(code),
    );
    expect([exitCode, stderr]).toEqual([1, expect.stringMatching(message)]);
  });
});

describe('validate', () => {
  test('passes files that fit, and passes over YAML that is no object', async ({ rig }) => {
    const { exitCode, stdout } = await run(rig, 'validate --strict .', {
      'chart/values.yaml': 'replicas: 1',
    });
    expect([exitCode, stdout]).toEqual([0, '3 objects checked: 0 errors, 0 warnings']);
  });

  test('names file, line and field of every fault', async ({ rig }) => {
    const { exitCode, stdout } = await run(rig, 'validate . absent.yaml', {
      'bad.yaml': 'a: [',
      'claim.yaml': `${CLAIM.replace('deploy', 'Deploy')}  role: admin\n  colour: red\n  compositionRef: { name: other }\n`,
      'composition.yaml': COMPOSITION.replace('spec.role', 'spec.rol').replace(
        'ConfigMap',
        'ConfigMap, metadata: { annotations: { leafward.dev/protect: "true" } }',
      ),
      'old.yaml': COMPOSITION.replace('example.org/v1', 'example.org/v0').replace('type: map', 'type: math'),
    });
    expect(stdout.split('\n')).toEqual([
      'absent.yaml: error: no such file or directory',
      expect.stringMatching(/^bad.yaml:\d: error: unexpected end/),
      'claim.yaml:6: error: spec.members[1]: must match pattern "^[a-z][a-z0-9-]*$"',
      'claim.yaml:7: error: spec.role: must be one of "viewer", "editor"',
      'claim.yaml:8: error: spec.colour: unknown field',
      'claim.yaml:9: warning: spec.compositionRef: matches no Composition of XTeam among these files',
      'composition.yaml:8: error: spec.resources[0].base.metadata.annotations[leafward.dev/protect]: unknown key (did you mean protected?)',
      'composition.yaml:13: warning: spec.resources[0].patches[1]: XTeam has no field spec.rol',
      "old.yaml:5: error: spec.compositeTypeRef.apiVersion: must name the XRD's referenceable version, v1",
      'old.yaml:16: error: spec.resources[0].patches[1].transforms[0].math: is required',
      '4 objects checked: 8 errors, 2 warnings',
    ]);
    expect(exitCode).toBe(1);
  });

  test('fails on a warning only when strict', async ({ rig }) => {
    const codes = ['validate', 'validate --strict'].map(
      async (command) => (await run(rig, `${command} composition.yaml`)).exitCode,
    );
    expect(await Promise.all(codes)).toEqual([0, 1]);
  });
});

describe('test', () => {
  test('every example with a Composition has tests, which pass', async ({ rig }) => {
    const [cwd, scratch] = [join(ROOT, 'examples'), await rig.tempDir()];
    const option = await buildExample(scratch);
    const { exitCode, stdout } = await rig.leafward(
      ['test', '--function', option, '--junit', join(scratch, 'junit.xml')],
      { cwd },
    );
    expect(exitCode, stdout).toBe(0);
    const junit = await readFile(join(scratch, 'junit.xml'), 'utf8');
    for (const file of (await readdir(cwd, { recursive: true })).filter((it) => it.endsWith('.yaml'))) {
      const hasComposition = /^kind: Composition$/m.test(await readFile(join(cwd, file), 'utf8'));
      if (hasComposition) expect(junit).toContain(`file="${dirname(file)}/tests/`);
    }
  });

  test('--watch runs again when a file outside its paths changes, and shows the difference', async ({
    rig,
  }) => {
    const cwd = await rig.tempDir();
    await cp(join(ROOT, 'examples/quickstart'), cwd, { recursive: true });
    const watching = execaNode(LEAFWARD, ['test', 'tests', '--watch'], {
      cwd,
      reject: false,
      env: { NO_COLOR: '1' },
    });
    rig.defer(() => void watching.kill());
    let printed = '';
    watching.stdout.on('data', (chunk) => {
      printed += chunk;
    });
    await rig.eventually(() => printed.includes('3 passed'));
    const platform = await readFile(join(cwd, 'platform.yaml'), 'utf8');
    await writeFile(join(cwd, 'platform.yaml'), platform.replace('default: 10', 'default: 11'));
    await rig.eventually(() => printed.includes('2 passed, 1 failed'));
    expect(printed).toMatch(
      /FAIL storage-has-a-default .*\n.*data.size: differs\n.*\n +data:\n +- +size: 10Gi\n +\+ +size: 11Gi/,
    );
  });
});
