import { CONTROLLER } from '../faults/lab/lab.ts';
import { ApiProxy } from '../faults/lab/proxy.ts';
import { expect, test } from '../rig/index.ts';
import { ANCHOR, blockedByError, failureOf, patch, SCHEMA_WITH_ID, untouched } from './support.ts';

async function app(rig, spec = {}, metadata = {}) {
  const cloud = await rig.provider();
  const patches = [
    patch('spec.size', 'spec.forProvider.size'),
    { type: 'ToCompositeFieldPath', fromFieldPath: 'status.atProvider.id', toFieldPath: 'status.id' },
    { type: 'ToCompositeFieldPath', fromFieldPath: 'metadata.name', toFieldPath: 'status.undeclared' },
  ];
  const api = await rig.api({ schema: SCHEMA_WITH_ID, resources: { db: { base: cloud.thing(), patches } } });
  const { claim, composite, composed } = await rig.provision(api.claim('shop', spec, metadata));
  return { cloud, api, claim, composite, db: composed.db };
}

test('spec flows down, status up, and drift is repaired', async ({ rig }) => {
  const { cloud, claim, composite, db } = await app(rig, { size: 10 });
  expect(db.spec.forProvider.size).toBe(10);
  expect(claim.status.id).toBe([...cloud.external.keys()][0]);
  expect(claim.spec.compositionRef).toEqual(composite.spec.compositionRef);

  await rig.patch(claim, { spec: { size: 20 } });
  await rig.until(db, ({ spec }) => spec.forProvider.size === 20);
  await rig.patch(db, { spec: { forProvider: { size: 1 } } });
  await rig.until(db, ({ spec }) => spec.forProvider.size === 20);

  await rig.delete(db);
  await rig.until(
    db,
    ({ metadata, spec }) => metadata.uid !== db.metadata.uid && spec.forProvider.size === 20,
  );
});

test('a field that is unset on the claim stays unset all the way down', async ({ rig }) => {
  const { claim, composite, db } = await app(rig, { size: 10 });
  await rig.patch(claim, { spec: { size: null } });
  await rig.until(db, ({ spec }) => spec.forProvider?.size === undefined);
  await rig.referee.idle();
  expect([(await rig.get(claim)).spec.size, (await rig.get(composite)).spec.size]).toEqual([
    undefined,
    undefined,
  ]);
});

test("labels and annotations pass down, but for Kubernetes' and GitOps tools' own", async ({ rig }) => {
  const local = {
    'app.kubernetes.io/instance': 'x',
    'argocd.argoproj.io/instance': 'x',
    'kustomize.toolkit.fluxcd.io/name': 'x',
  };
  const { composite } = await app(
    rig,
    {},
    { labels: { team: 'a', 'crossplane.io/composite': 'theirs', ...local }, annotations: { note: 'b' } },
  );
  expect(composite.metadata.labels).toEqual({
    team: 'a',
    'crossplane.io/claim-name': 'shop',
    'crossplane.io/claim-namespace': rig.namespace,
    'crossplane.io/composite': composite.metadata.name,
  });
  expect(composite.metadata.annotations.note).toBe('b');
});

test('a restart writes nothing', async ({ rig }) => {
  const controller = await rig.controller();
  await app(rig, { size: 10 });
  await rig.referee.idle(() => controller.restart());
});

test('a claim that is replaced without its reference keeps its one composite', async ({ rig }) => {
  const { api, claim, composite } = await app(rig);
  // kubectl does not try again if the claim changes between its read and its write.
  await rig.eventually(() => rig.kubectl('replace -f -', api.claim('shop', { size: 3 })));
  await rig.until(composite, ({ spec }) => spec.size === 3);
  expect((await rig.compositeOf(claim)).metadata.uid).toBe(composite.metadata.uid);
  expect(await rig.list(api.compositeKind)).toHaveLength(1);
});

test('a composite that is replaced without its inventory keeps its resources', async ({ rig }) => {
  const { composite, db } = await app(rig);
  await rig.patch(composite, { spec: { resourceRefs: null } });
  expect((await rig.composedOf(composite)).db.metadata.uid).toBe(db.metadata.uid);
  expect(await rig.list(db)).toHaveLength(1);
});

test("a claim that is aimed at another's composite neither binds nor deletes it", async ({ rig }) => {
  const { api, composite, db } = await app(rig, { size: 10 });
  const resourceRef = { ...api.compositeKind, name: composite.metadata.name };
  const thief = await rig.apply(
    api.claim('thief', { resourceRef, size: 0 }, { finalizers: ['finalizer.apiextensions.crossplane.io'] }),
  );
  expect(await failureOf(rig, thief)).toMatch(/spec.resourceRef: .* does not belong to this claim/);
  await rig.delete(thief);
  await rig.gone(thief);
  expect(await untouched(rig, composite, db)).toBe(true);
  expect((await rig.get(composite)).spec.size).toBe(10);
});

test('a claim recovers from the deletion of its composite, and of its anchor', async ({ rig }) => {
  const { cloud, claim, composite } = await app(rig);
  const [anchor] = await rig.list(ANCHOR);
  await rig.delete(anchor);
  await rig.delete(composite);
  await rig.gone(composite, anchor);
  await rig.ready(await rig.compositeOf(claim));
  await rig.ready(claim);
  expect(cloud.external.size).toBe(1);
  expect(await rig.list(ANCHOR)).toHaveLength(1);
});

test("a new claim waits while its predecessor's composite is torn down", async ({ rig }) => {
  const { cloud, api, claim, composite } = await app(rig);
  cloud.behave('db', { delete: 'stuck' });
  await rig.delete(claim);
  await rig.gone(claim);
  const successor = await rig.apply(api.claim('shop'));
  expect(await failureOf(rig, successor, 'Ready')).toContain(composite.metadata.name);
  expect(await rig.list(api.compositeKind)).toHaveLength(1);

  cloud.behave('db', { delete: 'normal' });
  expect((await rig.compositeOf(await rig.ready(successor))).metadata.uid).not.toBe(composite.metadata.uid);
});

test('a name that renders empty yields one resource', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({
    resources: { db: { base: cloud.thing(), patches: [patch('spec.name', 'metadata.name')] } },
  });
  const { composed } = await rig.provision(api.claim('shop', { name: '' }));
  await rig.referee.idle();
  expect(await rig.list(composed.db)).toHaveLength(1);
});

test('20 composites of 8 make exactly 160 resources behind slow watches', async ({ rig }) => {
  const proxy = new ApiProxy();
  rig.defer(() => proxy.close());
  await rig.controller({ server: await proxy.start(rig.state, CONTROLLER) });
  const cloud = await rig.provider();
  const resources = Object.fromEntries(Array.from({ length: 8 }, (_, i) => [`r${i}`, cloud.thing()]));
  const api = await rig.api({ resources });
  await rig.provision(api.claim('app-0'));
  for (const resource of ['apps', 'xapps', 'things', 'claimanchors']) proxy.watches.delay(resource, 5_000);
  const claims = await rig.apply(Array.from({ length: 20 }, (_, i) => api.claim(`app-${i}`)));
  for (const claim of claims) await rig.ready(claim);
  expect(await rig.list(api.compositeKind)).toHaveLength(20);
  expect(await rig.list(cloud.thing())).toHaveLength(160);
  expect(cloud.external.size).toBe(160);
});

for (const kind of ['Thing', 'Secret']) {
  test(`a ${kind} that exists already is not taken over by naming it`, async ({ rig }) => {
    const cloud = await rig.provider();
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { namespace: rig.namespace } };
    const base = kind === 'Thing' ? cloud.thing() : secret;
    const theirs = await rig.apply({ ...base, metadata: { ...base.metadata, name: 'theirs' } });
    const api = await rig.api({
      resources: { it: { base, patches: [patch('spec.name', 'metadata.name')] } },
    });
    const claim = await rig.apply(api.claim('shop', { name: 'theirs' }));
    await blockedByError(rig, claim, /theirs exists already/);
    await rig.referee.idle();

    const composite = await rig.compositeOf(claim);
    await rig.delete(claim);
    await rig.gone(composite);
    expect(await untouched(rig, theirs)).toBe(true);
    expect((await rig.get(theirs)).metadata.ownerReferences).toBeUndefined();
  });
}
