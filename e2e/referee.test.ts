import { Client } from '@leafward/core';
import { CONTROLLER_USER, expect, test } from './rig/index.ts';

test('the referee tells who did what, and catches a controller that breaks promises', async ({ rig }) => {
  const kind = await rig.crd('Part');
  const part = (name, metadata = {}) => ({ ...kind, metadata: { name, ...metadata } });
  const [network, server, backedUp] = await rig.apply([
    part('network'),
    part('server'),
    part('backed-up', { finalizers: ['example.org/backup'] }),
  ]);
  rig.referee.depends(server, network);
  const kubeconfig = await rig.state.writeKubeconfig(`${await rig.tempDir()}/kubeconfig`, {
    user: CONTROLLER_USER,
    groups: ['system:masters'],
  });
  const careless = Client.connect({ kubeconfig });
  rig.defer(() => careless.close());

  await careless.delete(network);
  await careless.apply(part('server', { labels: { a: 'b' } }), 'careless', 'anything');
  await rig.delete(backedUp);
  await careless.mergePatch(await rig.get(backedUp), { metadata: { finalizers: null } });

  expect((await rig.referee.findings()).map(({ promise }) => promise)).toEqual(['P3', 'P12', 'P6', 'P4']);
  expect((await rig.referee.removals()).map(({ metadata }) => metadata.name)).toEqual([
    'network',
    'backed-up',
  ]);
  await expect(rig.referee.check()).rejects.toThrow(
    'P4: Leafward took example.org/backup off Part backed-up',
  );
  await expect(rig.referee.idle(() => careless.create(part('noise')))).rejects.toThrow('P8');
  rig.referee.allow('P3', 'P4', 'P6', 'P12');
});

const promisesBroken = async (rig) => [
  ...new Set((await rig.referee.findings()).map(({ promise }) => promise)),
];

test('the referee catches the collector once the owned hold is off', async ({ rig }) => {
  const controller = await rig.controller();
  const cloud = await rig.provider();
  const app = cloud.thing({}, { annotations: { 'leafward.dev/depends-on': 'db' } });
  const api = await rig.api({ resources: { db: cloud.thing(), app } });
  const { composite, composed } = await rig.provision(api.composite('shop'));
  await rig.collectorKnows();
  await controller.kill();
  rig.referee.allow('P2', 'P3');

  await rig.patch(composed.db, { metadata: { labels: { 'leafward.dev/owned': null } } });
  await rig.addFinalizer(composite, 'example.org/backup');
  await rig.delete(composite, 'Foreground');
  await rig.gone(composed.db);
  expect(await promisesBroken(rig)).toEqual(['P2', 'P3']);
});

test('the referee catches a claim that leaves early once its anchor is gone', async ({ rig }) => {
  const controller = await rig.controller();
  const cloud = await rig.provider({ behaviour: () => ({ delete: 'stuck' }) });
  const api = await rig.api({ resources: { db: cloud.thing() } });
  const { claim } = await rig.provision(api.claim('shop'));
  await rig.collectorKnows();
  await controller.kill();
  rig.referee.allow('P1');

  const [anchor] = await rig.list({ apiVersion: 'leafward.dev/v1alpha1', kind: 'ClaimAnchor' });
  await rig.removeFinalizer(anchor, 'leafward.dev/anchor');
  await rig.delete(anchor);
  await rig.delete(claim, 'Foreground');
  await rig.until(claim, ({ metadata }) => !metadata.finalizers.includes('foregroundDeletion'));
  await controller.start();
  await rig.gone(claim);
  expect(await promisesBroken(rig)).toEqual(['P1']);
});
