import { ANNOTATION, controllerRefTo, isOwned, LABEL } from '@leafward/model';
import { COMPOSITION, COMPOSITION_REVISION } from '@leafward/model/api';
import { expect, test } from '../rig/index.ts';
import { failureOf, patch, untouched } from './support.ts';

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

  await rig.apply(rig.composition(on('beta', 'four')));
  await rig.patch(stable.claim, { spec: { compositionRevisionSelector: null } });
  await shows(rig, stable, 'four');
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

  const revision = await rig.eventually(
    async () => (await rig.list(REVISION, `crossplane.io/composition-name=${other}`))[0] ?? false,
  );
  const pin = { compositionUpdatePolicy: 'Manual', compositionRevisionRef: { name: revision.metadata.name } };
  expect(await failureOf(rig, await rig.apply(api.claim('pinned', pin)), 'Blocked', 'True')).toMatch(
    /not a revision of the enforced/,
  );
});

/** Revisions one and three have a user each, and revision two has none. */
async function usedComposition(rig) {
  const sized = (value) => {
    const { config } = release(rig, value).resources;
    return { resources: { config: { base: config, patches: [patch('spec.size', 'data.size')] } } };
  };
  const api = await rig.api(sized('one'));
  const manual = await rig.provision(api.claim('manual', { compositionUpdatePolicy: 'Manual' }));
  const automatic = await rig.provision(api.claim('automatic'));
  for (const value of ['two', 'three']) {
    await rig.apply(rig.composition(sized(value)));
    await shows(rig, automatic, value);
  }
  const revisions = () =>
    rig.list(REVISION, `crossplane.io/composition-name=${api.composition.metadata.name}`);
  const has = (numbers) =>
    rig.eventually(async () => expect(await revisionNumbers(rig, api)).toEqual(numbers));
  async function followsEdit({ claim, composed }, value) {
    await rig.patch(claim, { spec: { size: 'large' } });
    await rig.until(composed.config, ({ data }) => data.size === 'large' && data.value === value);
  }
  return { api, manual, automatic, revisions, has, followsEdit, latest: rig.composition(sized('three')) };
}

for (const policy of ['Background', 'Foreground']) {
  test(`revisions in use outlive a ${policy} delete of their Composition, until their users go`, async ({
    rig,
  }) => {
    const { api, manual, automatic, has, followsEdit } = await usedComposition(rig);
    const { stdout } = await rig.leafward(`plan delete composition/${api.composition.metadata.name}`);
    expect(stdout).toMatch(/used by App \S+\/manual\. They are pinned/);
    expect(stdout).toMatch(/used by App \S+\/automatic\. Their resources keep running/);

    await rig.collectorKnows();
    await rig.delete(api.composition, policy);
    await rig.gone(api.composition);
    await has({ one: 1, three: 3 });
    await followsEdit(manual, 'one');
    await followsEdit(automatic, 'three');
    expect((await rig.blocked(automatic.claim, 'Error')).message).toMatch(/does not exist/);

    await rig.delete(automatic.claim);
    await has({ one: 1 });
    await rig.delete(manual.claim);
    await has({});
  });
}

test('a Composition that is applied again takes up its kept revisions', async ({ rig }) => {
  const { api, manual, automatic, revisions, has, followsEdit, latest } = await usedComposition(rig);
  await rig.delete(api.composition);
  await has({ one: 1, three: 3 });
  const { metadata } = await rig.apply(latest);
  await rig.eventually(async () =>
    expect((await revisions()).map((it) => it.metadata.ownerReferences?.[0].uid)).toEqual([
      metadata.uid,
      metadata.uid,
    ]),
  );
  await followsEdit(manual, 'one');
  await followsEdit(automatic, 'three');
  await rig.condition(automatic.composite, 'Synced', 'True');
});

test('revisions as 0.1.0 stored them are held, and stand a foreground delete while Leafward is down', async ({
  rig: shared,
}) => {
  const rig = await shared.privatePlane();
  const controller = await rig.controller();
  const { api, manual, revisions, has, followsEdit } = await usedComposition(rig);
  await controller.kill();
  for (const revision of await revisions()) {
    const ownerReferences = [controllerRefTo(api.composition)];
    const marks = { labels: { [LABEL.owned]: null }, annotations: { [ANNOTATION.uid]: null } };
    await rig.patch(revision, { metadata: { ownerReferences, ...marks } });
  }
  await controller.start();
  await rig.eventually(async () => (await revisions()).every(isOwned));
  await controller.kill();

  await rig.collectorKnows(COMPOSITION.crd(), COMPOSITION_REVISION.crd());
  await rig.delete(api.composition, 'Foreground');
  await rig.gone(api.composition);
  await controller.start();
  await has({ one: 1, three: 3 });
  await followsEdit(manual, 'one');
});

test('a Manual claim that names another Composition says why it stays, and moves with its pin', async ({
  rig,
}) => {
  const name = `z-blue-${rig.id}`;
  await rig.apply(rig.composition(release(rig, 'blue', { name })));
  const api = await rig.api(release(rig, 'red'));
  const app = await rig.provision(api.claim('shop', { compositionUpdatePolicy: 'Manual' }));
  await rig.patch(app.claim, { spec: { compositionRef: { name } } });
  const { message } = await rig.blocked(app.claim, 'Error');
  expect((await rig.get(app.composed.config)).data.value).toBe('red');

  const [, revision] = /set compositionRevisionRef to (\S+),/.exec(message);
  await rig.patch(app.claim, { spec: { compositionRevisionRef: { name: revision } } });
  await shows(rig, app, 'blue');
  await rig.until(app.claim, ({ status }) => !status.blockers);
});

test('a changed selector is reported, and followed once the reference is removed', async ({ rig }) => {
  const coloured = (colour) => release(rig, colour, { name: `${colour}-${rig.id}`, labels: { colour } });
  const select = (colour) => ({ compositionSelector: { matchLabels: { colour } } });
  const api = await rig.api(release(rig, 'plain'));
  await rig.apply(['red', 'blue'].map((colour) => rig.composition(coloured(colour))));
  const app = await rig.provision(api.claim('shop', select('red')));
  await rig.patch(app.claim, { spec: select('blue') });
  expect((await rig.blocked(app.claim, 'SelectionIgnored')).message).toMatch(/Remove compositionRef/);

  await rig.patch(app.claim, { spec: { compositionRef: null } });
  await shows(rig, app, 'blue');
  await rig.until(
    app.claim,
    ({ spec, status }) => spec.compositionRef?.name === `blue-${rig.id}` && !status.blockers,
  );
  expect(await untouched(rig, app.composite)).toBe(true);
});

test("a revision selector that replaces the XRD's default, and is removed again, is followed each time", async ({
  rig,
}) => {
  const selector = (matchLabels) => ({ matchLabels });
  const { resources, metadata } = release(rig, 'one', { labels: { channel: 'stable' } });
  const spec = { defaultCompositionRevisionSelector: selector({ channel: 'stable' }) };
  const api = await rig.api({ resources, composition: { metadata }, spec });
  const app = await rig.provision(api.claim('shop'));
  await rig.apply(rig.composition(release(rig, 'two', { labels: { ring: 'early' } })));

  await rig.patch(app.claim, {
    spec: { compositionRevisionSelector: selector({ channel: null, ring: 'early' }) },
  });
  await shows(rig, app, 'two');
  await rig.patch(app.claim, { spec: { compositionRevisionSelector: null } });
  await shows(rig, app, 'one');
  await rig.referee.idle();
});
