import { ANNOTATION, annotationOf, LABEL, SECRET } from '@leafward/model';
import { COMPOSITION_REVISION, COMPOSITION_ROLLOUT } from '@leafward/model/api';
import pMap from 'p-map';
import { healthOf } from '../argocd/health.ts';
import { expect, test } from '../rig/index.ts';
import { untouched } from './support.ts';

const staged = (stages, soak = '0s') => ({
  annotations: { [ANNOTATION.rollout]: stages, [ANNOTATION.rolloutSoak]: soak },
});

/** An API with so many ready claims. `edit` applies its Composition with other resources. */
async function fleetOf(rig, count, resources, metadata) {
  const api = await rig.api({ resources, composition: { metadata } });
  const names = Array.from({ length: count }, (_, i) => `app-${i}`);
  const claims = await pMap(names, (name) => rig.apply(api.claim(name)), { concurrency: 8 });
  for (const claim of claims) await rig.ready(claim);
  const { name } = api.composition.metadata;
  return {
    ...api,
    claims,
    edit: (next, nextMetadata = metadata) =>
      rig.apply(rig.composition({ resources: next, metadata: nextMetadata })),
    rollout: (verb, ...flags) => rig.leafward(['rollout', verb, `composition/${name}`, ...flags]),
    reaches: (state) =>
      rig.until({ ...COMPOSITION_ROLLOUT, name }, ({ spec }) =>
        expect(spec.rollouts[0]).toMatchObject(state),
      ),
    health: (status) =>
      rig.until(api.composition, async (live) => expect(await healthOf(live)).toMatchObject({ status })),
  };
}

const config = (rig, value) => ({
  config: { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: rig.namespace }, data: { value } },
});
const valuesOf = async (rig) =>
  (await rig.list({ apiVersion: 'v1', kind: 'ConfigMap' }, LABEL.composite))
    .map(({ data }) => data.value)
    .sort()
    .join(' ');

test('a revision that breaks its resources reaches 1 of 100 claims, and undo brings that one back', async ({
  rig,
}) => {
  const cloud = await rig.provider({
    behaviour: ({ spec }) => ({ ready: spec.forProvider.size !== 'huge' }),
  });
  const db = (size) => ({ db: cloud.thing({ forProvider: { size } }) });
  // The stand-in records no generation, so it has to report the break within the soak.
  const fleet = await fleetOf(rig, 100, db('small'), staged('1,10%,100%', '20s'));
  await rig.referee.idle();
  const earlier = rig.audit.writesBy().length;

  await fleet.edit(db('huge'));
  const halted = await fleet.rollout('status', '-o', 'json');
  expect(halted.exitCode, halted.stderr).toBe(3);
  const { failures, ...state } = JSON.parse(halted.stdout);
  expect(state).toMatchObject({ phase: 'Halted', number: 2, stage: 1, moved: 1, total: 100 });
  expect(failures).toMatchObject([{ reason: 'NotReady' }]);
  const [{ claim, composite }] = failures;
  expect((await healthOf(await fleet.health('Degraded'))).message).toContain(claim.name);

  const waiting = fleet.claims.find(({ metadata }) => metadata.name !== claim.name);
  const why = await rig.leafward(`why apps.${rig.group}/${waiting.metadata.name} -n ${rig.namespace}`);
  expect(why.stdout).toMatch(/revision 2 is halted at stage 1 of 3, on 1 of 100 composites.* stays on /);
  expect(why.stdout).toContain(`leafward rollout undo composition/${fleet.composition.metadata.name}`);
  expect((await fleet.rollout('resume')).stderr).toContain('revision 2 still fails for App');

  expect((await fleet.rollout('undo')).stdout).toContain('returns from revision 2 to revision 1');
  await fleet.reaches({ phase: 'Undone', moved: 0 });
  const { db: thing } = await rig.composedOf(composite);
  await rig.until(thing, ({ spec }) => spec.forProvider.size === 'small');
  await rig.ready(claim);
  expect(cloud.destroyed).toEqual([]);
  await rig.referee.idle();

  const written = rig.audit
    .writesBy()
    .slice(earlier)
    .filter(({ objectRef }) => !/^(events|composition)/.test(objectRef.resource))
    .map(({ objectRef }) => objectRef.name);
  expect(new Set(written)).toEqual(new Set([claim.name, composite.name, thing.metadata.name]));
  expect((await fleet.rollout('history')).stdout).toMatch(/\n2 .* 0 +Undone\n1 .* 100 +Complete$/);
}, 300_000);

test('stages follow one another, a pause holds them, and a pinned claim takes no part', async ({ rig }) => {
  const fleet = await fleetOf(rig, 4, config(rig, 'one'), staged('1,50%'));
  await rig.provision(fleet.claim('pinned', { compositionUpdatePolicy: 'Manual' }));
  await fleet.rollout('pause');
  await fleet.edit(config(rig, 'two'));
  await fleet.reaches({ number: 2, moved: 0, total: 4 });
  await fleet.health('Suspended');
  await rig.provision(fleet.claim('late'));
  expect(await valuesOf(rig)).toBe('one one one one one one');

  await fleet.rollout('resume');
  const followed = await fleet.rollout('status');
  expect(followed.exitCode, followed.stderr).toBe(0);
  expect(followed.stdout).toMatch(/revision 2 is rolled out$/);
  expect(await valuesOf(rig)).toBe('one two two two two two');
  await fleet.health('Healthy');
  const sizes = rig.audit.writesBy().flatMap(({ responseObject }) => {
    const latest = responseObject?.spec?.rollouts?.[0];
    return latest?.number === 2 ? [latest.size] : [];
  });
  expect([...new Set(sizes)]).toEqual([0, 1, 3, 5]);

  await fleet.rollout('undo');
  await rig.eventually(async () => (await valuesOf(rig)) === 'one one one one one one');
  await fleet.edit(config(rig, 'three'));
  await fleet.reaches({ number: 3, phase: 'Complete' });
  expect(await valuesOf(rig)).toBe('one three three three three three');
});

test('a withheld prune and a failing render each halt it at once, and the next edit mends that', async ({
  rig,
}) => {
  const key = { ...SECRET, metadata: { namespace: rig.namespace } };
  const fleet = await fleetOf(rig, 3, { ...config(rig, 'one'), key }, staged('1'));
  const keys = await rig.list(SECRET, LABEL.composite);
  await fleet.edit(config(rig, 'two'));
  await fleet.reaches({ number: 2, phase: 'Halted', moved: 1, failures: [{ reason: 'PruneWithheld' }] });

  const transforms = [{ type: 'map', map: { none: 'none' } }];
  const patches = [{ fromFieldPath: 'metadata.name', toFieldPath: 'data.name', transforms }];
  await fleet.edit({ ...config(rig, 'three'), key: { base: key, patches } });
  await fleet.reaches({ number: 3, phase: 'Halted', failures: [{ reason: 'Error' }] });
  expect(await valuesOf(rig)).toBe('one one two');

  await fleet.edit({ ...config(rig, 'four'), key });
  await fleet.reaches({ number: 4, phase: 'Complete' });
  expect(await valuesOf(rig)).toBe('four four four');
  expect(await untouched(rig, ...keys)).toBe(true);
});

test('an edit removes the revisions past the stated number, but none that is in use', async ({ rig }) => {
  const keeping = (labels = {}) => ({ labels, annotations: { [ANNOTATION.keepRevisions]: '2' } });
  const fleet = await fleetOf(rig, 1, config(rig, '1'), keeping());
  await rig.provision(fleet.claim('pinned', { compositionUpdatePolicy: 'Manual' }));
  for (const value of '23456') {
    await fleet.edit(config(rig, value));
    await rig.eventually(async () => (await valuesOf(rig)) === `1 ${value}`);
  }
  await rig.eventually(async () => {
    const label = `${LABEL.compositionName}=${fleet.composition.metadata.name}`;
    const revisions = await rig.list(COMPOSITION_REVISION, label);
    expect(revisions.map(({ spec }) => spec.revision).sort()).toEqual([1, 5, 6]);
  });
  expect(annotationOf(await rig.get(fleet.composition), ANNOTATION.rolloutPhase)).toBeUndefined();
});
