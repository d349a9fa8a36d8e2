import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { conditionOf } from '@leafward/model';
import { eventually, expect, test } from '../rig/index.ts';
import { meta, startRegistry } from '../rig/registry.ts';
import { startUp } from '../rig/up.ts';
import { ownMachine, runnable } from './runnable.ts';

const NAMESPACE = 'crossplane-system';
const version = (name: string, storage: boolean) => ({
  name,
  served: true,
  storage,
  schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
});
const THINGS = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'things.cloud.example.org' },
  spec: {
    group: 'cloud.example.org',
    scope: 'Cluster',
    names: { kind: 'Thing', plural: 'things' },
    versions: [version('v1', false), version('v2', true)],
    conversion: { strategy: 'Webhook', webhook: { conversionReviewVersions: ['v1'] } },
  },
};
const PLATFORM = `
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xapps.example.org}
spec:
  group: example.org
  names: {kind: XApp, plural: xapps}
  versions: [{name: v1, served: true, referenceable: true, schema: {openAPIV3Schema: {type: object}}}]
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XApp}
  mode: Pipeline
  pipeline: [{step: look, functionRef: {name: look}}]
`;

const runtimeConfig = (container: object) => ({
  apiVersion: 'pkg.crossplane.io/v1beta1',
  kind: 'DeploymentRuntimeConfig',
  metadata: { name: 'cloud' },
  spec: {
    deploymentTemplate: {
      spec: { selector: {}, template: { spec: { containers: [{ name: 'package-runtime', ...container }] } } },
    },
  },
});

test('up runs a provider and a function, with their webhook, token and settings, and needs no registry to start again', async ({
  rig,
}) => {
  const home = await rig.tempDir();
  const [dir, env] = [join(home, 'state'), await ownMachine(home)];
  const registry = await startRegistry({ login: true });
  rig.defer(() => registry.close());
  const [first, cloud, look] = await Promise.all([
    startUp(rig, dir, [], { env }),
    registry.push('acme/cloud:v1', await runnable('v1', [meta('Provider', 'cloud'), THINGS])),
    registry.push('acme/look:v1', await runnable('v1', [meta('Function', 'look')])),
  ]);
  const { cluster } = first;
  const installed = (kind: string, name: string, spec: object) => ({
    apiVersion: 'pkg.crossplane.io/v1',
    kind,
    metadata: { name },
    spec: { packagePullSecrets: [{ name: 'login' }], ...spec },
  });
  const [, , , provider] = await cluster.apply([
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE } },
    registry.pullSecret('login', NAMESPACE),
    runtimeConfig({ env: [{ name: 'BROKEN', value: 'no licence' }] }),
    installed('Provider', 'cloud', { package: cloud.ref, runtimeConfigRef: { name: 'cloud' } }),
    installed('Function', 'look', { package: look.ref }),
  ]);
  const saying = (text: string) =>
    cluster.until(provider, (live) => expect(conditionOf(live, 'Healthy')?.message).toContain(text));

  const log = /see (\S+\.log)/.exec(conditionOf(await saying('exit code 3'), 'Healthy')?.message ?? '')?.[1];
  expect(await readFile(log ?? '', 'utf8')).toContain('no licence');

  const fromSecret = { name: 'TOKEN', valueFrom: { secretKeyRef: { name: 'cloud', key: 'token' } } };
  await cluster.apply(runtimeConfig({ args: ['in=$(POD_NAMESPACE)'], env: [fromSecret] }));
  await saying('Secret cloud does not exist');
  await cluster.kubectl(`-n ${NAMESPACE} create secret generic cloud --from-literal=token=abc`);
  const { status } = await cluster.condition(provider, 'Healthy');
  const report = await cluster.until({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    namespace: NAMESPACE,
    name: status.currentRevision,
  });
  expect(report.data).toEqual({ args: `in=${NAMESPACE}`, certificates: '/tls/server', token: 'abc' });

  const thing = await cluster.apply({
    apiVersion: 'cloud.example.org/v2',
    kind: 'Thing',
    metadata: { name: 'a' },
  });
  const isConverted = () =>
    cluster.until({ ...thing, apiVersion: 'cloud.example.org/v1' }, ({ spec }) => spec.convertedBy === 'v1');
  async function isComposed(name: string) {
    const composite = await cluster.apply({
      apiVersion: 'example.org/v1',
      kind: 'XApp',
      metadata: { name },
      spec: {},
    });
    const { seen } = await cluster.composedOf(await cluster.ready(composite));
    expect(JSON.parse(seen.data.seen)).toMatchObject({ version: 'v1', user: 2000, writesRoot: false });
  }
  await cluster.apply(PLATFORM);
  await Promise.all([isConverted(), isComposed('first')]);

  await writeFile(join(home, 'config.json'), JSON.stringify(registry.dockerConfig));
  const input = '{apiVersion: example.org/v1, kind: XApp, metadata: {name: planned}, spec: {}}';
  const plan = await cluster.leafward('plan apply -f -', { env, input });
  expect(`${plan.stdout}${plan.stderr}`).toMatch(/created +seen: ConfigMap .*\n.*user\W+2000/);
  expect(plan.exitCode).toBe(0);

  await registry.stop();
  first.process.kill('SIGINT');
  expect((await first.process).exitCode).toBe(0);
  const pods = () => readdir(join(dir, 'pods', NAMESPACE));
  expect(await pods()).toEqual([]);
  const second = await startUp(rig, dir, [], { env });
  await Promise.all([isConverted(), isComposed('second')]);

  await cluster.delete(thing);
  await eventually(() => cluster.delete(provider));
  await cluster.gone(provider);
  await eventually(async () => expect(await pods()).toEqual([expect.stringMatching(/^look-/)]));
  expect(first.output() + second.output()).not.toContain('internal error');
});
