import { describe, expect, test } from '../rig/index.ts';
import { ANCHOR, deletePolicies, kindsInRemovalOrder, untouched } from './support.ts';

const enforce = (policy) => ({ annotations: { 'leafward.dev/enforced-delete-policy': policy } });

async function stuckApp(rig, xrd = {}, spec = {}) {
  const cloud = await rig.provider();
  const api = await rig.api({ ...xrd, resources: { db: cloud.thing() } });
  const { claim, composite, composed } = await rig.provision(api.claim('shop', spec));
  await rig.collectorKnows();
  cloud.behave('db', { delete: 'stuck' });
  return { cloud, api, claim, composite, db: composed.db };
}

const rows = [
  { policy: undefined, cascade: 'background', want: 'Background' },
  { policy: 'Background', cascade: 'foreground', want: 'Foreground' },
  { policy: 'Foreground', cascade: 'background', want: 'Foreground' },
  { policy: 'Foreground', cascade: 'foreground', want: 'Foreground' },
  {
    xrd: { spec: { defaultCompositeDeletePolicy: 'Foreground' } },
    cascade: 'background',
    want: 'Foreground',
  },
  { xrd: enforce('Foreground'), policy: 'Background', cascade: 'background', want: 'Foreground' },
  { xrd: enforce('Background'), policy: 'Foreground', cascade: 'foreground', want: 'Background' },
  { xrd: enforce('foregrund'), policy: 'Background', cascade: 'background', want: 'Foreground' },
];

describe('the delete table', () => {
  for (const { xrd, policy, cascade, want } of rows) {
    test(`XRD ${JSON.stringify(xrd)}, claim ${policy}, --cascade=${cascade}: ${want}`, async ({ rig }) => {
      const { cloud, claim, composite, db } = await stuckApp(rig, xrd, { compositeDeletePolicy: policy });
      await rig.kubectl(`delete apps.${rig.group} shop --cascade=${cascade} --wait=false`);
      await rig.deleting(db);
      await rig.blocked(composite, 'Deleting');
      if (want === 'Background') await rig.gone(claim);
      else await rig.until(claim, ({ status }) => status.blockers?.[0]?.resource === 'db');

      cloud.behave('db', { delete: 'normal' });
      await rig.gone(db, composite, claim);
      expect(await kindsInRemovalOrder(rig, [claim, composite, db])).toEqual(
        want === 'Background' ? ['App', 'Thing', 'XApp'] : ['Thing', 'XApp', 'App'],
      );
      expect(deletePolicies(rig, 'xapps')).toEqual([want]);
      expect(cloud.destroyed).toEqual(['db']);
      await rig.eventually(async () => expect(await rig.list(ANCHOR)).toEqual([]));
    });
  }
});

test('a foreground delete while Leafward is down is still one when it returns, though a background one followed', async ({
  rig,
}) => {
  const controller = await rig.controller();
  const { cloud, claim, composite, db } = await stuckApp(rig);
  await controller.kill();
  await rig.kubectl(`delete apps.${rig.group} shop --cascade=foreground --wait=false`);
  await rig.deleting((await rig.list(ANCHOR))[0]);
  expect((await rig.get(claim)).metadata.finalizers).toContain('foregroundDeletion');
  await rig.delete(claim, 'Background');

  await controller.start();
  await rig.deleting(db);
  cloud.behave('db', { delete: 'normal' });
  await rig.gone(claim);
  expect(await kindsInRemovalOrder(rig, [claim, composite, db])).toEqual(['Thing', 'XApp', 'App']);
});

test('Foreground sticks when a background delete follows', async ({ rig }) => {
  const { cloud, claim, composite, db } = await stuckApp(rig);
  await rig.delete(claim, 'Foreground');
  await rig.deleting(db);
  await rig.delete(claim, 'Background');
  expect((await rig.get(claim)).metadata.finalizers).not.toContain('foregroundDeletion');
  await rig.patch(claim, { metadata: { labels: { poke: 'true' } } });
  await rig.until(claim, ({ status }) => status.blockers?.[0]?.resource === 'db');

  cloud.behave('db', { delete: 'normal' });
  await rig.gone(claim);
  expect(await kindsInRemovalOrder(rig, [claim, composite, db])).toEqual(['Thing', 'XApp', 'App']);
});

test('an orphan delete of a claim is refused in each of its forms', async ({ rig }) => {
  const { claim, composite, db } = await stuckApp(rig);
  const path = await rig.client.pathOf({ ...claim, ...claim.metadata });
  const tryDelete = (body) =>
    rig.client.transport.json({ method: 'DELETE', path, body: { dryRun: ['All'], ...body } });
  await rig.eventually(() =>
    expect(tryDelete({ propagationPolicy: 'Orphan' })).rejects.toThrow(/orphan delete/),
  );

  await expect(rig.kubectl(`delete apps.${rig.group} shop --cascade=orphan`)).rejects.toThrow(/allow-orphan/);
  await expect(tryDelete({ orphanDependents: true })).rejects.toThrow(/orphan delete/);
  await rig.addFinalizer(claim, 'orphan');
  await expect(tryDelete({})).rejects.toThrow(/"orphan" finalizer/);
  expect(await untouched(rig, claim, composite, db)).toBe(true);
});

test('where it is allowed, an orphaned claim leaves its composite released, and can take it back', async ({
  rig,
}) => {
  const { api, claim, composite, db } = await stuckApp(rig, {
    annotations: { 'leafward.dev/allow-orphan': 'true' },
  });
  await rig.kubectl(`delete apps.${rig.group} shop --cascade=orphan`);
  await rig.gone(claim);
  expect((await rig.get(composite)).metadata.labels['leafward.dev/released']).toBe('true');
  expect(await untouched(rig, composite, db)).toBe(true);

  const again = await rig.provision(api.claim('shop'));
  expect(again.composite.metadata.uid).toBe(composite.metadata.uid);
  expect(again.composite.metadata.labels['leafward.dev/released']).toBeUndefined();
  await rig.eventually(async () => expect(await rig.list(ANCHOR)).toHaveLength(1));
});

for (const enforced of [false, true]) {
  test(`a claim stripped of its finalizer has its composite ${enforced ? 'deleted by an enforced policy' : 'released'}`, async ({
    rig,
  }) => {
    const { cloud, claim, composite, db } = await stuckApp(rig, enforced ? enforce('Background') : {});
    cloud.behave('db', { delete: 'normal' });
    await rig.patch(claim, { metadata: { annotations: { 'crossplane.io/paused': 'true' } } });
    await rig.delete(claim);
    await rig.blocked(claim, 'Paused');
    await rig.patch(claim, { metadata: { finalizers: null } });
    await rig.eventually(async () => expect(await rig.list(ANCHOR)).toEqual([]));
    if (enforced) await rig.gone(db, composite);
    else expect((await rig.get(composite)).metadata.labels['leafward.dev/released']).toBe('true');
    expect(cloud.destroyed).toEqual(enforced ? ['db'] : []);
  });
}

test('a paused claim is not deleted, says so, and goes once it is resumed', async ({ rig }) => {
  const { cloud, claim, composite, db } = await stuckApp(rig);
  cloud.behave('db', { delete: 'normal' });
  await rig.patch(claim, { metadata: { annotations: { 'crossplane.io/paused': 'true' } } });
  await rig.delete(claim);
  await rig.until(claim, ({ metadata, status }) => status.observedGeneration === metadata.generation);
  await rig.condition(claim, 'Synced', 'False', 'ReconcilePaused');
  expect(await untouched(rig, composite, db)).toBe(true);
  await rig.patch(claim, { metadata: { annotations: { 'crossplane.io/paused': null } } });
  await rig.gone(claim, composite, db);
});
