import { ANNOTATION } from '@leafward/model';
import { edits, platformOn } from '../planning/generated.ts';
import { changesIn, expectAsPlanned, outlineOf } from '../planning/oracle.ts';
import { expect, test } from '../rig/index.ts';
import { Crossplane } from './crossplane.ts';

async function underCrossplane(shared) {
  const rig = await shared.privatePlane();
  // Otherwise it throttles a composite after a few quick edits, for five minutes.
  const crossplane = await Crossplane.start(rig.state, { args: ['--circuit-breaker-burst=1000000'] });
  rig.defer(() => crossplane.stop());
  for (const promise of ['P3', 'P9', 'P12']) rig.referee.allow(promise);
  return rig;
}

test('plan apply says what Crossplane then does with generated edits', async ({ rig: shared }) => {
  const rig = await underCrossplane(shared);
  const { manifests, kinds } = await platformOn(rig, 'Patches');
  await rig.collectorKnows();
  const start = ['shop', 'blog'].map((name) => ['claim', { name, spec: { size: 'small' } }]);
  const outcomes = new Set();
  for (const [part, value] of [...start, ...edits(17, 12, ['outer', 'inner', 'claim'])]) {
    const plan = await expectAsPlanned(rig, kinds, manifests[part](value));
    expect(
      plan.groups.flatMap(({ composites }) => composites).filter(({ engine }) => engine !== 'Crossplane'),
    ).toEqual([]);
    for (const outcome of Object.keys(plan.summary)) outcomes.add(outcome);
  }
  expect([...outcomes].sort()).toEqual(['changed', 'created', 'destroyed', 'removed']);
});

test('Crossplane destroys a renamed database at once, whatever Leafward would make of the rename', async ({
  rig: shared,
}) => {
  const rig = await underCrossplane(shared);
  const cloud = await rig.provider();
  const orphan = cloud.thing({ deletionPolicy: 'Orphan' });
  const api = await rig.api({ resources: { db: cloud.thing(), bucket: orphan } });
  await rig.provision(api.claim('shop'));
  await rig.collectorKnows();
  const database = cloud.thing({}, { annotations: { [ANNOTATION.renamedFrom]: 'db' } });
  const kinds = [api.claimKind, api.compositeKind, { apiVersion: cloud.apiVersion, kind: 'Thing' }];

  const plan = await expectAsPlanned(rig, kinds, rig.composition({ resources: { database } }));
  expect(outlineOf(plan)).toEqual([['destroyed db', 'retained bucket', 'created database']]);
  expect(changesIn(plan).at(-1).object.name).toMatch(/^shop-/);
  expect(cloud.destroyed).toEqual(['db']);
});
