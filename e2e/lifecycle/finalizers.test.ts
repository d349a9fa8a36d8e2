import { COLLECTOR_USER, describe, expect, test } from '../rig/index.ts';
import { BACKUP, failureOf, kindsInRemovalOrder, secretNamed, untouched } from './support.ts';

async function app(rig, spec = {}) {
  const cloud = await rig.provider();
  const api = await rig.api({
    resources: { db: cloud.thing(), cache: cloud.thing() },
    composition: { spec: { writeConnectionSecretsToNamespace: rig.namespace } },
  });
  const { claim, composite, composed } = await rig.provision(
    api.claim('shop', { writeConnectionSecretToRef: { name: 'shop' }, ...spec }),
  );
  await rig.collectorKnows();
  return { cloud, api, claim, composite, ...composed, secret: await rig.until(secretNamed('shop')) };
}

const collectorWasRefused = (rig, plural) =>
  rig.eventually(() =>
    rig.audit
      .writesBy(COLLECTOR_USER)
      .some((it) => it.objectRef?.resource === plural && it.responseStatus?.code === 403),
  );

describe.each(['Background', 'Foreground'])('finalizers of others, under %s', (policy) => {
  test("another's finalizer on the claim keeps the whole tree until it is lifted", async ({ rig }) => {
    const { cloud, claim, composite, db, secret } = await app(rig);
    await rig.addFinalizer(claim, BACKUP);
    await rig.delete(claim, policy);
    expect((await rig.blocked(claim, 'ExternalFinalizer')).message).toContain(BACKUP);
    expect(await failureOf(rig, claim, 'Ready')).toContain(BACKUP);
    if (policy === 'Foreground') await collectorWasRefused(rig, 'secrets');
    expect(await untouched(rig, composite, db, secret)).toBe(true);

    await rig.removeFinalizer(claim, BACKUP);
    await rig.gone(claim, composite, db, secret);
    expect(cloud.external.size).toBe(0);
  });

  test("another's finalizer on the composite keeps its resources until it is lifted", async ({ rig }) => {
    const { cloud, claim, composite, db, cache } = await app(rig, { compositeDeletePolicy: policy });
    await rig.addFinalizer(composite, BACKUP);
    await rig.delete(claim);
    expect((await rig.blocked(composite, 'ExternalFinalizer')).message).toContain(BACKUP);
    if (policy === 'Foreground') {
      expect((await rig.blocked(claim, 'ExternalFinalizer')).message).toContain(BACKUP);
      await collectorWasRefused(rig, 'things');
    }
    expect(await untouched(rig, db, cache)).toBe(true);

    await rig.removeFinalizer(composite, BACKUP);
    await rig.gone(claim, composite, db, cache);
    expect(cloud.external.size).toBe(0);
  });

  test("another's finalizer on a resource keeps what is above it", async ({ rig }) => {
    const { claim, composite, db, cache } = await app(rig, { compositeDeletePolicy: policy });
    await rig.addFinalizer(db, BACKUP);
    await rig.delete(claim);
    await rig.gone(cache);
    const shown = policy === 'Foreground' ? claim : composite;
    expect(await rig.blocked(shown, 'ExternalFinalizer')).toMatchObject({
      resource: 'db',
      kind: 'Thing',
      message: expect.stringContaining(BACKUP),
      since: expect.any(String),
    });

    await rig.removeFinalizer(db, BACKUP);
    await rig.gone(claim, composite, db);
    expect(await kindsInRemovalOrder(rig, [shown, db])).toEqual(['Thing', shown.kind]);
  });

  test('a composite without a claim outlives its resources', async ({ rig }) => {
    const cloud = await rig.provider();
    const api = await rig.api({ claim: false, resources: { db: cloud.thing() } });
    const { composite, composed } = await rig.provision(api.composite('solo'));
    await rig.collectorKnows();
    await rig.addFinalizer(composed.db, BACKUP);
    await rig.delete(composite, policy);
    await rig.blocked(composite, 'ExternalFinalizer');
    await rig.removeFinalizer(composed.db, BACKUP);
    await rig.gone(composite);
    expect(await kindsInRemovalOrder(rig, [composite, composed.db])).toEqual(['Thing', 'XApp']);
  });
});

test('finalizers that are removed at the same time all stay removed', async ({ rig }) => {
  const { claim, composite } = await app(rig);
  const others = ['a', 'b', 'c'].map((name) => `example.org/${name}`);
  for (const finalizer of others) await rig.addFinalizer(claim, finalizer);
  await rig.delete(claim);
  await rig.blocked(claim, 'ExternalFinalizer');
  await Promise.all(others.map((finalizer) => rig.removeFinalizer(claim, finalizer)));
  await rig.gone(claim, composite);

  const states = (await rig.referee.history()).filter(
    ({ object }) => object.metadata.uid === claim.metadata.uid,
  );
  const counts = states
    .filter(({ object }) => object.metadata.deletionTimestamp)
    .map(({ object }) => object.metadata.finalizers?.length ?? 0);
  expect(counts).toEqual(counts.toSorted((a, b) => b - a));
});

test('a refused delete is named on the claim, and ends once the refusal does', async ({ rig }) => {
  const { cloud, claim, composite, db } = await app(rig, { compositeDeletePolicy: 'Foreground' });
  const apiVersion = 'admissionregistration.k8s.io/v1';
  const rule = {
    apiGroups: [cloud.apiVersion.split('/')[0]],
    apiVersions: ['*'],
    resources: ['things'],
    operations: ['DELETE'],
  };
  const validation = {
    expression: `oldObject.metadata.name != '${db.metadata.name}'`,
    message: 'change freeze until Monday',
  };
  const [, binding] = await rig.apply([
    {
      apiVersion,
      kind: 'ValidatingAdmissionPolicy',
      metadata: { name: rig.id },
      spec: { matchConstraints: { resourceRules: [rule] }, validations: [validation] },
    },
    {
      apiVersion,
      kind: 'ValidatingAdmissionPolicyBinding',
      metadata: { name: rig.id },
      spec: { policyName: rig.id, validationActions: ['Deny'] },
    },
  ]);
  await rig.eventually(() =>
    expect(
      rig.kubectl(['delete', `things.${rule.apiGroups[0]}`, db.metadata.name, '--dry-run=server']),
    ).rejects.toThrow(/freeze/),
  );

  await rig.delete(claim);
  expect(await rig.blocked(claim, 'Refused')).toMatchObject({
    resource: 'db',
    message: expect.stringContaining('change freeze until Monday'),
  });
  await rig.condition(claim, 'Ready', 'False', 'Deleting');
  await rig.delete(binding);
  await rig.gone(db, composite, claim);
});

test('an orphan delete of a composite lets its resources live on, unheld', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({ claim: false, resources: { db: cloud.thing(), cache: cloud.thing() } });
  const { composite, composed } = await rig.provision(api.composite('solo'));
  await rig.collectorKnows();
  await rig.kubectl(`delete xapps.${rig.group} solo --cascade=orphan`);
  await rig.gone(composite);
  expect(await untouched(rig, composed.db, composed.cache)).toBe(true);
  for (const { metadata } of await rig.list(composed.db)) {
    expect(metadata.ownerReferences).toBeUndefined();
    expect(metadata.labels['leafward.dev/owned']).toBeUndefined();
  }
  expect(cloud.destroyed).toEqual([]);
});

test("after an orphan delete of a claim's composite, the next one takes its resources back", async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing({}, { name: rig.id }) } });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  await rig.collectorKnows();
  await rig.delete(composite, 'Orphan');
  await rig.gone(composite);
  const { db } = await rig.composedOf(await rig.ready(await rig.compositeOf(claim)));
  expect(db.metadata.uid).toBe(composed.db.metadata.uid);
});

describe.each(['Background', 'Foreground'])('three levels of nesting, under %s', (policy) => {
  test('turn ready and go from the leaf up, and the top names the leaf', async ({ rig }) => {
    const cloud = await rig.provider();
    const nested = (kind) => ({ apiVersion: rig.apiVersion, kind, spec: {} });
    cloud.behave('disk', { ready: false, delete: 'stuck' });
    const [api] = await Promise.all([
      rig.api({ resources: { cluster: nested('XCluster') } }),
      rig.api({ kind: 'Cluster', claim: false, resources: { node: nested('XNode') } }),
      rig.api({ kind: 'Node', claim: false, resources: { disk: cloud.thing() } }),
    ]);
    const claim = await rig.apply(api.claim('shop', { compositeDeletePolicy: policy }));
    await rig.until(claim, ({ status }) => status.blockers?.[0]?.resource === 'cluster/node/disk');
    cloud.behave('disk', { ready: true });
    const composite = await rig.compositeOf(await rig.ready(claim));
    const { cluster } = await rig.composedOf(composite);
    const { node } = await rig.composedOf(cluster);
    const { disk } = await rig.composedOf(node);
    expect(disk.metadata.labels).toMatchObject({
      'crossplane.io/composite': composite.metadata.name,
      'crossplane.io/claim-name': 'shop',
    });
    expect(disk.metadata.ownerReferences).toMatchObject([
      { uid: node.metadata.uid, controller: true, blockOwnerDeletion: true },
    ]);

    await rig.collectorKnows();
    await rig.delete(claim);
    await rig.until(composite, ({ status }) => status.blockers?.[0]?.resource === 'cluster/node/disk');
    cloud.behave('disk', { delete: 'normal' });
    await rig.gone(composite, claim);
    expect(await kindsInRemovalOrder(rig, [composite, cluster, node, disk])).toEqual([
      'Thing',
      'XNode',
      'XCluster',
      'XApp',
    ]);
  });
});
