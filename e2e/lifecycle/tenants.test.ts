import { decodeSecret } from '@leafward/model';
import { expect, test } from '../rig/index.ts';
import { patch, secretNamed, untouched } from './support.ts';

test("a namespaced composite cannot adopt another's composite by listing it", async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing() } });
  const { composite: victim, composed } = await rig.provision(api.claim('shop'));
  const resources = { config: { apiVersion: 'v1', kind: 'ConfigMap' } };
  const own = await rig.api({ kind: 'Own', claim: false, spec: { scope: 'Namespaced' }, resources });

  const resourceRefs = [{ ...api.compositeKind, name: victim.metadata.name }];
  const labels = { 'crossplane.io/composite': victim.metadata.name };
  const thief = await rig.ready(
    await rig.apply(own.composite('thief', { crossplane: { resourceRefs } }, { labels })),
  );
  await rig.delete(thief);
  await rig.gone(thief);
  expect(await untouched(rig, victim, composed.db)).toBe(true);
  expect((await rig.get(victim)).metadata.ownerReferences).toBeUndefined();
});

test("taking a deleted composite's name does not give what it left behind", async ({ rig }) => {
  const cloud = await rig.provider();
  const base = cloud.thing({}, { annotations: { 'leafward.dev/on-owner-delete': 'Release' } });
  const api = await rig.api({
    resources: { db: { base, patches: [patch('metadata.name', 'metadata.name')] } },
  });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  await rig.delete(claim);
  await rig.gone(composite);

  const resourceRef = { ...api.compositeKind, name: composite.metadata.name };
  const thief = await rig.apply(api.claim('thief', { resourceRef }));
  expect((await rig.blocked(thief, 'Error')).message).toMatch(/exists already/);
  expect((await rig.get(composed.db)).metadata.ownerReferences).toBeUndefined();
});

test("naming another's connection Secret does not read it", async ({ rig }) => {
  const cloud = await rig.provider();
  const owner = await rig.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'owner' } });
  const ownerReferences = [
    { apiVersion: 'v1', kind: 'ConfigMap', name: 'owner', uid: owner.metadata.uid, controller: true },
  ];
  const type = 'connection.crossplane.io/v1alpha1';
  await rig.apply({
    apiVersion: 'v1',
    kind: 'Secret',
    type,
    metadata: { name: 'theirs', ownerReferences },
    stringData: { password: 'not-for-you' },
  });
  const kind = await rig.crd({ apiVersion: cloud.apiVersion, kind: 'Unserved' });
  const db = {
    base: { ...kind, spec: { writeConnectionSecretToRef: { name: 'theirs', namespace: rig.namespace } } },
    readinessChecks: [{ type: 'None' }],
    connectionDetails: [
      { name: 'password', type: 'FromConnectionSecretKey', fromConnectionSecretKey: 'password' },
      { name: 'port', type: 'FromValue', value: '5432' },
    ],
  };
  const api = await rig.api({
    resources: { db },
    composition: { spec: { writeConnectionSecretsToNamespace: rig.namespace } },
  });
  await rig.provision(api.claim('shop', { writeConnectionSecretToRef: { name: 'mine' } }));
  expect(
    Object.keys(decodeSecret(await rig.until(secretNamed('mine'), ({ data }) => data?.port !== undefined))),
  ).toEqual(['port']);
});

test("a write in Resources mode keeps others' finalizers and owners", async ({ rig }) => {
  const cloud = await rig.provider();
  const resources = [
    {
      name: 'db',
      base: cloud.thing({}, { finalizers: ['example.org/template'] }),
      patches: [patch('spec.size', 'spec.forProvider.size')],
    },
  ];
  const api = await rig.api({ composition: { spec: { mode: 'Resources', pipeline: undefined, resources } } });
  const { claim, composed } = await rig.provision(api.claim('shop', { size: 1 }));
  const other = {
    apiVersion: api.xrd.apiVersion,
    kind: api.xrd.kind,
    name: api.xrd.metadata.name,
    uid: api.xrd.metadata.uid,
  };
  const before = await rig.patch(composed.db, ({ metadata }) => ({
    metadata: { ownerReferences: [other, ...metadata.ownerReferences] },
  }));
  await rig.patch(claim, { spec: { size: 2 } });
  const { metadata } = await rig.until(composed.db, ({ spec }) => spec.forProvider.size === 2);
  expect([metadata.finalizers, metadata.ownerReferences]).toEqual([
    before.metadata.finalizers,
    before.metadata.ownerReferences,
  ]);
});

test('a composite that is deleted before it has adopted its restored resources keeps track of them', async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const api = await rig.api({ claim: false, resources: { db: cloud.thing() } });
  const { composite, composed } = await rig.provision(api.composite('solo'));
  await rig.patch(composite, { metadata: { annotations: { 'crossplane.io/paused': 'true' } } });
  await rig.blocked(composite, 'Paused');
  await rig.patch(composed.db, {
    metadata: { ownerReferences: null, labels: { 'leafward.dev/owned': 'an-earlier-uid' } },
  });
  await rig.delete(composite);
  await rig.patch(composite, { metadata: { annotations: { 'crossplane.io/paused': null } } });
  expect((await rig.blocked(composite, 'Error')).message).toMatch(/comes from a backup/);
  await rig.delete(composed.db);
  await rig.gone(composite);
});
