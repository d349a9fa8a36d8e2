import { createInterface } from 'node:readline';
import { notReady, syncFailed, timestamp, withConditions } from '@leafward/model';
import { split } from 'shlex';
import { expect, test } from '../rig/index.ts';
import { report } from '../teardown/platform.ts';

const LEASE = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease' };

const statesIn = ({ members }) =>
  Object.fromEntries(members.map(({ object, state }) => [object.name, state]));

const columnOf = async (rig, plural) => {
  const [head, ...rows] = (await rig.kubectl(`get ${plural}.${rig.group}`))
    .split('\n')
    .map((it) => it.split(/ +/));
  return Object.fromEntries(rows.map((cells) => [cells[0], cells[head.indexOf('STATE')]]));
};

/** The status, once its members are in these states. */
const statusWith = (rig, states, cluster = rig) =>
  rig.eventually(async () => {
    const status = await report(cluster, 'status');
    expect(statesIn(status)).toEqual(states);
    return status;
  });

/** Waits for this result of `--check`. It lists every test's kinds, and reports one that fails for a moment. */
const checksAs = (rig, result, ...flags) =>
  rig.eventually(async () =>
    expect(await rig.leafward(['status', '-n', rig.namespace, '--check', ...flags])).toMatchObject(result),
  );

/** Runs a suggested command as it is written. */
async function run(rig, { command }, ...more) {
  const [program, ...args] = [...split(command), ...more];
  if (program === 'kubectl') return rig.kubectl(args);
  expect(await rig.leafward(args)).toMatchObject({ exitCode: 0 });
}

test('each state has its cause and the command that ends it, and the column tells them apart', async ({
  rig,
}) => {
  const cloud = await rig.provider({
    behaviour: ({ metadata }) => ({ ready: !metadata.name.startsWith('new-') }),
  });
  const resources = { db: cloud.thing(), cache: cloud.thing() };
  const api = await rig.api({ resources, annotations: { 'leafward.dev/delete-grace': '1h' } });
  const pinned = (name) => api.claim(name, { compositionUpdatePolicy: 'Manual' }, { labels: { team: name } });
  const [, paused, stuck, grace] = await Promise.all(
    ['well', 'paused', 'stuck', 'grace'].map((name) => rig.provision(pinned(name))),
  );
  const shrunk = await rig.provision(api.claim('shrunk'));
  await checksAs(rig, {
    stdout: `5 claims in the namespace ${rig.namespace}: 5 ready. Nothing needs attention.`,
  });

  await rig.compositeOf(await rig.apply(pinned('new'))).then((it) => rig.composedOf(it));
  await rig.patch(paused.claim, { metadata: { annotations: { 'crossplane.io/paused': 'true' } } });
  await rig.addFinalizer(stuck.claim, 'example.org/backup');
  for (const { claim } of [stuck, grace]) await rig.delete(claim);
  await rig.apply(rig.composition({ resources: { db: resources.db } }));
  await rig.eventually(async () =>
    expect(await columnOf(rig, 'apps')).toEqual({
      well: 'Ready',
      new: 'Creating',
      paused: 'Blocked:Paused',
      stuck: 'Stuck:ExternalFinalizer',
      shrunk: 'Blocked:PruneWithheld',
    }),
  );
  const kept = grace.composite.metadata.name;
  await rig.eventually(async () => (await columnOf(rig, 'xapps'))[kept] === 'Released');
  const states = { well: 'Ready', new: 'Creating', paused: 'Paused', stuck: 'Stuck', shrunk: 'Withheld' };
  const { causes } = await statusWith(rig, { ...states, [kept]: 'Grace' });
  expect(causes.filter((it) => it.needsAttention).map(({ state }) => state)).toEqual(['Stuck', 'Withheld']);
  expect((await rig.leafward(`status -n ${rig.namespace} --check`)).exitCode).toBe(3);
  await checksAs(rig, { exitCode: 0 }, '-l', 'team=paused');

  // An author sees the claims alone, and is told what is left out.
  const author = await rig.user();
  expect((await statusWith(rig, states, author)).notes).toEqual([
    expect.stringMatching(/^You may not list \w+\.\w/),
    expect.stringContaining('cannot tell whether Leafward is running'),
  ]);

  const remedyOf = (state) => causes.find((it) => it.state === state).occurrences[0].remedies[0];
  await run(rig, remedyOf('Paused'));
  await run(rig, remedyOf('Withheld'), '--yes');
  await run(rig, remedyOf('Grace'));
  await run(rig, remedyOf('Stuck'));
  await rig.gone(shrunk.composed.cache, stuck.claim);
  const { stuck: _, ...rest } = states;
  const mended = {
    paused: 'Ready',
    shrunk: 'Ready',
    grace: 'Ready',
    [stuck.composite.metadata.name]: 'Grace',
  };
  expect((await statusWith(rig, { ...rest, ...mended })).needsAttention).toBe(false);
});

test('--watch follows a new API into a halted rollout, and a message stays text', async ({ rig }) => {
  const watcher = rig.leafward(`status -n ${rig.namespace} --watch`);
  rig.defer(() => watcher.kill());
  const lines = [];
  createInterface(watcher.stdout).on('line', (line) => lines.push(line));
  const shows = (pattern) => rig.eventually(() => expect(lines.join('\n')).toMatch(pattern));
  await shows(/^There is no claim/);

  const thing = { ...(await rig.crd('Gadget')), spec: { forProvider: {} } };
  const resources = { db: { base: thing, readinessChecks: [{ type: 'None' }] } };
  const metadata = { annotations: { 'leafward.dev/rollout': '1,100%' } };
  const api = await rig.api({ resources, composition: { metadata } });
  const [{ composed }] = await Promise.all(['a', 'b'].map((name) => rig.provision(api.claim(name))));
  await shows(/2 claims .*: 2 ready/);

  const unserved = { apiVersion: `missing.${rig.apiVersion}`, kind: 'Nothing' };
  await rig.apply(rig.composition({ resources: { ...resources, more: unserved }, metadata }));
  await shows(/^Halted Composition .*revision 2 is halted.*\[2 claims/m);
  await shows(/^ +leafward rollout undo composition\S*\/xapps/m);

  const message = '<b>red</b> \u001b[31m\u009b2J\r\u202e';
  const value = {
    conditions: withConditions({}, [syncFailed(message), notReady('Unavailable')], timestamp()),
  };
  await rig.client.jsonPatch(composed.db, [{ op: 'add', path: '/status', value }], 'status');
  await shows(/<b>red<\/b> \\u001b\[31m\\u009b2J\\u000d\\u202e/);
  const json = (await rig.leafward(`status -n ${rig.namespace} -o json`)).stdout;
  expect(JSON.parse(json).causes.map((it) => it.message)).toContain(message);
  expect([...lines, json].join('\n')).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u);
});

test('good news does not pass a check once its controller has stopped', async ({ rig }) => {
  const args = ['--leader-elect', '--lease-namespace', 'leafward-system', '--lease-seconds', '60'];
  const controller = rig.newController({ args });
  await controller.start();
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing() } });
  await rig.provision(api.claim('shop'));
  await checksAs(rig, { exitCode: 0, stdout: expect.stringContaining('1 ready') });
  await controller.kill();
  const lease = { ...LEASE, namespace: 'leafward-system', name: `leafward-${rig.id}` };
  await rig.patch(await rig.get(lease), { spec: { renewTime: '2020-01-01T00:00:00.000000Z' } });
  expect(await rig.leafward(`status -n ${rig.namespace} --check`)).toMatchObject({
    exitCode: 3,
    stdout: expect.stringMatching(/^Failing Lease .*Leafward is not running/),
  });
  await rig.apply(api.claim('unseen'));
  expect(await rig.leafward(`why app.${rig.group}/unseen -n ${rig.namespace}`)).toMatchObject({
    stdout: expect.stringContaining('not ready; if this lasts'),
    stderr: expect.stringMatching(/^Lease .*Leafward is not running/),
  });
});

test('a question that cannot be answered is refused, and never passes for good news', async ({ rig }) => {
  const stranger = await rig.user('stranger', [{ apiGroups: [''], resources: ['pods'], verbs: ['list'] }]);
  const refusal = (text) => ({ exitCode: 1, stdout: '', stderr: expect.stringContaining(text) });
  expect(await stranger.leafward(`status -n ${rig.namespace} --check`)).toMatchObject(
    refusal('you may not list'),
  );
  expect(await rig.leafward('status -l a=b=c --check')).toMatchObject(refusal('bad selector'));
  expect(await rig.leafward(`status -n ${rig.id}-typo --check`)).toMatchObject(refusal('has no namespace'));
});
