import { ANNOTATION, CRD } from '@leafward/model';
import { expect, test } from '../rig/index.ts';
import { free, held, protection, quiet, refused, removalOrder, setProtection, untouched } from './support.ts';

const CASCADING = { [ANNOTATION.deleteStrategy]: 'Cascading' };
const crdsOf = (rig) =>
  ['apps', 'xapps'].map((plural) => ({ ...CRD, metadata: { name: `${plural}.${rig.group}` } }));

test('an XRD with a claim is refused in each cascade mode, goes without one, and comes back', async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const options = { resources: { db: cloud.thing() } };
  const api = await rig.api(options);
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  for (const object of [api.xrd, ...crdsOf(rig)]) await held(rig, object);
  for (const mode of ['background', 'foreground', 'orphan']) {
    await expect(rig.kubectl(`delete xrd ${api.xrd.metadata.name} --cascade=${mode}`)).rejects.toThrow(
      'at least 1 instance',
    );
  }
  for (const crd of crdsOf(rig)) await refused(rig, crd, 'deleting a CRD deletes all its objects');
  await untouched(rig, api.xrd, claim, composite, composed.db);

  await rig.delete(claim);
  await free(rig, api.xrd);
  expect(cloud.destroyed).toEqual(['db']);
  await rig.delete(api.xrd);
  await rig.gone(api.xrd, ...crdsOf(rig));

  const again = await rig.api(options);
  await rig.provision(again.claim('shop'));
  await held(rig, again.xrd);
});

test.for(['Background', 'Foreground'])(
  'Cascading takes claims, composites, then CRDs, under %s',
  async (policy, { rig }) => {
    const cloud = await rig.provider();
    const api = await rig.api({ annotations: CASCADING, resources: { db: cloud.thing() } });
    const shop = await rig.provision(api.claim('shop', { compositeDeletePolicy: 'Foreground' }));
    const bare = await rig.provision(api.composite('bare'));
    for (const crd of crdsOf(rig)) await held(rig, crd);
    if (policy === 'Foreground') await rig.collectorKnows();
    cloud.behave('db', { delete: 'stuck' });

    await rig.delete(api.composition);
    await rig.delete(api.xrd, policy);
    await rig.deleting(shop.composed.db);
    await untouched(rig, bare.composite);
    for (const crd of crdsOf(rig)) await refused(rig, crd, 'in-use');

    cloud.behave('db', { delete: 'normal' });
    await rig.gone(api.xrd, ...crdsOf(rig));
    expect(cloud.external.size).toBe(0);
    expect(await removalOrder(rig, shop.claim, bare.composite)).toEqual(['shop', 'bare']);
  },
);

test('an orphan delete of a Cascading XRD deletes no instance', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({ annotations: CASCADING, resources: { db: cloud.thing() } });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  for (const crd of crdsOf(rig)) await held(rig, crd);
  await rig.collectorKnows();
  await rig.delete(api.xrd, 'Orphan');
  await rig.until(api.xrd, ({ metadata }) => !metadata.finalizers.includes('orphan'));
  await quiet(rig);
  await untouched(rig, claim, composite, composed.db);
  for (const crd of crdsOf(rig)) await refused(rig, crd, 'in-use');
  await rig.delete(claim);
  await rig.gone(api.xrd);
});

test('a Cascading XRD is refused whole while one of its claims is protected', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({ annotations: CASCADING, resources: { db: cloud.thing() } });
  const { claim } = await rig.provision(api.claim('shop', {}, protection('true')));
  await held(rig, api.xrd);
  await refused(rig, api.xrd, `App ${rig.namespace}/shop, which is protected`);
  await setProtection(rig, claim, 'false');
  await free(rig, api.xrd);
  await rig.delete(api.xrd);
  await rig.gone(claim, api.xrd);
});

test('everything deleted at once, and retried as Argo CD does, ends', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing() } });
  const { claim } = await rig.provision(api.claim('shop'));
  await held(rig, api.xrd);
  await rig.collectorKnows();
  await rig.eventually(async () => {
    const left = (
      await Promise.all([api.xrd, api.composition, claim].map((object) => rig.get(object)))
    ).filter(Boolean);
    const live = left.filter(({ metadata }) => !metadata.deletionTimestamp);
    await Promise.allSettled(live.map((object) => rig.delete(object, 'Foreground')));
    return left.length === 0;
  });
  expect(cloud.destroyed).toEqual(['db']);
  await rig.gone(...crdsOf(rig));
});
