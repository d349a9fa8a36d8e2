import { SECRET } from '@leafward/model';
import { expect, test } from '../rig/index.ts';
import {
  ANCHOR,
  blockedByError,
  blockedWith,
  failsWith,
  failureOf,
  patch,
  untouched,
  warningsOf,
} from './support.ts';

const crdNamed = (name) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  name,
});
const schemaWith = (properties) => ({ type: 'object', properties: { spec: { type: 'object', properties } } });
const versionsWith = (schema, name = 'v1', referenceable = true) => [
  { name, served: true, referenceable, schema: { openAPIV3Schema: schema } },
];
const configMap = (namespace, patches = []) => ({
  base: { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace } },
  patches,
});

test('an XRD is served, follows an edit, goes, and comes back, all without a restart', async ({ rig }) => {
  const resources = { config: configMap(rig.namespace, [patch('spec.tier', 'data.tier')]) };
  const api = await rig.api({ schema: schemaWith({}), resources });
  const created = await rig.apply(api.claim('shop'));
  expect(created.spec.compositeDeletePolicy).toBe('Background');
  expect(created.status).toEqual({ observedGeneration: -1 });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  expect(await rig.kubectl(`get apps.${rig.group}`)).toMatch(
    /SYNCED +READY +STATE +CONNECTION-SECRET +AGE\nshop +True +True +Ready/,
  );

  await rig.apply(rig.xrd({ schema: schemaWith({ tier: { type: 'string' } }) }));
  await rig.eventually(() => rig.apply(api.claim('shop', { tier: 'gold' })));
  await rig.eventually(async () => (await rig.get(composed.config)).data?.tier === 'gold');

  await rig.delete(claim);
  await rig.gone(composite);
  await rig.eventually(() => rig.delete(api.xrd));
  await rig.gone(api.xrd, crdNamed(`apps.${rig.group}`), crdNamed(`xapps.${rig.group}`));
  expect(await rig.kubectl('get clusterroles,validatingadmissionpolicies -o name')).not.toContain(rig.group);

  await rig.provision((await rig.api({ resources })).claim('again'));
});

test('a broken edit of an XRD is reported, and its API is still served', async ({ rig }) => {
  const api = await rig.api({ resources: { config: configMap(rig.namespace) } });
  const { claim, composite } = await rig.provision(api.claim('shop'));
  await rig.apply(rig.xrd({ schema: schemaWith({ size: { type: 'intger' } }) }));
  expect(await failureOf(rig, api.xrd)).toMatch(/properties\[size\]\.type.*intger/);
  await rig.provision(api.claim('another'));
  expect(await untouched(rig, claim, composite)).toBe(true);

  await rig.apply(rig.xrd());
  await rig.until(api.xrd, ({ status }) => status.conditions.every((it) => it.status === 'True'));
});

const broken = [
  [{ versions: versionsWith({}, 'v1', false) }, /spec.versions: exactly one version must be referenceable/],
  [
    { versions: [{ name: 'v1', served: true, referenceable: true }] },
    /spec.versions\[0\].schema.openAPIV3Schema: is required/,
  ],
  [{ claimNames: { kind: 'XApp', plural: 'apps' } }, /spec.claimNames.kind: must differ/],
  [{ names: { kind: 'XApp', plural: 'others' } }, /metadata.name: must be "others\./],
];
for (const [spec, cause] of broken) {
  test(`a new XRD says why it is not established: ${cause.source}`, async ({ rig }) => {
    const xrd = await rig.apply(rig.xrd({ spec }));
    expect(await failureOf(rig, xrd, 'Established')).toMatch(cause);
  });
}

test("an XRD does not take over someone else's CRD", async ({ rig }) => {
  await rig.crd('XApp');
  const before = await rig.get(crdNamed(`xapps.${rig.group}`));
  const xrd = await rig.apply(rig.xrd());
  expect(await failureOf(rig, xrd, 'Established')).toMatch(/was not generated from an XRD/);
  await rig.delete(xrd);
  await rig.gone(xrd);
  expect((await rig.get(before)).spec).toEqual(before.spec);
});

test('a mistyped annotation is reported on its object', async ({ rig }) => {
  const api = await rig.api({
    annotations: { 'leafward.dev/allow-orphan': 'yes' },
    resources: { config: configMap(rig.namespace) },
  });
  expect(await failureOf(rig, api.xrd)).toMatch(/annotations\[leafward.dev\/allow-orphan\]: .*"true"/);
  const claim = await rig.apply(api.claim('shop', {}, { annotations: { 'leafward.dev/protectd': 'true' } }));
  await failsWith(rig, claim, /annotations\[leafward.dev\/protectd\]: unknown key/);
});

test('a setting without effect is reported where it stands, and stops nothing', async ({ rig }) => {
  const grace = { 'leafward.dev/delete-grace': '1h' };
  const config = configMap(rig.namespace);
  const metadata = { namespace: rig.namespace, annotations: { 'leafward.dev/prune': '*' } };
  const api = await rig.api({ resources: { config: { ...config.base, metadata } } });
  const { claim, composite } = await rig.provision(api.claim('shop', {}, { annotations: grace }));
  expect(await failureOf(rig, claim)).toMatch(/delete-grace\]: has no effect here/);
  expect(await failureOf(rig, composite)).toMatch(/^resource "config": .*only on a Composition$/);

  const annotations = { 'leafward.dev/allow-orphan': 'true' };
  const { xrd } = await rig.api({ kind: 'Store', claim: false, annotations, resources: { config } });
  expect(await failureOf(rig, xrd)).toMatch(/only on an XRD that has spec.claimNames/);
  await rig.patch(xrd, { metadata: { annotations: { 'leafward.dev/allow-orphan': null } } });
  await rig.until(xrd, ({ status }) => status.conditions.every((it) => it.status === 'True'));
});

test('a selector that matches nothing is reported on the claim, until something does', async ({ rig }) => {
  const resources = { config: configMap(rig.namespace) };
  const api = await rig.api({ resources });
  const claim = await rig.apply(
    api.claim('shop', { compositionSelector: { matchLabels: { tier: 'gold' } } }),
  );
  await failsWith(rig, claim, /compositionSelector: no Composition .* tier=gold/, 'Blocked', 'True');
  await rig.apply(
    rig.composition({ resources, metadata: { name: `gold-${rig.id}`, labels: { tier: 'gold' } } }),
  );
  await rig.ready(claim);
  await rig.until(
    claim,
    ({ spec, status }) => spec.compositionRef?.name === `gold-${rig.id}` && !status.blockers,
  );
});

test('a broken Composition is reported on it and on its claims, and deletes nothing', async ({ rig }) => {
  const api = await rig.api({ resources: { config: configMap(rig.namespace) } });
  const { claim, composed } = await rig.provision(api.claim('shop'));
  const transforms = [{ type: 'strnig' }];
  await rig.apply(
    rig.composition({
      resources: { other: configMap(rig.namespace, [patch('spec.a', 'data.a', { transforms })]) },
    }),
  );
  expect(await warningsOf(rig, api.composition)).toMatch(/transforms\[0\]\.type/);
  expect((await rig.blocked(claim, 'Error')).message).toMatch(/transforms\[0\]\.type/);
  expect(await untouched(rig, composed.config)).toBe(true);
});

test('a resource that cannot be written does not stop its siblings, and is written once it can be', async ({
  rig,
}) => {
  const resources = {
    config: configMap(rig.namespace),
    later: { base: { apiVersion: rig.apiVersion, kind: 'Later' }, readinessChecks: [{ type: 'None' }] },
    secret: {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { namespace: rig.namespace },
      stringData: { password: 'hunter2-hunter2' },
    },
  };
  const api = await rig.api({ resources });
  const claim = await rig.apply(api.claim('shop'));
  await blockedWith(rig, claim, {
    reason: 'Error',
    resource: 'later',
    message: expect.stringContaining('install its CRD'),
  });
  expect(Object.keys(await rig.composedOf(await rig.compositeOf(claim))).sort()).toEqual([
    'config',
    'secret',
  ]);
  await rig.crd('Later');
  await rig.ready(claim);
  await rig.referee.idle(() =>
    rig.patch(claim, { metadata: { annotations: { 'kubernetes.io/poke': 'x' } } }),
  );
});

test('a Composition that composes itself is refused', async ({ rig }) => {
  const api = await rig.api({ resources: { again: { apiVersion: rig.apiVersion, kind: 'XApp', spec: {} } } });
  const claim = await rig.apply(api.claim('shop'));
  await blockedByError(rig, claim, /composes itself/);
  expect(await rig.list(api.compositeKind)).toHaveLength(2);
});

test('an XRD with several versions serves each, and moves to a new referenceable one', async ({ rig }) => {
  const schema = schemaWith({ tier: { type: 'string' } });
  const resources = { config: configMap(rig.namespace, [patch('spec.tier', 'data.tier')]) };
  const both = (current) => ['v1', 'v2'].flatMap((name) => versionsWith(schema, name, name === current));
  const api = await rig.api({ spec: { versions: both('v1') }, resources });
  const v2 = `${rig.group}/v2`;
  const { claim, composed } = await rig.provision({ ...api.claim('shop', { tier: 'gold' }), apiVersion: v2 });

  await rig.apply(rig.xrd({ spec: { versions: both('v2') } }));
  await rig.delete(api.composition);
  await rig.apply(
    rig.composition({ resources, spec: { compositeTypeRef: { apiVersion: v2, kind: 'XApp' } } }),
  );
  await rig.patch(claim, { spec: { tier: 'silver' } });
  await rig.until(
    composed.config,
    ({ metadata, data }) => metadata.uid === composed.config.metadata.uid && data.tier === 'silver',
  );
  await rig.until(claim, ({ spec }) => spec.resourceRef.apiVersion === v2);
});

test('once a version is retired no reference names it, and a foreground delete ends', async ({ rig }) => {
  const resources = { config: configMap(rig.namespace) };
  const version = (name, rest) => ({ ...versionsWith(schemaWith({}), name, false)[0], ...rest });
  const spec = { writeConnectionSecretsToNamespace: rig.namespace };
  const versions = [version('v1', { referenceable: true })];
  const api = await rig.api({ spec: { versions }, resources, composition: { spec } });
  const app = await rig.provision(api.claim('shop', { writeConnectionSecretToRef: { name: 'conn' } }));
  await rig.collectorKnows();

  const apiVersion = `${rig.group}/v2`;
  await rig.apply(
    rig.xrd({
      spec: { versions: [version('v1', { served: false }), version('v2', { referenceable: true })] },
    }),
  );
  await rig.delete(api.composition);
  await rig.apply(
    rig.composition({ resources, spec: { ...spec, compositeTypeRef: { apiVersion, kind: 'XApp' } } }),
  );
  const [claim, composite] = [app.claim, app.composite].map((object) => ({ ...object, apiVersion }));
  await rig.eventually(async () => {
    const owned = [
      ...(await rig.list(ANCHOR)),
      ...(await rig.list(SECRET)),
      await rig.get(app.composed.config),
    ];
    const objects = [...owned, await rig.get(claim), await rig.get(composite)];
    expect(
      JSON.stringify(objects.map(({ metadata, spec }) => [metadata.ownerReferences, spec])),
    ).not.toContain(`${rig.group}/v1`);
  });

  await rig.delete(claim, 'Foreground');
  await rig.gone(app.composed.config, composite, claim);
});

test("a CRD loses what its XRD no longer gives it, and keeps what is another's", async ({ rig }) => {
  const metadata = { labels: { tier: 'gold', team: 'a' }, annotations: { note: 'old' } };
  await rig.api({ spec: { metadata } });
  const crd = crdNamed(`apps.${rig.group}`);
  await rig.kubectl(`label crd ${crd.name} backup=daily`);
  await rig.apply(rig.xrd({ spec: { metadata: { labels: { team: 'b' } } } }));
  const { labels, annotations } = (await rig.until(crd, (live) => live.metadata.labels.team === 'b'))
    .metadata;
  expect([labels.tier, annotations?.note, labels.backup]).toEqual([undefined, undefined, 'daily']);
  await rig.referee.idle();
});

test('a role that has lost its label is put right', async ({ rig }) => {
  const { xrd } = await rig.api();
  const name = `leafward:composite:${xrd.metadata.name}:aggregate-to-view`;
  const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', name };
  await rig.patch(role, { metadata: { labels: { 'leafward.dev/for-xrd': null } } });
  await rig.until(role, ({ metadata }) => metadata.labels['leafward.dev/for-xrd'] === 'true');
});

for (const scope of ['Namespaced', 'Cluster']) {
  test(`a v2 XRD of scope ${scope} composes and tears down`, async ({ rig }) => {
    const xrd = {
      ...rig.xrd({ claim: false, spec: scope === 'Cluster' ? { scope } : {} }),
      apiVersion: 'apiextensions.crossplane.io/v2',
    };
    await rig.apply(
      rig.composition({ resources: { config: configMap(scope === 'Cluster' ? rig.namespace : 'default') } }),
    );
    await rig.condition(await rig.apply(xrd), 'Established');
    const { composite, composed } = await rig.provision({
      apiVersion: rig.apiVersion,
      kind: 'XApp',
      metadata: { name: rig.id },
      spec: {},
    });
    expect(composite.metadata.namespace).toBe(scope === 'Cluster' ? undefined : rig.namespace);
    expect(composite.spec.crossplane.resourceRefs).toHaveLength(1);
    expect(composed.config.metadata.namespace).toBe(rig.namespace);
    await rig.delete(composite);
    await rig.gone(composite, composed.config);
  });
}

test('a namespaced composite cannot compose a cluster-scoped kind', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({
    claim: false,
    spec: { scope: 'Namespaced' },
    resources: { db: cloud.thing() },
  });
  const composite = await rig.apply(api.composite('solo'));
  await failsWith(rig, composite, /cannot compose the cluster-scoped kind Thing/);
  expect(await rig.list(cloud.thing())).toEqual([]);
});

test("each XRD gets roles that aggregate as Crossplane's do", async ({ rig }) => {
  await rig.api();
  const role = (audience) =>
    rig.get({
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      name: `leafward:composite:xapps.${rig.group}:aggregate-to-${audience}`,
    });
  const view = await role('view');
  expect(view.metadata.labels['rbac.crossplane.io/aggregate-to-view']).toBe('true');
  expect(view.rules).toEqual([
    {
      apiGroups: [rig.group],
      resources: ['xapps', 'xapps/status', 'apps', 'apps/status'],
      verbs: ['get', 'list', 'watch'],
    },
  ]);
  expect((await role('edit')).rules[0].verbs).toEqual(['*']);
});
