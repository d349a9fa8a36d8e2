import { expect, test } from '../rig/index.ts';
import { nameOf, platformOf, report } from '../teardown/platform.ts';
import { Crossplane } from './crossplane.ts';

test('plan foresees that Crossplane takes a cluster from under its release, and why explains the wreck', async ({
  rig: shared,
}) => {
  const rig = await shared.privatePlane();
  const crossplane = await Crossplane.start(rig.state);
  rig.defer(() => crossplane.stop());
  rig.referee.allow('P3');
  const { cloud, resources, finish } = await platformOf(rig);
  const api = await rig.api({ resources, spec: { defaultCompositeDeletePolicy: 'Foreground' } });
  const { claim, composed } = await rig.provision(api.claim('shop'));

  expect((await rig.leafward(`tree ${nameOf(claim)} -n ${rig.namespace}`)).stdout).toMatch(
    /release +ready +needs config/,
  );
  const { engine, waves, warnings } = await report(rig, `plan delete ${nameOf(claim)}`);
  expect(engine).toBe('Crossplane');
  expect(waves[0].map(({ resource }) => resource).sort()).toEqual(['cluster', 'config', 'release']);
  expect(warnings).toHaveLength(2);

  expect((await report(rig, 'status')).counts).toMatchObject({ Ready: 1 });
  // Under Crossplane the claim says nothing of this.
  const pause = (value) =>
    rig.patch(composed.cluster, { metadata: { annotations: { 'crossplane.io/paused': value } } });
  await pause('true');
  expect((await report(rig, 'status')).causes).toMatchObject([
    { state: 'Paused', occurrences: [{ resource: 'cluster' }] },
  ]);
  await pause(null);

  await rig.collectorKnows();
  await rig.delete(claim);
  await rig.gone(composed.cluster, composed.config);
  finish();
  await rig.condition(composed.release, 'Synced', 'False');
  expect(cloud.destroyed).toEqual(['cluster']);
  const why = await rig.leafward(`why ${nameOf(claim)} -n ${rig.namespace}`);
  expect(why.stdout).toMatch(/└─ release \(Thing \S+\): .*ProviderConfig/);
  const status = await rig.leafward('status -A --check');
  expect(status.exitCode).toBe(3);
  expect(status.stdout).toMatch(/^Stuck ProviderConfig .*\[1 claim.*\n +App \S+shop +release \(Thing\)/);
  expect((await rig.leafward('history -A')).stdout).toContain('This cluster keeps no records');
});

test('status finds a resource that is stuck after Crossplane has let its claim and composite go', async ({
  rig: shared,
}) => {
  const rig = await shared.privatePlane();
  const crossplane = await Crossplane.start(rig.state);
  rig.defer(() => crossplane.stop());
  const cloud = await rig.provider();
  await rig.kubectl([
    'patch',
    'crd',
    `things.cloud.${rig.group}`,
    '-p',
    '{"spec":{"names":{"categories":["managed"]}}}',
  ]);
  const api = await rig.api({ resources: { db: cloud.thing() } });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  expect((await report(rig, 'status')).members).toMatchObject([{ role: 'claim', state: 'Ready' }]);

  cloud.behave('db', { delete: 'failing' });
  await rig.collectorKnows();
  await rig.delete(claim);
  await rig.gone(claim, composite);
  await rig.condition(composed.db, 'Synced', 'False');
  expect((await report(rig, 'status')).members).toMatchObject([{ role: 'resource', state: 'Stuck' }]);
});
