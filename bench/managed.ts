// Creates and deletes managed resources on real services, and counts what that costs.
//   npx pnpm build && npx tsx bench/managed.ts [--count 200] [--policy Archive] [--skip File]
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { startGitea } from '../e2e/managed/services/gitea.ts';
import { startPostgres } from '../e2e/managed/services/postgres.ts';
import { startVault } from '../e2e/managed/services/vault.ts';
import { use } from '../e2e/managed/support.ts';
import { Audit } from '../e2e/rig/audit.ts';
import { Cluster, eventually } from '../e2e/rig/cluster.ts';
import { Controller } from '../e2e/rig/controller.ts';
import { startPlane } from '../e2e/rig/plane.ts';

const { values } = parseArgs({
  options: {
    count: { type: 'string', default: '200' },
    policy: { type: 'string', default: 'Archive' },
    skip: { type: 'string', multiple: true, default: [] },
  },
});
const count = Number(values.count);
const SENDERS = 8;
const PATIENCE = { timeoutMs: 30 * 60_000 };

const cleanups = [];
const defer = (cleanup) => cleanups.push(cleanup);
const stopLater = (server) => defer(() => server.stop()) && server;

async function forAll(items, send) {
  const rest = items.values();
  await Promise.all(
    Array.from({ length: SENDERS }, async () => {
      for (const item of rest) await send(item);
    }),
  );
}

try {
  const dir = await mkdtemp(join(tmpdir(), 'leafward-bench-'));
  defer(() => rm(dir, { recursive: true, force: true }));
  const plane = await startPlane(dir, { collector: false });
  defer(() => plane.close('SIGKILL'));
  const args = ['--protect', 'none', '--poll-interval', '1h'];
  stopLater(await new Controller(plane.state, 'leafward', { args }).start());
  const cluster = Object.assign(new Cluster(plane.kubeconfig, 'default'), { id: 'bench', defer });
  defer(() => cluster.client.close());
  const audit = new Audit(plane.state.path('audit.log'));
  audit.words.add('bench');

  const [vault, gitea, postgres] = await Promise.all(
    [startVault, startGitea, startPostgres].map(async (start) => stopLater(await start())),
  );
  await gitea.addOrganization('bench');
  await gitea.api('POST', '/orgs/bench/repos', { name: 'files', auto_init: true });

  const kinds = [
    ['KVSecret', vault, () => ({ generate: ['token'] })],
    ['Role', postgres, () => ({})],
    ['Database', postgres, () => ({})],
    ['Repository', gitea, () => ({ owner: 'bench' })],
    ['File', gitea, (i) => ({ repository: 'bench/files', path: `${i}.txt`, content: 'text' })],
  ];
  const rows = {};
  for (const [kind, service, parameters] of kinds.filter(([kind]) => !values.skip.includes(kind))) {
    const { gate, resource } = await use(cluster, service, {}, `bench-${kind.toLowerCase()}`);
    const objects = Array.from({ length: count }, (_, i) =>
      resource(kind, i, parameters(i), { deletionPolicy: values.policy }),
    );
    const measure = async (verb, send, isDone) => {
      const [calls, writes, start] = [gate.requests.length, audit.writesBy().length, performance.now()];
      await forAll(objects, send);
      await eventually(async () => isDone(await cluster.list(objects[0])), PATIENCE);
      const each = (total) => Number((total / count).toFixed(2));
      rows[`${kind} ${verb}`] = {
        'ms each': each(performance.now() - start),
        'service calls each': each(gate.requests.length - calls),
        'API writes each': each(audit.writesBy().length - writes),
        'connections so far': gate.connections,
      };
    };
    const isReady = ({ status }) =>
      status.conditions?.some((it) => it.type === 'Ready' && it.status === 'True');
    await measure(
      'create',
      (object) => cluster.apply(object),
      (live) => live.every(isReady),
    );
    await measure(
      values.policy,
      (object) => cluster.delete(object),
      (live) => live.length === 0,
    );
  }
  console.log(`${count} of each kind`);
  console.table(rows);
} finally {
  for (const cleanup of cleanups.reverse()) await cleanup();
}
