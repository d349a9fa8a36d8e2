import { expect, test } from '../rig/index.ts';
import { failureOf } from './support.ts';

const REVISION = { apiVersion: 'apiextensions.crossplane.io/v1', kind: 'CompositionRevision' };

const release = (rig, value, metadata = {}) => ({
  resources: {
    config: { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: rig.namespace }, data: { value } },
  },
  metadata,
});
const shows = (rig, { composed }, value) => rig.until(composed.config, ({ data }) => data.value === value);

async function revisionNumbers(rig, api) {
  const revisions = await rig.list(
    REVISION,
    `crossplane.io/composition-name=${api.composition.metadata.name}`,
  );
  return Object.fromEntries(
    revisions.map(({ spec }) => [spec.pipeline[0].input.resources[0].base.data.value, spec.revision]),
  );
}

test('Automatic follows each edit, Manual stays until its reference moves, and a revert renumbers', async ({
  rig,
}) => {
  const api = await rig.api(release(rig, 'one'));
  const automatic = await rig.provision(api.claim('automatic'));
  const manual = await rig.provision(api.claim('manual', { compositionUpdatePolicy: 'Manual' }));

  await rig.apply(rig.composition(release(rig, 'two')));
  await shows(rig, automatic, 'two');
  const { compositionRevisionRef } = (await rig.get(automatic.composite)).spec;
  await rig.until(
    automatic.claim,
    ({ spec }) => spec.compositionRevisionRef.name === compositionRevisionRef.name,
  );
  expect((await rig.get(manual.composed.config)).data.value).toBe('one');

  await rig.patch(manual.claim, { spec: { compositionRevisionRef } });
  await shows(rig, manual, 'two');

  await rig.apply(rig.composition(release(rig, 'one')));
  await shows(rig, automatic, 'one');
  expect(await revisionNumbers(rig, api)).toEqual({ one: 3, two: 2 });
  expect((await rig.get(manual.composed.config)).data.value).toBe('two');
});

test('a revision selector follows its channel alone', async ({ rig }) => {
  const on = (channel, value) => release(rig, value, { labels: { channel } });
  const { resources, metadata } = on('stable', 'one');
  const api = await rig.api({ resources, composition: { metadata } });
  const stable = await rig.provision(
    api.claim('stable', { compositionRevisionSelector: { matchLabels: { channel: 'stable' } } }),
  );
  const any = await rig.provision(api.claim('any'));

  await rig.apply(rig.composition(on('beta', 'two')));
  await shows(rig, any, 'two');
  expect((await rig.get(stable.composed.config)).data.value).toBe('one');
  await rig.apply(rig.composition(on('stable', 'three')));
  await shows(rig, stable, 'three');
});

test("the XRD's default Composition yields to the claim's", async ({ rig }) => {
  const name = `z-default-${rig.id}`;
  await rig.apply(rig.composition(release(rig, 'default', { name })));
  const api = await rig.api({ ...release(rig, 'named'), spec: { defaultCompositionRef: { name } } });
  await shows(rig, await rig.provision(api.claim('silent')), 'default');
  await shows(
    rig,
    await rig.provision(api.claim('picky', { compositionRef: { name: api.composition.metadata.name } })),
    'named',
  );
});

test("the XRD's enforced Composition yields to neither a reference nor a pinned revision", async ({
  rig,
}) => {
  const name = `z-enforced-${rig.id}`;
  await rig.apply(rig.composition(release(rig, 'enforced', { name })));
  const api = await rig.api({ ...release(rig, 'named'), spec: { enforcedCompositionRef: { name } } });
  const other = api.composition.metadata.name;
  const picky = await rig.provision(api.claim('picky', { compositionRef: { name: other } }));
  expect(picky.composed.config.data.value).toBe('enforced');
  expect(picky.claim.spec.compositionRef).toEqual({ name });

  const [revision] = await rig.list(REVISION, `crossplane.io/composition-name=${other}`);
  const pin = { compositionUpdatePolicy: 'Manual', compositionRevisionRef: { name: revision.metadata.name } };
  expect(await failureOf(rig, await rig.apply(api.claim('pinned', pin)), 'Blocked', 'True')).toMatch(
    /not a revision of the enforced/,
  );
});
