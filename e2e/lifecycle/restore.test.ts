import { describe, expect, test } from '../rig/index.ts';
import { ANCHOR, untouched } from './support.ts';

/** As Velero restores an object. */
function restored({ status: _, metadata, ...object }) {
  const { name, namespace, labels, annotations, finalizers } = metadata;
  return { ...object, metadata: { name, namespace, labels, annotations, finalizers } };
}

const orders = [
  ['claim', 'anchor', 'composite', 'db', 'old'],
  ['composite', 'old', 'claim', 'db', 'anchor'],
  ['db', 'anchor', 'old', 'composite', 'claim'],
];

describe.each(orders.map((order) => [order.join(' '), order]))('a restore in the order %s', (_, order) => {
  test('makes nothing twice, forgets nothing, and leaves a stranger alone', async ({ rig }) => {
    const controller = await rig.controller();
    const cloud = await rig.provider();
    const annotations = { 'leafward.dev/enforced-delete-policy': 'Foreground' };
    const api = await rig.api({ annotations, resources: { db: cloud.thing(), old: cloud.thing() } });
    const { claim, composite, composed } = await rig.provision(api.claim('shop'));
    const stranger = await rig.apply(cloud.thing({}, { name: 'stranger' }));
    await rig.ready(stranger);
    const backup = { claim, composite, ...composed, anchor: (await rig.list(ANCHOR))[0] };
    backup.composite.spec.resourceRefs.push({
      apiVersion: stranger.apiVersion,
      kind: 'Thing',
      name: 'stranger',
    });

    // The cluster is lost, and the cloud is not.
    rig.referee.allow('P1');
    await controller.kill();
    for (const object of ['db', 'old', 'anchor', 'composite', 'claim'].map((name) => backup[name])) {
      if (object.kind === 'Thing') await rig.patch(object, { spec: { deletionPolicy: 'Orphan' } });
      else await rig.patch(object, { metadata: { finalizers: null } });
      await rig.delete(object);
      await rig.gone(object);
    }
    await rig.apply(rig.composition({ resources: { db: cloud.thing() } }));
    await controller.start();
    for (const name of order) {
      await rig.client.create(restored(backup[name]));
      if (name === 'claim' || name === 'composite')
        await rig.until(backup[name], ({ status }) => status.observedGeneration > 0);
    }

    const back = await rig.compositeOf(await rig.ready(claim));
    expect(await rig.blocked(claim, 'PruneWithheld')).toMatchObject({ resource: 'old' });
    const children = await rig.composedOf(back);
    expect(Object.keys(children).sort()).toEqual(['db', 'old']);
    expect(children.db.metadata).toMatchObject({
      name: composed.db.metadata.name,
      ownerReferences: [{ uid: back.metadata.uid }],
    });
    expect(await rig.list(api.compositeKind)).toHaveLength(1);
    expect([cloud.external.size, cloud.destroyed]).toEqual([3, []]);
    await rig.eventually(async () => expect(await rig.list(ANCHOR)).toHaveLength(1));

    await rig.collectorKnows();
    await rig.delete(claim);
    await rig.gone(back);
    expect(cloud.destroyed.sort()).toEqual(['db', 'old']);
    expect(await untouched(rig, stranger)).toBe(true);
  });
});
