import { isDeleting, isOwnedBy } from '@leafward/model';
import { COMPOSITION_REVISION } from '@leafward/model/api';
import { expect, type Rig, test } from '../rig/index.ts';
import { CASCADING, openDepot } from './depot.ts';

const PROTECTED = 'leafward.dev/protected';

async function installCloud(rig: Rig) {
  const depot = await openDepot(rig);
  const pkg = await depot.publish('Provider', 'cloud:v1.0.0', [
    depot.crd('Thing'),
    depot.crd('ProviderConfig'),
  ]);
  const provider = await depot.install(pkg);
  return { depot, pkg, provider, cloud: await depot.serve(provider) };
}

test.for(['Background', 'Foreground'] as const)(
  'a Provider with instances is refused, and a cascade in the %s ends with its pod',
  async (policy, { rig }) => {
    const { depot, provider, cloud } = await installCloud(rig);
    const [config, network, server] = ['config', 'network', 'server'].map((name) => `${name}-${rig.id}`);
    const providerConfigRef = { name: config };
    const [, base] = await rig.apply([
      cloud.config(config),
      cloud.thing({ providerConfigRef }, { name: network, annotations: { [PROTECTED]: 'true' } }),
      cloud.thing({ providerConfigRef, forProvider: { thingRef: { name: network } } }, { name: server }),
    ]);
    await rig.eventually(() => cloud.external.size === 2);
    // The hold may name the ProviderConfigs alone at first.
    await depot.held(provider, `things.cloud.${rig.group}`);
    await expect(rig.delete(provider, policy)).rejects.toThrow(
      /in-use.*kubectl get -A .*things\..*Cascading/,
    );
    await expect(rig.delete(await depot.held(depot.crdRef('Thing'), 'serves it'))).rejects.toThrow(
      'deletes all its objects',
    );

    await rig.patch(provider, { metadata: { annotations: CASCADING } });
    await depot.held(provider, `its delete would take Thing ${network}, which is protected`);
    await rig.patch(base, { metadata: { annotations: { [PROTECTED]: 'false' } } });
    cloud.behave(server, { delete: 'failing' });
    await rig.delete(await depot.freed(provider), policy);
    expect(await rig.blocked(provider, 'ProviderError')).toMatchObject({ name: server });
    expect(isDeleting(await rig.until(base))).toBe(false);
    const [pod] = await depot.podsOf(provider);

    cloud.behave(server, { delete: 'normal' });
    await rig.gone(provider, pod);
    expect(cloud.destroyed).toEqual([server, network]);
    const kinds = /^(Thing|ProviderConfig|CustomResourceDefinition|Deployment)$/;
    expect((await rig.referee.removals()).map(({ kind }) => kind).filter((kind) => kinds.test(kind))).toEqual(
      [
        'Thing',
        'Thing',
        'ProviderConfig',
        'CustomResourceDefinition',
        'CustomResourceDefinition',
        'Deployment',
      ],
    );
  },
);

test('a deleted Provider serves what a claim composes until the claim goes, and can be mended meanwhile', async ({
  rig,
}) => {
  const { depot, provider, cloud } = await installCloud(rig);
  const api = await rig.api({ resources: { db: cloud.thing() } });
  const { claim, composite } = await rig.provision(api.claim('shop'));
  await depot.held(provider, 'its kinds have instances');
  await rig.patch(provider, { metadata: { annotations: CASCADING } });
  await rig.delete(await depot.freed(provider));
  expect((await rig.blocked(provider, 'InUse'))?.message).toContain(
    `its owner XApp ${composite.metadata.name}`,
  );

  const mended = await depot.publish('Provider', 'cloud:v1.0.1', [
    depot.crd('Thing'),
    depot.crd('ProviderConfig'),
  ]);
  await depot.healthy(await rig.patch(provider, { spec: mended.spec }));
  expect(cloud.destroyed).toEqual([]);
  await rig.delete(claim);
  await rig.gone(provider, depot.crdRef('Thing'));
  expect(cloud.destroyed).toEqual(['db']);
});

test('the cascade of a Configuration ends the grace of its claims', async ({ rig }) => {
  const [depot, cloud] = await Promise.all([openDepot(rig), rig.provider()]);
  const objects = [
    rig.xrd({ annotations: { 'leafward.dev/delete-grace': '24h' } }),
    rig.composition({ resources: { db: cloud.thing() } }),
  ];
  const platform = await depot.install(await depot.publish('Configuration', 'platform:v1', objects));
  await rig.provision({ apiVersion: rig.apiVersion, kind: 'App', metadata: { name: 'shop' }, spec: {} });
  await depot.held(platform, 'its kinds have instances');
  await rig.patch(platform, { metadata: { annotations: CASCADING } });
  await rig.delete(await depot.freed(platform));
  await rig.gone(platform, ...objects);
  expect(cloud.destroyed).toEqual(['db']);
});

test('an orphan delete leaves everything, and the same package takes it back', async ({ rig }) => {
  const { depot, pkg, provider, cloud } = await installCloud(rig);
  const thing = await rig.ready(await rig.apply(cloud.thing({}, { name: rig.id })));
  const [pod] = await depot.podsOf(provider);
  await depot.held(provider, 'its kinds have instances');
  await rig.patch(provider, { metadata: { annotations: CASCADING } });
  await rig.collectorKnows();
  await rig.delete(await depot.freed(provider), 'Orphan');
  await rig.gone(provider);

  await depot.held(await depot.install(pkg), 'its kinds have instances');
  expect(await depot.podsOf(provider)).toMatchObject([{ metadata: { uid: pod.metadata.uid } }]);
  expect(isDeleting(await rig.until(thing))).toBe(false);
});

test('a Function is refused while a Composition calls it, and a built-in one never', async ({ rig }) => {
  const depot = await openDepot(rig);
  const fn = await depot.install(await depot.publish('Function', 'fn:v1'));
  const builtIn = await depot.install(depot.packageOf('Function', 'function-auto-ready:v0.6.0'));
  const steps = [fn, builtIn].map(({ metadata: { name } }) => ({ step: name, functionRef: { name } }));
  const composition = await rig.apply(rig.composition({ steps }));
  await depot.held(fn, 'calls it');
  await expect(rig.delete(fn)).rejects.toThrow(`Composition ${composition.metadata.name} calls it`);
  await rig.delete(builtIn);
  expect(await depot.registry.requests()).not.toContainEqual(expect.stringContaining('auto-ready'));

  await rig.delete(composition);
  await rig.delete(await depot.freed(fn));
  await rig.gone(fn, builtIn);
});

test('a Function is refused while a composite is pinned to a revision that calls it', async ({ rig }) => {
  const depot = await openDepot(rig);
  const fn = await depot.install(await depot.publish('Function', 'fn:v1'));
  const steps = [{ step: 'fn', functionRef: { name: fn.metadata.name } }];
  const api = await rig.api({ composition: { steps } });
  const revisionName = (number: number) =>
    rig.eventually(async () => {
      const all = await rig.list(COMPOSITION_REVISION);
      const own = all.filter((revision) => isOwnedBy(revision, api.composition));
      return own.find(({ spec }) => spec.revision === number)?.metadata.name ?? false;
    });
  const pin = (name: string) => ({ compositionUpdatePolicy: 'Manual', compositionRevisionRef: { name } });
  const first = await revisionName(1);
  // Paused, since no function is there to answer.
  const paused = { annotations: { 'crossplane.io/paused': 'true' } };
  const composite = await rig.apply(api.composite(rig.id, pin(first), paused));
  await rig.apply(rig.composition());
  await depot.held(fn, `CompositionRevision ${first} calls it`);
  await expect(rig.delete(fn)).rejects.toThrow('composites are on that revision');
  const plan = async () =>
    JSON.parse((await rig.leafward(`plan delete function/${fn.metadata.name} -o json`)).stdout);
  expect(await plan()).toMatchObject({ refused: true, causes: [{ object: { name: first } }] });

  await rig.patch(composite, { spec: pin(await revisionName(2)) });
  await depot.freed(fn);
  expect(await plan()).toMatchObject({ causes: [] });
  await rig.delete(fn);
  await rig.gone(fn);
});

test('a package whose revision would have the name of another says so, until that one goes', async ({
  rig,
}) => {
  const depot = await openDepot(rig);
  const pkg = await depot.publish('Configuration', 'empty:v1');
  const [first, second] = ['a', 'b'].map((end) => ({
    ...pkg,
    metadata: { name: rig.id.padEnd(50, 'x') + end },
  }));
  await depot.install(first);
  await depot.unhealthy(await rig.apply(second), `belongs to Configuration ${first.metadata.name}`);
  await rig.delete(first);
  await depot.healthy(second);
});
