import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments, stringify } from 'yaml';
import { CHART, helm } from './rig/helm.ts';
import { CONTROLLER_USER, expect, test } from './rig/index.ts';

const EVERYTHING = {
  shards: ['data'],
  mode: 'standalone',
  functions: [{ name: 'function-go-templating', image: 'function-go-templating:v1' }],
  functionTlsSecret: 'crossplane-tls-client',
  settings: { 'log-level': 'debug', 'lease-seconds': 30 },
  rbac: { extraRules: [{ apiGroups: ['apps'], resources: ['deployments'], verbs: ['get'] }] },
  monitoring: { podMonitor: true, prometheusRule: true, dashboard: true },
};

const render = (rig, values) =>
  helm(rig.kubeconfig, ['template', 'leafward', CHART, '-n', rig.namespace, '-f', '-'], stringify(values));

test.for([
  ['its defaults', {}, 1],
  ['everything on', EVERYTHING, 2],
])('the chart passes a server-side dry run with %s', async ([, values, count], { rig }) => {
  const labels = { 'pod-security.kubernetes.io/warn': 'restricted' };
  await rig.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: rig.namespace, labels } });
  for (const kind of values.monitoring ? ['PodMonitor', 'PrometheusRule'] : []) {
    await rig.crd({ apiVersion: 'monitoring.coreos.com/v1', kind, namespaced: true });
  }
  const text = await render(rig, values);
  await rig.kubectl('apply --server-side --force-conflicts --dry-run=server --warnings-as-errors -f -', text);

  const deployments = parseAllDocuments(text)
    .map((document) => document.toJS())
    .filter((object) => object?.kind === 'Deployment');
  expect(deployments).toHaveLength(count);
  const [controller, ...sidecars] = deployments.at(-1).spec.template.spec.containers;
  expect(JSON.stringify(sidecars)).not.toContain('serviceaccount');
  // Flags are checked before anything else is done.
  const { stderr } = await rig.leafward([...controller.args, '--kubeconfig', join(CHART, 'missing')]);
  expect(stderr).toMatch(/^leafward: cannot read kubeconfig/);
});

test("the controller leaves port 8080 to a function's sidecar", async ({ rig }) => {
  const { functions } = EVERYTHING;
  expect(await render(rig, {})).toContain('--port=8080');
  expect(await render(rig, { functions })).toContain('--port=8090');
  for (const port of [8080, 9443])
    await expect(render(rig, { functions, port })).rejects.toThrow('sidecar listens');
});

test('the chart refuses a value that it does not know', async ({ rig }) => {
  await expect(render(rig, { replicaCount: 3 })).rejects.toThrow('replicaCount');
});

test("the tests' controller has the chart's rights, and not an administrator's", async ({ rig }) => {
  for (const action of ['delete nodes', 'create pods', 'list leases']) {
    await expect(rig.kubectl(`auth can-i ${action} --as ${CONTROLLER_USER}`)).rejects.toMatchObject({
      stdout: 'no',
    });
  }
});

test('helm installs a chart of claims, and its uninstall leaves nothing', async ({ rig }) => {
  const cloud = await rig.provider();
  const resources = {
    db: cloud.thing(),
    app: cloud.thing({}, { annotations: { 'leafward.dev/depends-on': 'db' } }),
  };
  const api = await rig.api({ resources });
  await rig.collectorKnows();
  cloud.behave('app', { delete: 500 });
  const chart = await rig.tempDir();
  mkdirSync(join(chart, 'templates'));
  writeFileSync(join(chart, 'Chart.yaml'), stringify({ apiVersion: 'v2', name: 'claims', version: '1.0.0' }));
  for (const name of ['a', 'b'])
    writeFileSync(join(chart, 'templates', `${name}.yaml`), stringify(api.claim(name)));
  const run = (...args) => helm(rig.kubeconfig, [...args, '-n', rig.namespace, '--wait']);

  await run('install', 'claims', chart);
  await rig.eventually(() => cloud.external.size === 4);
  await run('uninstall', 'claims', '--cascade=foreground');

  expect(cloud.external.size).toBe(0);
  const kinds = [api.claimKind, api.compositeKind, { apiVersion: cloud.apiVersion, kind: 'Thing' }];
  for (const kind of kinds) expect(await rig.list(kind)).toEqual([]);
  expect(await rig.kubectl('get claimanchors,secrets -o name')).toBe('');
});
