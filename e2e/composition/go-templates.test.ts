import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { conditionOf } from '@leafward/model';
import { expect, ROOT, test } from '../rig/index.ts';

const example = (file) => join(ROOT, 'examples/go-templates', file);

const templated = (template, name = 'function-go-templating') => {
  const input = {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    inline: { template },
  };
  return { composition: { spec: { pipeline: [{ step: 'render', functionRef: { name }, input }] } } };
};

const thing = (cloud, forProvider) => `{{- $xr := .observed.composite.resource }}
apiVersion: ${cloud.apiVersion}
kind: Thing
metadata:
  annotations:
    {{ setResourceNameAnnotation "db" }}
    gotemplating.fn.crossplane.io/ready: "True"
spec:
  forProvider: ${forProvider}
`;

/** The claim's composite, once it fails for this cause. A new one may fail for a passing cause first. */
const failsWith = async (rig, claim, text) =>
  rig.until(await rig.compositeOf(claim), (live) =>
    expect(conditionOf(live, 'Synced')).toMatchObject({
      status: 'False',
      message: expect.stringContaining(text),
    }),
  );

test('in examples/go-templates a password is kept until its Secret is deleted', async ({ rig }) => {
  const read = async (file) =>
    (await readFile(example(file), 'utf8'))
      .replaceAll('example.org', rig.group)
      .replace('name: workspaces', `name: ${rig.id}`);
  const [xrd] = await rig.apply(await read('platform.yaml'));
  await rig.condition(xrd, 'Offered');
  const [claim] = await rig.apply(await read('claim.yaml'));
  await rig.ready(claim);
  const secret = (user) => ({ apiVersion: 'v1', kind: 'Secret', name: `payments-${user}` });
  const first = await rig.get(secret('build'));

  await rig.patch(claim, { spec: { users: ['audit', 'build', 'deploy'] } });
  const added = await rig.until(secret('audit'), () => true);
  expect((await rig.get(secret('build'))).data).toEqual(first.data);
  expect(added.data.password).not.toBe(first.data.password);

  await rig.delete(first);
  const again = await rig.until(secret('build'), ({ metadata }) => metadata.uid !== first.metadata.uid);
  expect(again.data.password).not.toBe(first.data.password);
});

test('a template with random values and timestamps comes to rest', async ({ rig }) => {
  const cloud = await rig.provider();
  const fields =
    '{ token: {{ uuidv4 }}, hash: {{ bcrypt "a" | quote }}, at: "{{ now.UnixNano }}", keys: {{ keys $xr.metadata.labels | toJson }} }';
  const status =
    '---\napiVersion: {{ $xr.apiVersion }}\nkind: {{ $xr.kind }}\nstatus: { nonce: {{ randAlpha 12 }} }';
  const api = await rig.api(templated(thing(cloud, fields) + status));
  const { composed } = await rig.provision(api.claim('shop'));
  await rig.referee.idle(() => rig.patch(composed.db, { metadata: { annotations: { poke: 'once' } } }));
  expect((await rig.get(composed.db)).metadata.generation).toBe(1);
});

test('runaway templates fail, while other composites and the Lease go on', async ({ rig }) => {
  const controller = await rig.controller({
    // The default term ends when one renewal is 8 s late, which a busy API server can cause by itself.
    args: ['--lease-seconds', '30'],
    env: { LEAFWARD_LEADER_ELECT: 'true', LEAFWARD_LEASE_NAMESPACE: 'leafward-system' },
  });
  const cloud = await rig.provider();
  const api = await rig.api(
    templated(`{{ range .observed.composite.resource.spec.turns }}{{ end }}\n${thing(cloud, '{}')}`),
  );
  const runaways = await rig.apply(
    Array.from({ length: 10 }, (_, index) => api.claim(`runaway-${index}`, { turns: 1e15 })),
  );
  await rig.provision(api.claim('sound', { turns: 1 }));
  for (const claim of runaways) await failsWith(rig, claim, 'line 1: the template takes more than');
  const lease = await rig.get({
    apiVersion: 'coordination.k8s.io/v1',
    kind: 'Lease',
    namespace: 'leafward-system',
    name: `leafward-${rig.id}`,
  });
  const renewed = await rig.until(lease, ({ spec }) => spec.renewTime > lease.spec.renewTime);
  expect(renewed.spec).toMatchObject({ holderIdentity: lease.spec.holderIdentity, leaseTransitions: 0 });
  await rig.patch(runaways[0], { spec: { turns: 1 } });
  await rig.ready(runaways[0]);
  await controller.stop();
});

test('an installed Function is not replaced by the built-in until it is annotated', async ({ rig }) => {
  const cloud = await rig.provider();
  const name = `templates-${rig.id}`;
  const installed = await rig.apply({
    apiVersion: 'pkg.crossplane.io/v1',
    kind: 'Function',
    metadata: { name },
    spec: { package: 'registry.example/contrib/function-go-templating:v0.12.2', packagePullPolicy: 'Never' },
  });
  const api = await rig.api(templated(thing(cloud, '{}'), name));
  const claim = await rig.apply(api.claim('shop'));
  const composite = await failsWith(rig, claim, `function "${name}" is not running`);
  expect(composite.spec.resourceRefs ?? []).toEqual([]);

  await rig.patch(installed, { metadata: { annotations: { 'leafward.dev/built-in': 'true' } } });
  await rig.ready(claim);
});

test("render and validate give a template's fault its line in the file", async ({ rig }) => {
  const [text, file] = [
    await readFile(example('platform.yaml'), 'utf8'),
    join(await rig.tempDir(), 'platform.yaml'),
  ];
  const place = `${file}:${text.split('\n').findIndex((line) => line.includes('len $xr')) + 1}: `;

  await writeFile(file, text.replace('len $xr', 'upper $xr'));
  const rendered = await rig.leafward(['render', example('claim.yaml'), file, '--xrd', file]);
  expect(rendered.exitCode).toBe(1);
  expect(rendered.stderr).toContain(
    `${place}pipeline step "render": inline.template: line 35: error calling upper`,
  );

  await writeFile(file, text.replace('len $xr', 'length $xr'));
  const validated = await rig.leafward(['validate', file]);
  expect(validated.exitCode).toBe(1);
  expect(validated.stdout + validated.stderr).toContain(
    `${place}error: spec.pipeline[0].input.inline.template: line 35: function "length" is not defined`,
  );
});

test('a failure quotes no value of a Secret that the template has fetched or composed', async ({ rig }) => {
  const metadata = { name: 'fetched', namespace: rig.namespace };
  await rig.apply({ apiVersion: 'v1', kind: 'Secret', metadata, stringData: { key: 'hunter"2\n' } });
  const template = `{{- $fetched := getExtraResources . "token" }}
{{- $composed := getComposedResource . "login" }}
{{- if and $fetched $composed }}
{{- fail (printf "refused %q, %s" (b64dec (first $fetched).resource.data.key | trim) (b64dec $composed.data.key)) }}
{{- end }}
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ExtraResources
requirements:
  token: { apiVersion: v1, kind: Secret, matchName: fetched, namespace: ${rig.namespace} }
---
apiVersion: v1
kind: Secret
metadata:
  name: composed
  namespace: ${rig.namespace}
  annotations:
    {{ setResourceNameAnnotation "login" }}
stringData: { key: swordfish }
`;
  const claim = await rig.apply((await rig.api(templated(template))).claim('shop'));
  await failsWith(rig, claim, 'refused "[redacted]", [redacted]');
});
