import { dirname } from 'node:path';
import { findProgram, KUBECTL } from '@leafward/local';
import { refOf } from '@leafward/model';
import { execa } from 'execa';
import { expect, test } from '../rig/index.ts';
import { nameOf, platformOf, report, usageOf } from './platform.ts';
import { requestsToSurvey } from './requests.ts';

const leavesOf = (finding) => (finding.causes.length > 0 ? finding.causes.flatMap(leavesOf) : [finding]);

/** Runs a suggested command as a person would: in a shell. */
const paste = async (rig, command) =>
  execa('sh', ['-c', command], {
    env: {
      KUBECONFIG: rig.kubeconfig,
      KUBECACHEDIR: `${rig.kubeconfig}.cache`,
      PATH: `${dirname(await findProgram(KUBECTL))}:${process.env.PATH}`,
    },
  });

async function provisioned(rig, options = {}) {
  const platform = await platformOf(rig);
  const api = await rig.api({
    resources: platform.resources,
    spec: { defaultCompositeDeletePolicy: 'Foreground' },
    ...options,
  });
  return { ...platform, api, ...(await rig.provision(api.claim('shop'))) };
}

test('the plan writes nothing, and delete then does what it said', async ({ rig }) => {
  const { claim, finish } = await provisioned(rig);
  finish();
  await rig.collectorKnows();
  const plan = await report(rig, `plan delete ${nameOf(claim)}`);
  expect(
    plan.waves.map((wave) =>
      wave.map(({ outcome, resource, object }) => `${outcome} ${resource ?? object.kind}`),
    ),
  ).toEqual([
    ['destroyed release'],
    ['removed config'],
    ['destroyed cluster'],
    ['removed XApp'],
    ['removed App'],
  ]);

  const unasked = await rig.leafward(`delete ${nameOf(claim)} -n ${rig.namespace}`);
  expect([unasked.exitCode, unasked.stderr]).toEqual([1, expect.stringContaining('pass --yes')]);
  expect(
    rig.audit
      .events()
      .filter(({ verb }) => verb === 'delete')
      .map(({ objectRef }) => objectRef.resource),
  ).not.toContain('apps');

  const { exitCode, stdout } = await rig.leafward(`delete ${nameOf(claim)} -n ${rig.namespace} --yes`);
  expect(exitCode).toBe(0);
  expect(stdout.match(/^wave \d: .*/gm)).toHaveLength(5);
  expect(stdout).toMatch(/wave 1: Thing \S+ destroyed\n[\s\S]*\nDone in/);
  const planned = plan.waves.flat().map(({ uid }) => uid);
  const removed = (await rig.referee.removals()).map(({ metadata }) => metadata.uid);
  expect(removed.filter((uid) => planned.includes(uid))).toEqual(planned);
});

test('why finds each root cause in turn, and its command ends it', async ({ rig }) => {
  const { cloud, claim, composite, composed } = await provisioned(rig);
  const rootCause = (reason) =>
    rig.eventually(async () => {
      const [cause, ...others] = leavesOf(await report(rig, `why ${nameOf(claim)}`));
      expect([cause.reason, others]).toEqual([reason, []]);
      return cause;
    });
  await rig.collectorKnows();
  cloud.behave('release', { delete: 'failing' });
  await rig.addFinalizer(composed.config, 'example.org/backup');
  await rig.patch(claim, { metadata: { annotations: { 'crossplane.io/paused': 'true' } } });
  await rig.condition(claim, 'Synced', 'False');
  await rig.delete(claim);

  await rig.blocked(claim, 'Paused');
  await paste(rig, (await rootCause('Paused')).remedies[0].command);

  await rig.blocked(claim, 'ProviderError');
  const failure = await rootCause('ProviderError');
  expect(failure).toMatchObject({
    resource: 'release',
    message: 'delete failed: the cloud refused',
    since: expect.any(String),
  });

  const author = await rig.user();
  const { stdout } = await author.leafward(`why ${nameOf(claim)} -n ${rig.namespace}`);
  expect(stdout).toMatch(/release \(Thing \S+\): its provider reports an error/);
  expect(stdout).not.toContain('the cloud refused');
  await paste(rig, failure.remedies.at(-1).command);

  await rig.blocked(claim, 'ExternalFinalizer');
  await paste(rig, (await rootCause('ExternalFinalizer')).remedies[0].command);
  await rig.gone(claim, composite);
  expect(cloud.destroyed).toEqual(['cluster']);
});

test('a user elsewhere is foreseen, named while delete waits, and found after the claim is gone', async ({
  rig,
}) => {
  const { cloud, claim, composite, composed, finish } = await provisioned(rig, { spec: {} });
  finish();
  const far = await rig.apply(cloud.thing({}, { name: 'far' }));
  await rig.ready(await rig.apply(usageOf(rig.id, composed.cluster, far)));

  const waited = await rig.leafward(`delete ${nameOf(claim)} -n ${rig.namespace} --yes --timeout 3s`);
  expect(waited.stdout).toMatch(
    /would stop after 2 waves[\s\S]*blocked +cluster[\s\S]*It would wait for:\n +Thing far: uses it/,
  );
  expect([waited.exitCode, waited.stderr]).toEqual([1, expect.stringContaining('timed out')]);

  await rig.gone(claim, composed.config);
  const why = await rig.leafward(`why ${nameOf(claim)} -n ${rig.namespace}`);
  expect(why.stderr).toContain('is gone, but its composite');
  expect(why.stdout).toMatch(/Thing far: uses it, as ClusterUsage[\s\S]*leafward delete thing\S*\/far/);
  await rig.delete(far);
  await rig.gone(composite);
});

test('a protected tree is refused whole, and a namespace and an XRD are planned through', async ({ rig }) => {
  const annotations = { 'leafward.dev/delete-strategy': 'Cascading' };
  const { api, claim, composed } = await provisioned(rig, { annotations });
  const destroyedBy = async (name) =>
    (await report(rig, `plan delete ${name}`)).waves
      .flat()
      .flatMap(({ outcome, resource }) => (outcome === 'destroyed' && resource) || []);
  expect(await destroyedBy(`ns/${rig.namespace}`)).toEqual(['release', 'cluster']);
  expect(await destroyedBy(`xrd/${api.xrd.metadata.name}`)).toEqual(['release', 'cluster']);

  await rig.patch(composed.cluster, { metadata: { annotations: { 'leafward.dev/protected': 'true' } } });
  await rig.until(claim, ({ metadata }) => metadata.labels?.['leafward.dev/protected'] !== undefined);
  const { exitCode, stdout } = await rig.leafward(`delete ${nameOf(claim)} -n ${rig.namespace} --yes`);
  expect(stdout).toMatch(/would be refused:\n\n +cluster \(Thing \S+\): protected/);
  expect(exitCode).toBe(1);
});

test('why follows a namespace down to the resource that keeps it', async ({ rig }) => {
  const { composed, finish } = await provisioned(rig);
  await rig.kubectl(`delete namespace ${rig.namespace} --wait=false`);
  await rig.deleting(composed.release);
  const causes = leavesOf(await report(rig, `why ns/${rig.namespace}`));
  expect(causes).toContainEqual(expect.objectContaining({ resource: 'release', reason: 'Deleting' }));
  finish();
  await rig.gone(composed.cluster);
});

test('tree shows the order, and follows a teardown to its end', async ({ rig }) => {
  const { claim, finish } = await provisioned(rig, { spec: {} });
  const { root, edges } = await report(rig, `tree ${nameOf(claim)}`);
  expect(root.children[0].children.map(({ resource, state }) => `${resource} ${state}`).sort()).toEqual([
    'cluster Ready',
    'config Exists',
    'release Ready',
  ]);
  expect(edges.map(({ source }) => source).sort()).toEqual(['provider-config', 'secret']);

  const watch = rig.leafward(`tree ${nameOf(claim)} -n ${rig.namespace} --watch`);
  rig.defer(() => watch.kill());
  let printed = '';
  watch.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  await rig.eventually(() => expect(printed).toMatch(/release +ready +needs config/));
  await rig.delete(claim);
  await rig.eventually(() => expect(printed).toMatch(/release +deleting/));
  finish();
  expect(await watch).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('is gone') });
});

test('wrong usage exits with 2, and what cannot be found with 1', async ({ rig }) => {
  const outcome = async (args) => {
    const { exitCode, stderr } = await rig.leafward(args);
    return `${exitCode} ${stderr}`;
  };
  expect(await outcome('why shop')).toMatch(/^2 .*kind\/name/);
  expect(await outcome('tree nothing/shop')).toMatch(/^1 leafward: the cluster has no kind "nothing"/);
  expect(await outcome(`plan delete cm/shop -n ${rig.namespace}`)).toBe(
    `1 leafward: ConfigMap ${rig.namespace}/shop was not found`,
  );
});

test('reading a tree takes requests by kind, not by object', async ({ rig }) => {
  const claimOf = async (kind, count) => {
    const base = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: rig.namespace } };
    const api = await rig.api({
      kind,
      resources: Object.fromEntries(Array.from({ length: count }, (_, i) => [`r${i}`, base])),
    });
    return rig.ready(await rig.apply(api.claim('shop')));
  };
  const survey = async (claim, count) => {
    const { requests, snapshot, object } = await requestsToSurvey(rig.kubeconfig, refOf(claim));
    expect(snapshot.treeOf(object).children[0].children).toHaveLength(count);
    return requests;
  };
  const [large, small] = [await claimOf('Large', 40), await claimOf('Small', 5)];
  // A busy API server has a request sent again, and other tests' XRDs can add a page to a list.
  await rig.eventually(async () => expect(await survey(large, 40)).toBe(await survey(small, 5)));
});
