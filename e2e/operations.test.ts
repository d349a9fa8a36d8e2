import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '@leafward/local';
import { execa } from 'execa';
import { CHART } from './rig/helm.ts';
import { expect, LEAFWARD, test } from './rig/index.ts';

/** A leader ends if a renewal is late by half of this, so it has to outlast a stall of a busy machine. */
const LEASE_SECONDS = 30;

const leaseOf = (rig) => ({
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  namespace: 'leafward-system',
  name: `leafward-${rig.id}`,
});

async function replica(rig, args = []) {
  const port = await freePort();
  const env = {
    LEAFWARD_LEADER_ELECT: 'true',
    LEAFWARD_LEASE_NAMESPACE: 'leafward-system',
    LEAFWARD_PORT: `${port}`,
  };
  const controller = rig.newController({ args, env });
  const daemon = await controller.spawn();
  const get = (path) => fetch(`http://127.0.0.1:${port}${path}`);
  await daemon.ready(async () => (await get('/readyz')).ok);
  const leads = () => daemon.ready(() => controller.log().includes('leafward is running'));
  return { controller, daemon, leads, get, metrics: async () => (await get('/metrics')).text() };
}

test('a standby carries on after the leader is killed, and nothing is made twice', async ({ rig }) => {
  const args = ['--lease-seconds', `${LEASE_SECONDS}`];
  const leader = await replica(rig, args);
  const standby = await replica(rig, args);
  expect(await standby.metrics()).toMatch(/^leafward_leader\{.*\} 0$/m);
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { a: cloud.thing(), b: cloud.thing(), c: cloud.thing() } });

  const claims = await rig.apply(['1', '2', '3', '4', '5'].map((name) => api.claim(`c${name}`)));
  // Two kinds of XRD, the claims, their anchors, the composites and what those compose.
  await rig.eventually(async () => /^leafward_watches\{.*\} 6$/m.test(await standby.metrics()));
  await leader.controller.kill();
  const last = await rig.get(leaseOf(rig));
  await standby.leads();
  for (const claim of claims) await rig.ready(claim);

  const { spec } = await rig.get(leaseOf(rig));
  expect(spec.leaseTransitions).toBe(1);
  expect(Date.parse(spec.acquireTime) - Date.parse(last.spec.renewTime)).toBeGreaterThanOrEqual(
    LEASE_SECONDS * 1000,
  );
  expect([cloud.external.size, (await rig.list(api.compositeKind)).length]).toEqual([15, 5]);

  await standby.controller.stop();
  expect((await rig.get(leaseOf(rig))).spec.holderIdentity).toBe('');
});

test('a leader that wakes up after its Lease has run out writes nothing, and ends', async ({ rig }) => {
  const leader = await replica(rig, ['--lease-seconds', `${LEASE_SECONDS}`]);
  const api = await rig.api();
  await rig.referee.idle();

  leader.daemon.signal('SIGSTOP');
  const claim = await rig.apply(api.claim('late'));
  await rig.until(leaseOf(rig), ({ spec }) => Date.now() > Date.parse(spec.renewTime) + LEASE_SECONDS * 1000);
  const written = rig.audit.writesBy().length;
  leader.daemon.signal('SIGCONT');

  expect(await leader.daemon.ended).toBe('exit code 1');
  expect(leader.controller.log()).toContain('lost the Lease');
  expect(rig.audit.writesBy().slice(written)).toEqual([]);
  expect((await rig.get(claim)).metadata.resourceVersion).toBe(claim.metadata.resourceVersion);
});

test('metrics follow the work, and cover the alerts and the dashboard', async ({ rig }) => {
  const { daemon, controller, get, metrics } = await replica(rig, ['--lease-seconds', '30']);
  const value = async (pattern) =>
    Number(new RegExp(`^leafward_${pattern}.*\\} (.+)$`, 'm').exec(await metrics())?.[1]);
  const cloud = await rig.provider();
  const annotations = { 'leafward.dev/delete-grace': '1h' };
  const composition = { metadata: { annotations: { 'leafward.dev/rollout': '1' } } };
  const api = await rig.api({ annotations, composition, resources: { db: cloud.thing() } });
  const { claim, composite } = await rig.provision(api.claim('shop'));

  await rig.eventually(async () => (await value('time_to_ready_seconds_count.*kind="App')) === 1);
  expect(await value('function_call_seconds_count.*function-patch-and-transform')).toBeGreaterThan(0);
  expect(await value('reconcile_seconds_count.*controller="claim",outcome="ok"')).toBeGreaterThan(0);
  expect(await value('api_requests_total.*method="PATCH"')).toBeGreaterThan(0);

  const pause = (value) =>
    rig.patch(composite, { metadata: { annotations: { 'crossplane.io/paused': value } } });
  await pause('true');
  await rig.eventually(async () => (await value('blocked_claims.*kind="App.*reason="Paused"')) === 1);
  expect((await metrics()).match(/^leafward_blocked_claims\{/gm)).toHaveLength(1);
  await pause(null);
  await rig.eventually(async () => !/^leafward_blocked_claims\{/m.test(await metrics()));

  const mistyped = { annotations: { 'leafward.dev/rollout': 'one' } };
  await rig.apply(rig.composition({ metadata: mistyped, resources: { db: cloud.thing({ size: 2 }) } }));
  await rig.eventually(async () => (await value(`rollout_phase.*${rig.id}.*phase="Halted"`)) === 1);
  expect(await value('rollout_composites.*state="waiting"')).toBe(1);

  await rig.delete(claim);
  await rig.eventually(async () => (await value('released_composites')) === 1);
  await rig.addFinalizer(composite, 'example.org/backup');
  await rig.delete(composite);
  await rig.eventually(async () => (await value('blocked_deletions.*reason="ExternalFinalizer"')) >= 1);

  const text = await metrics();
  const used = ['alerts.yaml', 'dashboard.json'].flatMap((file) =>
    readFileSync(join(CHART, 'files', file), 'utf8').match(/\b(leafward|process)_\w+/g),
  );
  for (const name of used) expect(text).toContain(`# TYPE ${name.replace(/_(bucket|count)$/, '')} `);
  expect([(await get('/healthz')).status, (await get('/nope')).status]).toEqual([200, 404]);

  await rig.patch(leaseOf(rig), { spec: { holderIdentity: 'another' } });
  expect(await daemon.ended).toBe('exit code 1');
  expect(controller.log()).toContain('it was taken or deleted');
});

test.for([
  [['--port', '70000'], {}, /--port .* '70000' is invalid/],
  [[], { LEAFWARD_LEASE_SECONDS: 'soon' }, /'soon' from env 'LEAFWARD_LEASE_SECONDS' is invalid/],
  [[], { LEAFWARD_LEADER_ELECT: 'no' }, /'no' from env 'LEAFWARD_LEADER_ELECT' is invalid/],
  [['--shard', 'a b'], {}, /--shard .* is invalid/],
])('a bad setting stops the start: %j %j', async ([args, env, message], { rig }) => {
  const { exitCode, stderr } = await rig.leafward(['run', '--kubeconfig', 'missing', ...args], { env });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test('bash completes commands, flags, choices and objects', async ({ rig }) => {
  const kind = await rig.crd(`Gadget${rig.id}`);
  await rig.apply({ ...kind, metadata: { name: 'first' } });
  const lines = [
    'unin',
    'run --leader-e',
    'run --log-format j',
    `tree gadget${rig.id}`,
    `tree gadget${rig.id}/f`,
  ];
  const script = `leafward() { "$NODE" "$BIN" "$@"; }
    source <(leafward completion bash)
    for line in "$@"; do
      COMP_WORDS=(leafward $line); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _leafward; echo "\${COMPREPLY[*]}"
    done`;
  const env = { NODE: process.execPath, BIN: LEAFWARD, KUBECONFIG: rig.kubeconfig };
  const wanted = ['uninstall', '--leader-elect', 'json', `gadget${rig.id}/`, `gadget${rig.id}/first`];
  // Completion gives up on a cluster that is slow to answer.
  await rig.eventually(async () =>
    expect((await execa('bash', ['-c', script, 'bash', ...lines], { env, lines: true })).stdout).toEqual(
      wanted,
    ),
  );
});
