import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CRD, type KubeObject } from '@leafward/model';
import { CONFIGURATION, DEPLOYMENT, FUNCTION, PROVIDER, XRD } from '@leafward/model/api';
import jsonPatch from 'fast-json-patch';
import { describe } from 'vitest';
import { parse } from 'yaml';
import * as build from '../rig/builders.ts';
import { expect } from '../rig/expect.ts';
import { runPods } from '../rig/pods.ts';
import { meta, startRegistry } from '../rig/registry.ts';
import type { Rig } from '../rig/rig.ts';
import { test } from './alone.ts';
import { Crossplane } from './crossplane.ts';
import { peer } from './peers.ts';

const NAMESPACE = 'crossplane-system';
const GROUP = 'platform.example.org';
const PKG = 'pkg.crossplane.io';
const LONG = { timeout: 900_000 };

const named = ({ apiVersion, kind }, name: string) => ({ apiVersion, kind, name });
const [PLATFORM, CLOUD, SHAPER] = [
  named(CONFIGURATION, 'platform'),
  named(PROVIDER, 'acme-provider-cloud'),
  named(FUNCTION, 'acme-function-shaper'),
];

const webhooks = {
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: 'ValidatingWebhookConfiguration',
  metadata: { name: 'validating-webhook-configuration' },
  webhooks: [
    {
      name: 'objects.kubernetes.crossplane.io',
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      clientConfig: { service: { name: 'webhook-service', namespace: 'system', path: '/validate' } },
      rules: [
        {
          apiGroups: ['kubernetes.crossplane.io'],
          apiVersions: ['*'],
          operations: ['CREATE'],
          resources: ['objects'],
        },
      ],
    },
  ],
};

const tuned = {
  deploymentTemplate: {
    metadata: { labels: { team: 'platform' } },
    spec: {
      replicas: 2,
      selector: {},
      template: {
        metadata: { labels: { team: 'platform' } },
        spec: {
          nodeSelector: { pool: 'system' },
          containers: [
            { name: 'proxy', image: 'registry.example.org/proxy:v1' },
            {
              name: 'package-runtime',
              args: ['--debug'],
              env: [{ name: 'REGION', value: 'north' }],
              ports: [{ name: 'metrics', containerPort: 9090 }],
              resources: { limits: { cpu: '0.5' } },
            },
          ],
        },
      },
    },
  },
  serviceAccountTemplate: { metadata: { name: 'cloud', annotations: { 'example.org/role': 'admin' } } },
};

/** A Configuration, with a function and a provider that has provider-kubernetes' CRDs. Gives what a user applies. */
async function publish(rig: Rig) {
  const registry = await startRegistry();
  rig.defer(() => registry.close());
  const folder = peer('PROVIDER_KUBERNETES_CRDS');
  const files = await readdir(folder);
  const crds = await Promise.all(
    files.map(async (file) => parse(await readFile(join(folder, file), 'utf8'))),
  );
  const provider = await registry.push('acme/provider-cloud:v1.0.0', {
    objects: [meta('Provider', 'provider-cloud', { capabilities: ['safe-start'] }), ...crds, webhooks],
  });
  const shaper = await registry.push('acme/function-shaper:v1.0.0', {
    objects: [meta('Function', 'shaper')],
  });
  const dependsOn = [
    { provider: provider.source, version: '>=v1.0.0' },
    { function: shaper.source, version: '>=v1.0.0' },
  ];
  const platform = await registry.push('acme/platform:v1.0.0', {
    objects: [
      meta('Configuration', 'platform', { dependsOn }),
      build.xrd(GROUP),
      build.composition(GROUP, { resources: { settings: { apiVersion: 'v1', kind: 'ConfigMap' } } }),
    ],
  });
  const settings = (kind: string, name: string, spec: object) => ({
    apiVersion: `${PKG}/v1beta1`,
    kind,
    metadata: { name },
    spec,
  });
  const imageConfig = {
    matchImages: [{ prefix: provider.source }],
    runtime: { configRef: { name: 'tuned' } },
  };
  const configuration = {
    apiVersion: `${PKG}/v1`,
    kind: 'Configuration',
    metadata: { name: 'platform' },
    spec: { package: platform.ref },
  };
  return {
    registry,
    configuration,
    tuning: [
      settings('DeploymentRuntimeConfig', 'tuned', tuned),
      settings('ImageConfig', 'cloud', imageConfig),
    ],
  };
}

async function startCrossplane(rig: Rig, version: 'v1' | 'v2' = 'v2') {
  const crossplane = await Crossplane.start(rig.state, { version, packages: true });
  rig.defer(() => crossplane.stop());
  return crossplane;
}

async function healthy(rig: Rig) {
  for (const pkg of [CLOUD, SHAPER, PLATFORM]) await rig.condition(pkg, 'Healthy');
  await rig.condition(named(XRD, `xapps.${GROUP}`), 'Offered');
  await rig.condition(named(CRD, 'objects.kubernetes.crossplane.io'), 'Established');
}

async function install(rig: Rig, manifests: readonly object[]) {
  rig.defer(runPods(rig, NAMESPACE));
  await rig.apply(manifests);
  await healthy(rig);
}

const KINDS = [
  'pkg,pkgrev,locks,xrd,compositions,crds,clusterroles,clusterrolebindings,validatingwebhookconfigurations',
  'deployments,services,serviceaccounts,secrets',
].join();

/** The packages, and all that they or their revisions own. */
async function objectsIn(rig: Rig, more = ''): Promise<KubeObject[]> {
  const { items } = JSON.parse(await rig.kubectl(['get', KINDS + more, '-n', NAMESPACE, '-o', 'json']));
  return items.filter((it) =>
    [it, ...(it.metadata.ownerReferences ?? [])].some(({ apiVersion }) => apiVersion.startsWith(PKG)),
  );
}

const byName = <Value>(objects: readonly KubeObject[], pick: (object: KubeObject) => Value) =>
  Object.fromEntries(objects.map((object) => [`${object.kind} ${object.metadata.name}`, pick(object)]));

/** What a move must not change. */
const identities = async (rig: Rig) =>
  byName(await objectsIn(rig), ({ kind, metadata, spec }) => ({
    uid: metadata.uid,
    template: kind === DEPLOYMENT.kind ? spec.template : undefined,
  }));

/** Without what differs between any two clusters. */
function comparable({ metadata, status, data, ...rest }: KubeObject) {
  const { labels = {}, annotations = {}, finalizers = [], ownerReferences = [] } = metadata;
  const set = (items: readonly string[]) => Object.fromEntries(items.map((item) => [item, true]));
  const byName = (items) =>
    items?.toSorted((a, b) => `${a.name} ${a.kind}`.localeCompare(`${b.name} ${b.kind}`));
  const owners = ownerReferences.map(
    (it) => `${it.kind} ${it.name}${it.controller ? ', its controller' : ''}`,
  );
  const conditions = Object.fromEntries(
    (status?.conditions ?? []).map((it) => [it.type, `${it.status} ${it.reason}`]),
  );
  const object = {
    ...rest,
    packages: byName(rest.packages),
    metadata: { labels, annotations, finalizers: set(finalizers), owners: set(owners) },
    data: data && Object.keys(data).sort(),
    status: rest.apiVersion.startsWith(PKG)
      ? { ...status, conditions, objectRefs: byName(status?.objectRefs) }
      : undefined,
  };
  const isRandom = (key: string) => /^(uid|clusterIPs?)$/.test(key);
  const text = JSON.stringify(object, (key, value) => {
    if (key === 'caBundle') return 'a bundle';
    if (isRandom(key) && value !== 'None') return undefined;
    return value?.name === 'REVISION_UID' ? { name: value.name } : value;
  });
  return JSON.parse(text);
}

// The RBAC manager and Crossplane 1.x have fixed ports.
describe.sequential('packages', () => {
  test(
    'Leafward makes the objects that Crossplane makes, and Crossplane takes them as they are',
    LONG,
    async ({ expect: expectOwn, rig }) => {
      const { configuration, tuning } = await publish(rig);
      const crossplane = await startCrossplane(rig);
      await install(rig, [...tuning, configuration]);
      const survey = async (cluster: Rig) =>
        byName(await objectsIn(cluster, ',managedresourcedefinitions'), comparable);
      await rig.eventually(async () =>
        Object.keys(await survey(rig)).some((key) => key.startsWith('ClusterRoleBinding')),
      );
      const theirs = await survey(rig);
      await crossplane.stop();

      const alone = await rig.privatePlane();
      const leafward = await alone.controller();
      await install(alone, [...tuning, configuration]);
      await alone.referee.idle();
      const ours = await survey(alone);
      expect(Object.keys(ours).sort()).toEqual(Object.keys(theirs).sort());
      const differences = Object.keys(ours).flatMap((key) =>
        jsonPatch
          .compare(theirs[key], ours[key])
          .map(({ op, path }) => `${key.split(' ')[0]}: ${op} ${path.replaceAll('~1', '/')}`),
      );
      await expectOwn([...new Set(differences)].sort().join('\n')).toMatchFileSnapshot(
        'package-differences.txt',
      );

      const before = await identities(alone);
      await leafward.stop();
      expect(await alone.leafward('handback --mode standalone --yes')).toMatchObject({ exitCode: 0 });
      await startCrossplane(alone);
      await expectServedByCrossplane(alone, before);
    },
  );

  test.for(['v2', 'v1'] as const)(
    'a takeover from Crossplane %s and a handback change no pod and no UID',
    LONG,
    async (version, { rig }) => {
      const { registry, configuration, tuning } = await publish(rig);
      const crossplane = await startCrossplane(rig, version);
      await install(rig, [...(version === 'v2' ? tuning : []), configuration]);
      const before = await identities(rig);
      const certificates = () =>
        rig.kubectl([
          'get',
          'secrets',
          '-n',
          NAMESPACE,
          '--field-selector=metadata.name!=crossplane-tls-client',
          '-o',
          'jsonpath={.items[*].data}',
        ]);
      const issued = await certificates();

      expect(await rig.leafward('takeover --mode standalone --yes')).toMatchObject({
        exitCode: 0,
        stderr: '',
      });
      await crossplane.stopCore();
      await registry.stop();
      const leafward = await rig.controller({ args: ['--mode', 'standalone'] });
      for (const deployment of await rig.list(DEPLOYMENT))
        await rig.until(deployment, (it) => JSON.stringify(it).includes('made-from'));
      await rig.eventually(() =>
        expect(rig.kubectl(`delete providers.${PKG} ${CLOUD.name} --dry-run=server`)).rejects.toThrow(
          'in-use',
        ),
      );
      await healthy(rig);
      await rig.referee.idle();
      expect(await identities(rig)).toMatchObject(before);
      await registry.start();
      await leafward.restart();
      await healthy(rig);
      await rig.referee.idle();
      expect(await identities(rig)).toMatchObject(before);
      expect(await certificates()).toBe(issued);

      await leafward.stop();
      expect(await rig.leafward('handback --mode standalone --yes')).toMatchObject({ exitCode: 0 });
      await crossplane.startCore();
      await expectServedByCrossplane(rig, before, version);
    },
  );
});

/** Crossplane has been through every package, has changed nothing that counts, and can delete them. */
async function expectServedByCrossplane(rig: Rig, before: object, version = 'v2') {
  const revisions = (await objectsIn(rig)).filter(({ kind }) => kind.endsWith('Revision'));
  for (const revision of revisions) {
    const patch = JSON.stringify({ status: { conditions: [] } });
    await rig.kubectl([
      'patch',
      revision.kind,
      revision.metadata.name,
      '--subresource=status',
      '--type=merge',
      '-p',
      patch,
    ]);
    await rig.condition(
      revision,
      version === 'v1'
        ? 'Healthy'
        : revision.kind === 'ConfigurationRevision'
          ? 'RevisionHealthy'
          : 'RuntimeHealthy',
    );
  }
  await healthy(rig);
  expect(await identities(rig)).toMatchObject(before);
  for (const pkg of [PLATFORM, CLOUD, SHAPER]) await rig.eventually(() => rig.delete(pkg));
  await rig.gone(PLATFORM, CLOUD, SHAPER, ...revisions, ...(await rig.list(DEPLOYMENT)));
}
