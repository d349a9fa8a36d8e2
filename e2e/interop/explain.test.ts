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

  await rig.collectorKnows();
  await rig.delete(claim);
  await rig.gone(composed.cluster, composed.config);
  finish();
  await rig.condition(composed.release, 'Synced', 'False');
  expect(cloud.destroyed).toEqual(['cluster']);
  const why = await rig.leafward(`why ${nameOf(claim)} -n ${rig.namespace}`);
  expect(why.stdout).toMatch(/└─ release \(Thing \S+\): .*ProviderConfig/);
});
