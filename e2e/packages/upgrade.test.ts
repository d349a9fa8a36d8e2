import { conditionOf, controllerOf, type Manifest } from '@leafward/model';
import { ACTIVATION_POLICY, MRD } from '@leafward/model/api';
import { expect, test } from '../rig/index.ts';
import { type Depot, imageIn, openDepot } from './depot.ts';

const runs = (rig, depot: Depot, pkg: Manifest, image: string) =>
  rig.eventually(async () => expect((await depot.podsOf(pkg)).map(imageIn)).toEqual([depot.sourceOf(image)]));

async function statesOf(depot: Depot, pkg: Manifest) {
  const revisions = (await depot.revisionsOf(pkg)).sort((a, b) => a.spec.revision - b.spec.revision);
  return revisions.map(({ spec }) => `${spec.image.split(':').at(-1)} ${spec.desiredState}`);
}

test('an upgrade keeps the kinds and stored versions that it drops, and can be taken back', async ({
  rig,
}) => {
  const depot = await openDepot(rig);
  const first = await depot.publish('Provider', 'cloud:v1', [depot.crd('Thing'), depot.crd('Relic')]);
  const provider = await depot.install(first);
  const instance = (kind: string) => ({
    apiVersion: depot.apiVersion,
    kind,
    metadata: { name: rig.id },
    spec: { size: 1 },
  });
  const instances = await rig.apply([instance('Thing'), instance('Relic')]);

  const upgraded = await depot.install(
    await depot.publish('Provider', 'cloud:v2', [depot.crd('Thing', 'v2')]),
  );
  await runs(rig, depot, provider, 'cloud:v2');
  expect(conditionOf(upgraded, 'Kept')?.message).toMatch(/relics\..*stored version v1 of things\./);
  const crd = await rig.until(depot.crdRef('Thing'));
  expect(crd.spec.versions.map(({ name, storage }) => `${name} ${storage}`)).toEqual(['v1 false', 'v2 true']);
  expect(controllerOf(crd)?.name).toBe(upgraded.status.currentRevision);

  // With the first revision gone, nothing is owned by it alone.
  await depot.install(await depot.publish('Provider', 'cloud:v3', [depot.crd('Thing', 'v2')]));
  await rig.eventually(async () =>
    expect(await statesOf(depot, provider)).toEqual(['v2 Inactive', 'v3 Active']),
  );
  await rig.collectorKnows();
  await depot.install(depot.packageOf('Provider', 'cloud:v2'));
  expect(await statesOf(depot, provider)).toEqual(['v3 Inactive', 'v2 Active']);
  await runs(rig, depot, provider, 'cloud:v2');
  for (const object of instances)
    expect(await rig.get(object)).toMatchObject({ metadata: { uid: object.metadata.uid } });
  await depot.held(depot.crdRef('Relic'), 'deleting a CRD deletes all its objects');
});

test('a broken upgrade leaves the old provider running', async ({ rig }) => {
  const depot = await openDepot(rig);
  const thing = depot.crd('Thing');
  const provider = await depot.install(await depot.publish('Provider', 'cloud:v1', [thing]));
  const [pod] = await depot.podsOf(provider);

  const versions = [{ ...thing.spec.versions[0], schema: { openAPIV3Schema: { type: 'nonsense' } } }];
  const dependsOn = [{ function: depot.sourceOf('absent'), version: '>=1' }];
  const refused: [Manifest, RegExp][] = [
    [depot.packageOf('Provider', 'cloud:absent'), /cannot pull/],
    [
      await depot.publish('Provider', 'cloud:invalid', [{ ...thing, spec: { ...thing.spec, versions } }]),
      /cannot upgrade.*nonsense/,
    ],
    [
      await depot.publish('Provider', 'cloud:rescoped', [
        { ...thing, spec: { ...thing.spec, scope: 'Namespaced' } },
      ]),
      /cannot upgrade.*scope/,
    ],
    [await depot.publish('Provider', 'cloud:needy', [thing], { dependsOn }), /cannot upgrade.*dependency/],
  ];
  for (const [pkg, cause] of refused) {
    const live = await depot.unhealthy(await rig.apply(pkg), cause);
    expect(conditionOf(live, 'Healthy')?.message).toContain('cloud:v1 stays active');
    expect(await depot.podsOf(provider)).toMatchObject([
      { metadata: { uid: pod?.metadata.uid }, spec: pod?.spec },
    ]);
  }

  // This one passes every check, and then does not start.
  await rig.patch(provider, { metadata: { annotations: { 'leafward.dev/upgrade-timeout': '3s' } } });
  await rig.apply(await depot.publish('Provider', 'cloud:crash', [thing]));
  const rolledBack = await depot.unhealthy(provider, /was rolled back.*cloud:v1 stays active/);
  expect(rolledBack.status.currentRevision).toBe(provider.status.currentRevision);
  await runs(rig, depot, provider, 'cloud:v1');
  await rig.until(
    depot.crdRef('Thing'),
    (crd) => controllerOf(crd)?.name === provider.status.currentRevision,
  );
  await depot.install(depot.packageOf('Provider', 'cloud:v1'));
  await rig.referee.idle();
});

test('a Configuration waits to be activated by hand, refuses a bad XRD, and puts back what is changed', async ({
  rig,
}) => {
  const depot = await openDepot(rig);
  const composition = (version: string) => rig.composition({ metadata: { labels: { version } } });
  const platform = await depot.install(
    await depot.publish('Configuration', 'platform:v1', [rig.xrd(), composition('1')]),
  );
  const hasVersion = (version: string) =>
    rig.until(composition(version), (live) => live.metadata.labels?.version === version);

  const broken = rig.xrd({
    schema: {
      type: 'object',
      properties: { spec: { type: 'object', properties: { size: { type: 'huge' } } } },
    },
  });
  await rig.apply(await depot.publish('Configuration', 'platform:bad', [broken, composition('bad')]));
  await depot.unhealthy(platform, /cannot upgrade.*huge/);

  const next = await depot.publish('Configuration', 'platform:v2', [rig.xrd(), composition('2')]);
  await rig.apply({ ...next, spec: { ...next.spec, revisionActivationPolicy: 'Manual' } });
  const waiting = await rig.until(platform, (live) => live.status.currentIdentifier === next.spec.package);
  expect(conditionOf(waiting, 'Installed')?.message).toContain('set spec.desiredState to Active');
  await hasVersion('1');
  const revision = {
    apiVersion: platform.apiVersion,
    kind: 'ConfigurationRevision',
    name: waiting.status.currentRevision,
  };
  await rig.patch(revision, { spec: { desiredState: 'Active' } });
  await rig.condition(platform, 'Installed');
  const installed = await hasVersion('2');

  await rig.patch(installed, {
    spec: { pipeline: [{ step: 'other', functionRef: { name: 'function-auto-ready' } }] },
  });
  await rig.until(installed, (live) => live.spec.pipeline[0].step === 'resources');
  await rig.delete(installed);
  await rig.gone(installed);
  await hasVersion('2');
});

test('with the registry down a restart changes nothing, and only activated kinds are served', async ({
  rig: shared,
}) => {
  const rig = await shared.privatePlane();
  const controller = await rig.controller();
  const depot = await openDepot(rig);
  const { apiVersion, kind } = ACTIVATION_POLICY;
  const policy = await rig.apply({
    apiVersion,
    kind,
    metadata: { name: 'own' },
    spec: { activate: ['things.*'] },
  });
  await rig.condition(policy, 'Healthy');
  const kinds = ['Thing', 'Spare', 'ProviderConfig'].map((name) => depot.crd(name));
  const provider = await depot.publish('Provider', 'cloud:v1.0.0', kinds, { capabilities: ['SafeStart'] });
  const fn = await depot.publish('Function', 'fn:v1.0.0');
  const note = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: rig.namespace } };
  const dependsOn = [
    { provider: depot.sourceOf('cloud'), version: '>=1' },
    { function: depot.sourceOf('fn'), version: '>=1' },
  ];
  const platform = await depot.install(
    await depot.publish(
      'Configuration',
      'platform:v1',
      [rig.xrd(), rig.composition({ resources: { note } })],
      { dependsOn },
    ),
  );
  await Promise.all([provider, fn].map(depot.healthy));
  expect(await rig.get(depot.crdRef('Spare'))).toBeUndefined();
  await rig.apply({ apiVersion: depot.apiVersion, kind: 'Thing', metadata: { name: rig.id } });
  await rig.provision({ apiVersion: rig.apiVersion, kind: 'App', metadata: { name: 'shop' }, spec: {} });
  await depot.held(depot.crdRef('Thing'), 'serves it');
  await depot.held(platform, 'its kinds have instances');

  await depot.registry.stop();
  await rig.referee.idle(() => controller.restart());
  await rig.patch(policy, { spec: { activate: ['things.*', 'sp?res.*'] } });
  await rig.condition(depot.crdRef('Spare'), 'Established');
  await rig.until(policy, (live) => live.status.activated.length === 2);
  await Promise.all([provider, fn, platform].map(depot.healthy));
  expect(controller.log()).not.toContain(depot.registry.host);

  // What is deleted meanwhile cannot be put back, which stops nothing else.
  const definition = await rig.until({ ...MRD, name: depot.crdRef('Spare').name });
  await rig.delete(definition);
  await depot.unhealthy(provider, 'cannot put back ManagedResourceDefinition spares');
  await runs(rig, depot, provider, 'cloud:v1.0.0');
  await depot.healthy(platform);
  await depot.registry.start();
  await depot.healthy(provider);
  await rig.until(definition, ({ spec }) => spec.state === 'Active');
});
