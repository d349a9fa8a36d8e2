import { NAMESPACE, neededBecause, SECRET } from '@leafward/model';
import { expect } from 'vitest';
import { test } from './alone.ts';
import { startProviderKubernetes } from './provider-kubernetes.ts';

// Each case has a "cluster", whose connection Secret is a kubeconfig, a ProviderConfig that reads it, and a "release"
// that uses the config. Both are Objects that make a ConfigMap in the namespace `remote`, which stands for the cloud.

const SCOPES = {
  cluster: {
    object: { apiVersion: 'kubernetes.crossplane.io/v1alpha2', kind: 'Object' },
    config: { apiVersion: 'kubernetes.crossplane.io/v1alpha1', kind: 'ProviderConfig' },
    defaultConfig: { kind: 'ProviderConfig' },
  },
  namespaced: {
    object: { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'Object' },
    config: { apiVersion: 'kubernetes.m.crossplane.io/v1alpha1', kind: 'ProviderConfig' },
    defaultConfig: { kind: 'ClusterProviderConfig' },
  },
};

const CASES = Object.keys(SCOPES).flatMap((scope) =>
  ['Background', 'Foreground', 'namespace'].flatMap((how) =>
    ['composed', 'by-hand'].map((origin) => ({
      scope,
      how,
      origin,
      name: `${scope}-${how}-${origin}`.toLowerCase(),
    })),
  ),
);

// For 30 s after it has made a thing, the provider does not believe that the thing is gone. It then backs off.
const PATIENCE = { timeoutMs: 240_000 };

const credentials = (namespace, name) => ({
  credentials: { source: 'Secret', secretRef: { namespace, name, key: 'kubeconfig' } },
});

function stackOf({ scope, name }, platform) {
  const isNamespaced = scope === 'namespaced';
  const { object, config } = SCOPES[scope];
  const making = (part, spec) => ({
    ...object,
    spec: {
      forProvider: {
        manifest: {
          apiVersion: 'v1',
          kind: 'ConfigMap',
          metadata: { name: `${name}-${part}`, namespace: 'remote' },
        },
      },
      ...spec,
    },
  });
  const source = { ...SECRET, namespace: platform, name: 'admin', fieldPath: 'data.kubeconfig' };
  return {
    cluster: making('cluster', {
      connectionDetails: [{ ...source, toConnectionSecretKey: 'kubeconfig' }],
      writeConnectionSecretToRef: { name: 'kubeconfig', ...(!isNamespaced && { namespace: name }) },
    }),
    config: {
      ...config,
      metadata: { name, namespace: isNamespaced ? name : undefined },
      spec: credentials(name, 'kubeconfig'),
    },
    release: making('release', {
      providerConfigRef: { name, ...(isNamespaced && { kind: 'ProviderConfig' }) },
    }),
  };
}

test('every kind of delete ends, and leaves nothing behind, with the real provider-kubernetes', {
  timeout: 600_000,
}, async ({ rig }) => {
  await startProviderKubernetes(rig);
  await rig.controller();
  const kubeconfig = await rig.kubectl('config view --raw --flatten');
  await rig.apply([
    ...['remote', ...CASES.map(({ name }) => name)].map((name) => ({ ...NAMESPACE, metadata: { name } })),
    { ...SECRET, metadata: { name: 'admin' }, stringData: { kubeconfig } },
    ...Object.values(SCOPES).map(({ config, defaultConfig }) => ({
      ...config,
      ...defaultConfig,
      metadata: { name: 'default' },
      spec: credentials(rig.namespace, 'admin'),
    })),
  ]);
  const claims = await rig.api();
  await rig.condition(
    await rig.apply({
      ...rig.xrd({ kind: 'Site', claim: false, spec: { scope: 'Namespaced' } }),
      apiVersion: 'apiextensions.crossplane.io/v2',
    }),
    'Established',
  );

  async function provision(each) {
    const { scope, origin, name } = each;
    const { config, ...objects } = stackOf(each, rig.namespace);
    const resources = origin === 'composed' ? { config, ...objects } : objects;
    const kind = scope === 'namespaced' ? 'Site' : 'App';
    await rig.apply(rig.composition({ kind, resources, metadata: { name } }));
    if (origin === 'by-hand') await rig.apply(config);
    const selection = { compositionRef: { name } };
    const metadata = { name: 'shop', namespace: name };
    const root = await rig.apply(
      scope === 'namespaced'
        ? { apiVersion: rig.apiVersion, kind: 'XSite', metadata, spec: { crossplane: selection } }
        : claims.claim('shop', selection, metadata),
    );
    await rig.until(
      root,
      ({ status }) => status.conditions.some(({ type, status }) => type === 'Ready' && status === 'True'),
      PATIENCE,
    );
    await rig.until({ ...SECRET, name: 'kubeconfig', namespace: name }, (secret) => !!neededBecause(secret));
    return root;
  }

  const everything = async (kinds, namespace?) =>
    (await Promise.all(kinds.map((kind) => rig.client.list(kind, { namespace })))).flatMap(({ objects }) =>
      objects.map(({ kind, metadata }) => `${kind} ${metadata.namespace ?? ''}/${metadata.name}`),
    );
  const remote = () => everything([{ apiVersion: 'v1', kind: 'ConfigMap' }], 'remote');

  const roots = await Promise.all(CASES.map(provision));
  expect(await remote()).toHaveLength(2 * CASES.length);
  await rig.collectorKnows();
  for (const [i, { how, name }] of CASES.entries())
    await (how === 'namespace' ? rig.delete({ ...NAMESPACE, name }) : rig.delete(roots[i], how));

  const kinds = [
    NAMESPACE,
    SECRET,
    claims.claimKind,
    claims.compositeKind,
    { apiVersion: rig.apiVersion, kind: 'XSite' },
    ...Object.values(SCOPES).flatMap(({ object, config }) => [
      object,
      config,
      { ...config, kind: 'ProviderConfigUsage' },
    ]),
  ];
  // What a person applied stays, unless it was in a namespace that they deleted.
  const staying = CASES.flatMap(({ scope, how, origin, name }) => [
    ...(how === 'namespace' ? [] : [`Namespace /${name}`]),
    ...(origin === 'by-hand' && scope === 'cluster' ? [`ProviderConfig /${name}`] : []),
    ...(origin === 'by-hand' && scope === 'namespaced' && how !== 'namespace'
      ? [`ProviderConfig ${name}/${name}`]
      : []),
  ]);
  const isPlatforms = (line) =>
    /^Namespace \/(kube-|leafward-|remote)/.test(line) ||
    line.includes(rig.namespace) ||
    line.endsWith(' /default');
  await rig.eventually(async () => {
    expect((await everything(kinds)).filter((line) => !isPlatforms(line)).sort()).toEqual(staying.sort());
  }, PATIENCE);
  expect(await remote()).toEqual([]);
});
