import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { conditionalSteps, environmentConfig, WITH_CONDITIONAL } from '../rig/conditional.ts';
import { expect, test } from '../rig/index.ts';
import { secretNamed, untouched } from './support.ts';

const ALL = { db: true, queue: true };
const withheldOf = ({ status }) =>
  (status.blockers ?? []).flatMap(({ reason, resource }) => (reason === 'PruneWithheld' ? [resource] : []));

/** `db` and `queue` each exist while both the spec and the environment ask for them. */
async function platform(rig) {
  const [controller, cloud] = await Promise.all([rig.controller({ args: WITH_CONDITIONAL }), rig.provider()]);
  const brokenFile = join(await rig.tempDir(), 'broken');
  const environment = (data) => rig.apply(environmentConfig(rig.id, data));
  await environment(ALL);
  const steps = (resources) => conditionalSteps(rig.id, { resources, brokenFile });
  const api = (resources, options = {}) =>
    rig.api({ resources: { web: cloud.thing() }, composition: { steps: steps(resources) }, ...options });
  const part = (name) => ({
    base: cloud.thing(),
    when: [`spec.${name}`, `environment.${name}`],
    unless: ['spec.off'],
  });
  for (const name of Object.keys(ALL)) rig.referee.asksFor(name, (spec) => spec[name]);
  const withholds = (target, ...names) =>
    rig.until(target, (live) => expect(withheldOf(live)).toEqual(names));
  return {
    controller,
    cloud,
    environment,
    api,
    parts: { db: part('db'), queue: part('queue') },
    brokenFile,
    withholds,
  };
}

test('of an edit and a typo that come together, across a restart, only the edit prunes', async ({ rig }) => {
  const { controller, cloud, environment, api, parts, withholds } = await platform(rig);
  const { claim, composed } = await rig.provision((await api(parts)).claim('shop', ALL));
  const user = await rig.user();
  await controller.kill();
  await environment({ queue: true, bd: true });
  await user.patch(claim, { spec: { queue: false } });
  await controller.start();
  await rig.gone(composed.queue);
  await withholds(claim, 'db');

  // The claim's author can write neither an approval nor an edit that never happened.
  const edit = { id: 'a', changes: [{ path: ['db'], before: true, after: false }] };
  const annotations = {
    'leafward.dev/prune': '*',
    'leafward.dev/prune-approved': composed.db.metadata.uid,
    'leafward.dev/parent-edits': JSON.stringify([edit]),
  };
  await user.patch(claim, { metadata: { annotations }, spec: { size: 2 } });
  await rig.until(
    await rig.compositeOf(claim),
    ({ spec, status, metadata }) => spec.size === 2 && status.observedGeneration === metadata.generation,
  );
  expect((await user.leafward(`prune app.${rig.group}/shop -n ${rig.namespace} --yes`)).stderr).toMatch(
    /forbidden/,
  );
  expect(cloud.destroyed).toEqual(['queue']);
  expect(await untouched(rig, composed.db)).toBe(true);
});

test('a change of the function or of the XRD prunes nothing, even beside a harmless edit', async ({
  rig,
}) => {
  const { cloud, api, parts, brokenFile, withholds } = await platform(rig);
  const { claim } = await rig.provision((await api(parts)).claim('shop', ALL));
  await writeFile(brokenFile, '');
  await rig.patch(claim, { spec: { size: 2 } });
  await withholds(claim, 'db', 'queue');
  await rm(brokenFile);
  await rig.patch(claim, { spec: { size: 3 } });
  await withholds(claim);

  const properties = { off: { type: 'boolean', default: true } };
  const spec = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true, properties };
  await rig.apply(rig.xrd({ schema: { type: 'object', properties: { spec } } }));
  await rig.patch(claim, { spec: { size: 4 } });
  await withholds(claim, 'db', 'queue');
  expect(cloud.destroyed).toEqual([]);
});

test.for([
  [
    'gained a default',
    { 'x-kubernetes-preserve-unknown-fields': true, properties: { off: { type: 'boolean', default: true } } },
    ['db', 'queue'],
  ],
  ['lost a field', { properties: { queue: { type: 'boolean' } } }, ['db']],
])(
  'an XRD that %s for a while, unseen by the composite, prunes nothing',
  async ([, mistake, kept], { rig }) => {
    const { cloud, api, parts, withholds } = await platform(rig);
    const { claim } = await rig.provision((await api(parts)).claim('shop', ALL));
    const composite = await rig.compositeOf(claim);
    const annotate = (object, annotations) => rig.patch(object, { metadata: { annotations } });
    const pause = (object, value) => annotate(object, { 'crossplane.io/paused': value });
    const isPaused = ({ status }) => status.conditions.some(({ reason }) => reason === 'ReconcilePaused');
    for (const object of [claim, composite]) await rig.until(await pause(object, 'true'), isPaused);
    const isMistaken = ({ spec }) => spec.off || !spec.db;

    await rig.apply(
      rig.xrd({ schema: { type: 'object', properties: { spec: { type: 'object', ...mistake } } } }),
    );
    await rig.eventually(async () => isMistaken(await annotate(claim, { touched: `${Date.now()}` })));
    await rig.apply(rig.xrd());
    await rig.eventually(async () => !isMistaken(await rig.get(composite)));
    await pause(composite, null);
    await rig.until(composite, (live) => !isPaused(live));
    await pause(claim, null);
    await withholds(claim, ...kept);
    expect(cloud.destroyed).toEqual([]);
  },
);

test('a field that an XRD lost, and that came back as its default, is no part of a later edit', async ({
  rig,
}) => {
  const { cloud, api, parts, withholds } = await platform(rig);
  const { claim } = await rig.provision((await api(parts)).claim('shop', ALL));
  const defining = (fields) => {
    const properties = { queue: { type: 'boolean' }, size: { type: 'integer' }, ...fields };
    return rig.apply(
      rig.xrd({ schema: { type: 'object', properties: { spec: { type: 'object', properties } } } }),
    );
  };
  const touch = () => rig.patch(claim, { metadata: { annotations: { touched: `${Date.now()}` } } });
  await defining({});
  await rig.eventually(async () => (await touch()).spec.db === undefined);
  await withholds(claim, 'db');
  await defining({ db: { type: 'boolean', default: false } });
  await rig.eventually(async () => (await touch()).spec.db === false);
  await rig.patch(claim, { spec: { size: 2 } });
  await rig.until(
    await rig.compositeOf(claim),
    ({ spec, status, metadata }) => spec.size === 2 && status.observedGeneration === metadata.generation,
  );
  await withholds(claim, 'db');
  expect(cloud.destroyed).toEqual([]);
});

test.for(['XStore', 'Store'])(
  'a nested %s takes an edit from its parent, and no typo',
  async (kind, { rig }) => {
    const { controller, cloud, environment, api, withholds } = await platform(rig);
    const part = (name) => ({ base: cloud.thing(), when: [`spec.${name}`, `spec.${name}Allowed`] });
    const copy = {
      db: 'spec.db',
      queue: 'spec.queue',
      dbAllowed: 'environment.db',
      queueAllowed: 'environment.queue',
    };
    const nested = (base) => ({ base: { apiVersion: rig.apiVersion, ...base }, spec: copy });
    const same = Object.fromEntries(Object.keys(copy).map((field) => [field, `spec.${field}`]));
    const [top] = await Promise.all([
      api({ store: nested({ kind, metadata: { namespace: rig.namespace } }) }),
      api({ disks: { ...nested({ kind: 'XDisks' }), spec: same } }, { kind: 'Store' }),
      api({ db: part('db'), queue: part('queue') }, { kind: 'Disks', claim: false }),
    ]);
    const { claim } = await rig.provision(top.claim('shop', ALL));
    await rig.eventually(() => expect(cloud.external.size).toBe(5));

    await controller.kill();
    await environment({ queue: true });
    await rig.patch(claim, { spec: { queue: false } });
    await controller.start();
    await rig.eventually(() => expect(cloud.destroyed).toEqual(['queue']));
    await withholds(claim, 'store/disks/db');
    await rig.referee.idle();

    const { stdout } = await rig.leafward(
      `prune app.${rig.group} shop store/disks/db -n ${rig.namespace} --yes`,
    );
    expect(stdout).toMatch(/"store\/disks\/db" \(Thing .*\) will be destroyed\nContext: .*\n.*: approved/);
    await rig.eventually(() => expect(cloud.destroyed).toEqual(['queue', 'db']));
  },
);

test('leafward prune approves one object once, and why names the command', async ({ rig }) => {
  const cloud = await rig.provider();
  const name = 'db (orders, eu/1) ';
  const [few, all] = [
    { web: cloud.thing() },
    { web: cloud.thing(), [name]: cloud.thing(), logs: cloud.thing() },
  ];
  const api = await rig.api({ resources: all });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  const prune = (...args) => rig.leafward(['prune', `xapp.${rig.group}/${composite.metadata.name}`, ...args]);
  expect((await prune('--yes')).stderr).toMatch(/no resource of XApp .* is withheld/);

  const drop = async (metadata?) => {
    await rig.apply(rig.composition({ resources: few, metadata }));
    await rig.until(claim, (live) => withheldOf(live).includes(name));
  };
  await drop();
  const why = await rig.leafward(`why app.${rig.group}/shop -n ${rig.namespace}`);
  expect(why.stdout).toMatch(/leafward prune xapp\S+ 'db \(orders, eu\/1\) '/);
  expect((await prune('web', '--yes')).stderr).toMatch(/does not withhold "web"\. It withholds .*"logs"/);
  expect((await prune(name)).stderr).toMatch(/pass --yes/);
  expect(await prune(name, '--yes')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Context: '),
  });
  await rig.gone(composed[name]);
  await rig.until(composite, ({ metadata }) => !metadata.annotations['leafward.dev/prune-approved']);

  await rig.apply(rig.composition({ resources: all }));
  await rig.until(claim, ({ status }) => !status.blockers && cloud.external.size === 3);
  await drop({ annotations: { 'leafward.dev/prune': 'l?g*' } });
  await rig.gone(composed.logs);
  expect(cloud.destroyed).toEqual([name, 'logs']);
});

test('a copy of a composed object is reported, and outlives a prune and the teardown', async ({ rig }) => {
  const keys = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { namespace: rig.namespace },
    stringData: { key: 'a' },
  };
  const api = await rig.api({
    resources: {
      keys: { base: keys, connectionDetails: [{ name: 'user', type: 'FromValue', value: 'shop' }] },
    },
    composition: {
      metadata: { annotations: { 'leafward.dev/prune': '*' } },
      spec: { writeConnectionSecretsToNamespace: rig.namespace },
    },
  });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  const connection = await rig.until(secretNamed(composite.metadata.uid), () => true);
  const copyOf = ({ metadata: { uid, resourceVersion, ...metadata }, ...rest }, name) =>
    rig.client.create({ ...rest, metadata: { ...metadata, name } });
  const copies = [await copyOf(composed.keys, 'backup'), await copyOf(connection, 'connection-backup')];
  expect(await rig.blocked(claim, 'NotComposed')).toMatchObject({
    kind: 'Secret',
    name: 'backup',
    message: expect.stringContaining(`in namespace ${rig.namespace}`),
  });
  expect(await rig.get(copies[0])).toEqual(copies[0]);

  await rig.collectorKnows();
  await rig.delete(claim, 'Foreground');
  await rig.gone(claim, composite, composed.keys, connection);
  expect(await untouched(rig, ...copies)).toBe(true);
  for (const copy of copies) expect((await rig.get(copy)).metadata.ownerReferences).toBeUndefined();
});
