import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeleting } from '@leafward/model';
import { expect, ROOT, test } from '../rig/index.ts';

/** Applies an example's files in order, waits for its claim, and gives what stands behind that. */
async function provision(rig, example, files) {
  const apply = async (file) => rig.apply(await readFile(join(ROOT, 'examples', example, file), 'utf8'));
  for (const file of files) await apply(file);
  const [claim] = await apply('claim.yaml');
  const composite = await rig.compositeOf(await rig.ready(claim));
  await rig.collectorKnows();
  return { claim, composite, composed: await rig.composedOf(composite) };
}

test('cluster-and-release', async ({ rig }) => {
  const { claim, composed } = await provision(rig, 'cluster-and-release', ['crds.yaml', 'platform.yaml']);
  const plan = await rig.leafward('plan delete platform.example.net/prod -n default');
  expect(plan.stdout).toMatch(
    /1 +destroyed +release.*\n +2 +removed +helm-config.*\n +3 +destroyed +cluster.*\n +4 +retained +network/,
  );

  await rig.delete(claim);
  await rig.blocked(claim, 'ExternalFinalizer');
  const why = await rig.leafward('why platform.example.net/prod -n default');
  expect(why.stdout).toContain('release (Release prod): waits for finalizer helm.example.net/uninstall');
  expect(isDeleting(await rig.get(composed.cluster))).toBe(false);
  await rig.removeFinalizer(composed.release, 'helm.example.net/uninstall');
  await rig.gone(claim, ...Object.values(composed));
});

test('outlives-owner', async ({ rig }) => {
  // Once it is released, nothing else in the volume tells the referee that it is this test's.
  rig.audit.words.add('trial-results');
  const { claim, composite, composed } = await provision(rig, 'outlives-owner', ['platform.yaml']);
  const { exitCode, stdout } = await rig.leafward('delete experiment/trial -n default --yes');
  expect([exitCode, stdout]).toEqual([
    0,
    expect.stringContaining('PersistentVolumeClaim default/trial-results released'),
  ]);
  await rig.gone(claim, composite, composed.settings);
  const { metadata } = await rig.get(composed.results);
  expect([metadata.uid, metadata.deletionTimestamp, metadata.ownerReferences]).toEqual([
    composed.results.metadata.uid,
    undefined,
    undefined,
  ]);
});
