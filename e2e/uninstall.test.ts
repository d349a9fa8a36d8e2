import { expect, test } from './rig/index.ts';

test('after uninstall nothing of Leafward blocks a delete, and no object of a user is gone', async ({
  rig: shared,
}) => {
  const rig = await shared.privatePlane();
  const controller = await rig.controller({
    args: ['--leader-elect', '--lease-namespace', 'leafward-system', '--lease-seconds', '60'],
  });
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing() } });
  const annotations = { 'leafward.dev/protected': 'true' };
  const kept = await rig.provision(api.claim('kept', {}, { annotations }));
  const stuck = await rig.provision(api.claim('stuck'));
  await rig.collectorKnows();
  await rig.until(kept.composed.db, ({ metadata }) => 'leafward.dev/held' in metadata.labels);
  await expect(rig.delete(kept.claim)).rejects.toThrow('protected');
  await rig.addFinalizer(stuck.claim, 'example.org/backup');
  await rig.delete(stuck.claim);
  const uninstall = (...args) => rig.leafward(['uninstall', ...args]);
  const refusal = (text) => ({ exitCode: 1, stderr: expect.stringContaining(text) });

  expect(await uninstall('--yes')).toMatchObject(refusal('Leafward is running'));
  await controller.stop();
  // As where Leafward has taken Crossplane's place.
  await rig.kubectl(
    'label crd compositeresourcedefinitions.apiextensions.crossplane.io app.kubernetes.io/managed-by-',
  );
  expect(await uninstall('--yes')).toMatchObject(
    refusal(`deletions are under way (App ${rig.namespace}/stuck`),
  );
  expect(await uninstall('--force')).toMatchObject(refusal('pass --yes'));
  expect(await uninstall('--force', '--yes')).toMatchObject({ exitCode: 0, stderr: '' });
  expect((await uninstall()).stdout).toBe('Nothing is left to remove.');

  const removed = (await rig.referee.removals())
    .map(({ kind }) => kind)
    .filter((kind) => !/Admission|ConfigMap/.test(kind));
  expect(removed).toEqual(['ClaimAnchor', 'ClaimAnchor']);
  expect((await rig.get(stuck.claim)).metadata.finalizers).toEqual(['example.org/backup']);
  expect((await rig.get(kept.composed.db)).metadata.finalizers).toEqual([
    'finalizer.managedresource.crossplane.io',
  ]);

  // The API server takes a moment to drop a policy.
  await rig.eventually(() => rig.delete(kept.claim, 'Orphan'));
  await rig.removeFinalizer(stuck.claim, 'example.org/backup');
  for (const object of [kept.composite, stuck.composite]) await rig.eventually(() => rig.delete(object));
  await rig.gone(kept.claim, stuck.claim, kept.composed.db, stuck.composed.db);
  const namespace = { apiVersion: 'v1', kind: 'Namespace', name: rig.namespace };
  for (const object of [api.xrd, namespace]) await rig.delete(object);
  await rig.gone(api.xrd, namespace);
});
