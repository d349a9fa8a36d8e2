import { expect, test } from '../rig/index.ts';
import { patch, SCHEMA_WITH_ID, untouched } from './support.ts';

const allow = (names) => ({ annotations: { 'leafward.dev/prune': names } });

async function app(rig, resourcesOf, spec = {}) {
  const cloud = await rig.provider();
  const api = await rig.api({ schema: SCHEMA_WITH_ID, resources: resourcesOf(cloud) });
  const { claim, composite, composed } = await rig.provision(api.claim('shop', spec));
  return { cloud, api, claim, composite, ...composed };
}

test('what a changed Composition would destroy is kept until it is listed, and listed until it is gone', async ({
  rig,
}) => {
  const { cloud, claim, composite, db, cache, kept } = await app(rig, (cloud) => ({
    web: cloud.thing(),
    db: cloud.thing(),
    cache: cloud.thing(),
    kept: cloud.thing({ deletionPolicy: 'Orphan' }),
  }));
  const resources = { web: cloud.thing() };
  await rig.apply(rig.composition({ resources }));
  await rig.gone(kept);
  expect((await rig.blocked(claim, 'PruneWithheld')).message).toMatch(/leafward.dev\/prune/);
  await rig.patch(claim, { spec: { poke: true } });
  await rig.referee.idle();
  expect(await untouched(rig, db, cache)).toBe(true);

  cloud.behave('db', { delete: 'stuck' });
  await rig.apply(rig.composition({ resources, metadata: allow('db') }));
  await rig.deleting(db);
  expect(Object.keys(await rig.composedOf(composite)).sort()).toEqual(['cache', 'db', 'web']);
  cloud.behave('db', { delete: 'normal' });
  await rig.until(composite, ({ spec }) => spec.resourceRefs.length === 2);
  expect(cloud.destroyed).toEqual(['db']);
});

test('--prune always prunes as Crossplane does', async ({ rig }) => {
  await rig.controller({ args: ['--prune', 'always'] });
  const { cloud, db } = await app(rig, (cloud) => ({ web: cloud.thing(), db: cloud.thing() }));
  await rig.apply(rig.composition({ resources: { web: cloud.thing() } }));
  await rig.gone(db);
  expect(cloud.destroyed).toEqual(['db']);
});

test('a resource survives a missing source, an empty render and a rename', async ({ rig }) => {
  const required = patch('spec.size', 'spec.forProvider.size', { policy: { fromFieldPath: 'Required' } });
  const { cloud, claim, composite, db } = await app(
    rig,
    (cloud) => ({ db: { base: cloud.thing(), patches: [required] } }),
    { size: 10 },
  );

  await rig.patch(claim, { spec: { size: null } });
  await rig.until(
    composite,
    ({ spec, metadata, status }) => !spec.size && status.observedGeneration === metadata.generation,
  );
  expect(await untouched(rig, db)).toBe(true);
  expect((await rig.get(db)).spec.forProvider.size).toBe(10);

  const onlyReady = { step: 'ready', functionRef: { name: 'function-auto-ready' } };
  await rig.apply(rig.composition({ spec: { pipeline: [onlyReady] } }));
  await rig.blocked(claim, 'PruneWithheld');
  expect(await untouched(rig, db)).toBe(true);

  await rig.apply(
    rig.composition({
      resources: { database: cloud.thing({}, { annotations: { 'leafward.dev/renamed-from': 'db' } }) },
    }),
  );
  await rig.until(
    db,
    ({ metadata }) => metadata.annotations['crossplane.io/composition-resource-name'] === 'database',
  );
  await rig.until(claim, ({ status }) => !status.blockers);
  expect(await untouched(rig, db)).toBe(true);
  expect(await rig.list(db)).toHaveLength(1);
});

test('a resource that is to be released stays, unowned, while its entry is dropped', async ({ rig }) => {
  const annotations = { 'leafward.dev/on-owner-delete': 'Release' };
  const { cloud, composite, db } = await app(rig, (cloud) => ({
    web: cloud.thing(),
    db: cloud.thing({}, { annotations }),
  }));
  await rig.apply(rig.composition({ resources: { web: cloud.thing() } }));
  await rig.until(composite, ({ spec }) => spec.resourceRefs.length === 1);
  await rig.referee.idle();
  expect(await untouched(rig, db)).toBe(true);
  expect((await rig.get(db)).metadata.ownerReferences).toBeUndefined();

  await rig.apply(rig.composition({ resources: { web: cloud.thing(), db: cloud.thing() } }));
  await rig.until(db, ({ metadata }) => metadata.ownerReferences?.[0].uid === composite.metadata.uid);
  expect(await untouched(rig, db)).toBe(true);
});

test('an appending patch beside an indexed one does not make the list grow', async ({ rig }) => {
  const patches = [
    patch('spec.first', 'spec.forProvider.zones[0]'),
    patch('spec.more', 'spec.forProvider.zones', {
      policy: { toFieldPath: 'ForceMergeObjectsAppendArrays' },
    }),
  ];
  const { claim, db } = await app(rig, (cloud) => ({ db: { base: cloud.thing(), patches } }), {
    first: 'a',
    more: ['x'],
  });
  await rig.patch(claim, { spec: { first: 'b' } });
  const updated = await rig.until(db, ({ spec }) => spec.forProvider.zones[0] === 'b');
  expect(updated.spec.forProvider.zones).toEqual(['b', 'x']);
});

test('a staged composite turns ready exactly once, and the last of a burst of edits is acted on', async ({
  rig,
}) => {
  const { claim, second } = await app(rig, (cloud) => ({
    first: {
      base: cloud.thing(),
      patches: [
        { type: 'ToCompositeFieldPath', fromFieldPath: 'status.atProvider.id', toFieldPath: 'status.id' },
      ],
    },
    second: {
      base: cloud.thing(),
      patches: [
        patch('status.id', 'spec.forProvider.parent', { policy: { fromFieldPath: 'Required' } }),
        patch('spec.size', 'spec.forProvider.size'),
      ],
    },
  }));
  for (let size = 1; size <= 30; size++) await rig.patch(claim, { spec: { size } });
  await rig.until(second, ({ spec }) => spec.forProvider.size === 30);

  const history = await rig.referee.history();
  const isReady = ({ object }) =>
    object.status?.conditions?.some((it) => it.type === 'Ready' && it.status === 'True') ?? false;
  const ofClaim = history.filter(({ object }) => object.metadata.uid === claim.metadata.uid);
  expect(ofClaim.map(isReady).filter((ready, i, all) => ready !== all[i - 1])).toEqual([false, true]);
  const secondReady = history.findIndex(
    (change) => change.object.metadata.uid === second.metadata.uid && isReady(change),
  );
  expect(history.indexOf(ofClaim.find(isReady))).toBeGreaterThan(secondReady);
});

test('a composed claim is kept like the data beneath it', async ({ rig }) => {
  const cloud = await rig.provider();
  const inner = await rig.api({ kind: 'Store', resources: { db: cloud.thing() } });
  const store = { ...inner.claimKind, metadata: { namespace: rig.namespace }, spec: {} };
  const api = await rig.api({ resources: { store, web: cloud.thing() } });
  const { claim, composed } = await rig.provision(api.claim('shop'));
  await rig.apply(rig.composition({ resources: { web: cloud.thing() } }));
  expect(await rig.blocked(claim, 'PruneWithheld')).toMatchObject({ resource: 'store' });
  expect(await untouched(rig, composed.store)).toBe(true);
});

test("an edit of the parent's Composition prunes nothing inside a nested composite", async ({ rig }) => {
  const cloud = await rig.provider();
  const chosen = { type: 'FromCompositeFieldPath', fromFieldPath: 'spec.kind', toFieldPath: 'kind' };
  await rig.crd({ apiVersion: cloud.apiVersion, kind: 'Other' });
  await rig.api({
    kind: 'Store',
    claim: false,
    resources: { db: { base: cloud.thing(), patches: [chosen] } },
  });
  // Copying every annotation must not copy Leafward's records about the parent.
  const store = (kind) => ({
    base: { apiVersion: rig.apiVersion, kind: 'XStore', spec: { kind } },
    patches: [patch('metadata.annotations', 'metadata.annotations')],
  });
  const api = await rig.api({ resources: { store: store('Thing') } });
  const { claim, composed } = await rig.provision(api.claim('shop'));
  const { db } = await rig.composedOf(composed.store);

  await rig.apply(rig.composition({ resources: { store: store('Other') } }));
  expect(await rig.blocked(claim, 'PruneWithheld')).toMatchObject({ resource: 'store/db' });
  await rig.referee.idle();
  expect(await untouched(rig, db)).toBe(true);
});
