import { inventoryOf, isDeleting, NAMESPACE, neededBecause } from '@leafward/model';
import { failsWith } from '../lifecycle/support.ts';
import { COLLECTOR_USER, expect, test } from '../rig/index.ts';
import { platformOf, usageOf } from './platform.ts';

const configMap = (rig, name, annotations = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace: rig.namespace, annotations },
});

/** Provisions the platform, starts its teardown, and checks that only the release is touched until it is gone. */
async function holdsOrder(rig, begin, options = {}) {
  const { cloud, resources, finish } = await platformOf(rig);
  const values = configMap(rig, 'values');
  resources.release.metadata.annotations = { 'leafward.dev/depends-on': 'values' };
  const api = await rig.api({ resources: { ...resources, values }, ...options });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  rig.referee.depends('release', 'config');
  rig.referee.depends('config', 'cluster');

  await begin({ api, claim, composite, composed });
  await rig.deleting(composed.release);
  await rig.blocked(composite, 'DependentsRemain');
  for (const name of ['config', 'cluster', 'values'])
    expect(isDeleting(await rig.get(composed[name])), name).toBe(false);

  finish();
  await rig.gone(claim, composite, ...Object.values(composed));
  expect(cloud.destroyed).toEqual(['release', 'cluster']);
  return api;
}

test('order holds in the background', ({ rig }) => holdsOrder(rig, ({ claim }) => rig.delete(claim)));

test('order holds in the foreground, against the collector', ({ rig }) =>
  holdsOrder(rig, async ({ claim, composed }) => {
    await rig.collectorKnows();
    await rig.delete(claim, 'Foreground');
    const isRefusal = ({ objectRef, responseStatus }) =>
      objectRef.name === composed.cluster.metadata.name && responseStatus.code === 403;
    await rig.eventually(() => rig.audit.writesBy(COLLECTOR_USER).some(isRefusal));
  }));

test('order holds when the namespace goes, and the Composition with it', async ({ rig }) => {
  const namespace = { ...NAMESPACE, name: rig.namespace };
  await holdsOrder(rig, async ({ api }) => {
    await rig.delete(api.composition);
    await rig.delete(namespace);
  });
  await rig.gone(namespace);
});

test('order holds across a crash in the middle', async ({ rig }) => {
  const controller = await rig.controller();
  await holdsOrder(rig, async ({ api, claim, composed }) => {
    await rig.delete(claim);
    await rig.deleting(composed.release);
    await controller.kill();
    await rig.delete(api.composition);
    await controller.start();
  });
});

test('order holds when everything is deleted at once', async ({ rig }) => {
  const annotations = { 'leafward.dev/delete-strategy': 'Cascading' };
  const api = await holdsOrder(
    rig,
    async ({ api, claim, composite, composed }) => {
      const usage = await rig.apply(usageOf(rig.id, composed.cluster, composed.release));
      await rig.ready(usage);
      await Promise.allSettled(
        [api.xrd, api.composition, usage, claim, composite].map((object) => rig.delete(object)),
      );
    },
    { annotations },
  );
  await rig.gone(api.xrd);
});

test('order holds through nested composites, also when one is deleted out of turn', async ({ rig }) => {
  const { cloud, resources, finish } = await platformOf(rig);
  const { release, ...infrastructure } = resources;
  const [infra, apps] = await Promise.all([
    rig.api({ kind: 'Infra', claim: false, resources: infrastructure }),
    rig.api({ kind: 'Service', claim: false, resources: { release } }),
  ]);
  const api = await rig.api({
    resources: { infra: { ...infra.compositeKind, spec: {} }, apps: { ...apps.compositeKind, spec: {} } },
  });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  const { config } = await rig.composedOf(composed.infra);
  rig.referee.depends((await rig.composedOf(composed.apps)).release, config);

  await rig.delete(composed.infra);
  expect(await rig.blocked(composed.infra, 'InUse')).toMatchObject({ resource: 'config' });
  await rig.delete(claim);
  await rig.until(composite, (live) =>
    live.status.blockers.some(({ resource }) => resource === 'apps/release'),
  );
  finish();
  await rig.gone(composite);
  expect(cloud.destroyed).toEqual(['release', 'cluster']);
});

test("a sequencer's order outlasts its Composition", async ({ rig }) => {
  const cloud = await rig.provider();
  const input = {
    apiVersion: 'sequencer.fn.crossplane.io/v1beta1',
    kind: 'Input',
    rules: [{ sequence: ['first', 'second', 'third'] }],
  };
  const api = await rig.api({
    resources: { first: cloud.thing(), second: cloud.thing(), third: cloud.thing() },
    composition: { steps: [{ step: 'sequence', functionRef: { name: 'function-sequencer' }, input }] },
  });
  const composite = await rig.apply(api.composite(rig.id));
  await rig.eventually(() => cloud.external.size === 3);
  await rig.delete(api.composition);
  await rig.delete(composite);
  await rig.gone(composite);
  expect(cloud.destroyed).toEqual(['third', 'second', 'first']);
});

test('a declared cycle creates nothing, and an inferred one is dropped with an event', async ({ rig }) => {
  const after = (name) => ({ 'leafward.dev/depends-on': name });
  const declared = await rig.api({
    resources: { a: configMap(rig, 'a', after('b')), b: configMap(rig, 'b', after('a')) },
  });
  await failsWith(rig, await rig.apply(declared.composite(rig.id)), /resources a, b depend on each other/);
  expect(await rig.get(configMap(rig, 'a'))).toBeUndefined();

  const cloud = await rig.provider();
  const peer = (name, other) => cloud.thing({ forProvider: { thingRef: { name: other } } }, { name });
  const inferred = await rig.api({ kind: 'Pair', resources: { a: peer('a', 'b'), b: peer('b', 'a') } });
  const { composite } = await rig.provision(inferred.composite(rig.id));
  await rig.delete(composite);
  await rig.gone(composite);
  const events = `get events -n default --field-selector involvedObject.uid=${composite.metadata.uid}`;
  await rig.eventually(async () => expect(await rig.kubectl(events)).toContain('InferredOrderDropped'));
});

test('pruning keeps the order, and releases what outlives its owner or has another', async ({ rig }) => {
  const { cloud, resources, finish } = await platformOf(rig);
  const stays = configMap(rig, 'stays');
  const kept = configMap(rig, 'kept', { 'leafward.dev/on-owner-delete': 'Release' });
  const api = await rig.api({ resources: { ...resources, stays, kept, shared: configMap(rig, 'shared') } });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  const { uid } = (await rig.apply(configMap(rig, 'other'))).metadata;
  const other = { apiVersion: 'v1', kind: 'ConfigMap', name: 'other', uid };
  await rig.patch(composed.shared, (live) => ({
    metadata: { ownerReferences: [...live.metadata.ownerReferences, other] },
  }));

  await rig.apply(
    rig.composition({ resources: { stays }, metadata: { annotations: { 'leafward.dev/prune': '*' } } }),
  );
  await rig.deleting(composed.release);
  finish();
  await rig.gone(composed.cluster);
  expect(cloud.destroyed).toEqual(['release', 'cluster']);
  await rig.delete(claim);
  await rig.gone(composite);
  expect((await rig.get(composed.kept)).metadata).not.toHaveProperty('ownerReferences');
  expect((await rig.get(composed.shared)).metadata.ownerReferences).toEqual([other]);
});

test('a volume goes after the claim that is bound to it', async ({ rig }) => {
  const terms = { accessModes: ['ReadWriteOnce'], storageClassName: '' };
  const storage = { storage: '1Gi' };
  const volume = {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: rig.id },
    spec: { ...terms, capacity: storage, csi: { driver: 'csi.example.org', volumeHandle: rig.id } },
  };
  const data = {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { namespace: rig.namespace },
    spec: { ...terms, resources: { requests: storage }, volumeName: rig.id },
  };
  const api = await rig.api({ resources: { volume, data } });
  const composite = await rig.apply(api.composite(rig.id));
  const composed = await rig.composedOf(composite);
  await rig.until(composed.volume, ({ status }) => status.phase === 'Bound');
  rig.referee.depends('data', 'volume');
  await rig.delete(composite);
  await rig.gone(composed.data, composed.volume, composite);
});

test('inferred edges in two claims give way to the Usages between them', async ({ rig }) => {
  const cloud = await rig.provider();
  const provision = async (kind) => {
    const [upper, lower] = ['upper', 'lower'].map((part) => `${kind.toLowerCase()}-${part}`);
    const resources = {
      upper: cloud.thing({ forProvider: { thingRef: { name: lower } } }, { name: upper }),
      lower: cloud.thing({}, { name: lower }),
    };
    return rig.provision((await rig.api({ kind, resources })).claim('shop'));
  };
  const [east, west] = await Promise.all([provision('East'), provision('West')]);
  const usages = await rig.apply([
    usageOf(`${rig.id}-1`, east.composed.upper, west.composed.lower),
    usageOf(`${rig.id}-2`, west.composed.upper, east.composed.lower),
  ]);
  for (const usage of usages) await rig.ready(usage);
  await rig.collectorKnows();

  await rig.delete(east.claim);
  await rig.delete(west.claim);
  await rig.gone(east.composite, west.composite);
});

test('a composed namespace stays with the resources that are released in it', async ({ rig }) => {
  const namespace = `${rig.id}-data`;
  const inside = (name, annotations = {}) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name, namespace, annotations },
  });
  const release = { 'leafward.dev/on-owner-delete': 'Release' };
  const home = { ...NAMESPACE, metadata: { name: namespace } };
  const api = await rig.api({
    resources: { home, a: inside('a', release), b: inside('b', release), other: inside('other') },
  });
  const composite = await rig.apply(api.composite(rig.id));
  const composed = await rig.composedOf(composite);
  await rig.delete(composite);
  await rig.gone(composite, composed.other);
  for (const name of ['home', 'a', 'b']) {
    const { metadata } = await rig.get(composed[name]);
    expect([metadata.deletionTimestamp, metadata.ownerReferences], name).toEqual([undefined, undefined]);
  }
});

test('a released resource keeps its composed ProviderConfig and credentials', async ({ rig }) => {
  const cloud = await rig.provider();
  const secret = { namespace: rig.namespace, name: 'credentials' };
  const annotations = { 'leafward.dev/on-owner-delete': 'Release' };
  const resources = {
    credentials: { apiVersion: 'v1', kind: 'Secret', metadata: secret },
    config: cloud.config(rig.id, secret),
    kept: cloud.thing({ providerConfigRef: { name: rig.id } }, { annotations }),
  };
  const composite = await rig.apply((await rig.api({ resources })).composite(rig.id));
  // A resource is not listed until the controller can read its kind.
  await rig.until(composite, (live) => inventoryOf(live).length === 3);
  const composed = await rig.composedOf(composite);
  await rig.delete(composite);
  await rig.gone(composite);
  for (const name of Object.keys(resources)) {
    const { metadata } = await rig.get(composed[name]);
    expect([metadata.deletionTimestamp, metadata.ownerReferences], name).toEqual([undefined, undefined]);
  }
});

test("a cluster waits for another claim's resource, although a sibling of that kind goes after it", async ({
  rig,
}) => {
  const { cloud, resources } = await platformOf(rig);
  const { cluster, config, release } = resources;
  cluster.metadata.annotations = { 'leafward.dev/depends-on': 'network' };
  await rig.apply(config);
  const infra = await rig.api({ kind: 'Infra', resources: { cluster, network: cloud.thing() } });
  const { claim, composite, composed } = await rig.provision(infra.claim('infra'));
  const apps = await rig.provision((await rig.api({ resources: { app: release } })).claim('shop'));
  await rig.until(composed.cluster, (live) => !!neededBecause(live));

  await rig.delete(claim);
  await rig.blocked(composite, 'InUse');
  await rig.delete(apps.claim);
  await rig.gone(composite);
  expect(cloud.destroyed).toEqual(['app', 'cluster', 'network']);
});
