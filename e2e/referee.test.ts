import { Client } from '@leafward/core/runtime';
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

  expect((await rig.referee.findings()).map(({ promise }) => promise)).toEqual(['P3', 'P6', 'P4']);
  expect((await rig.referee.removals()).map(({ metadata }) => metadata.name)).toEqual([
    'network',
    'backed-up',
  ]);
  await expect(rig.referee.check()).rejects.toThrow(
    'P4: Leafward took example.org/backup off Part backed-up',
  );
  await expect(rig.referee.idle(() => careless.create(part('noise')))).rejects.toThrow('P8');
  rig.referee.allow('P3', 'P4', 'P6');
});
