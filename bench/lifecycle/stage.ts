import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, createLogger, Runtime, removeFinalizer } from '@leafward/core';
import { CROSSPLANE_USER } from '@leafward/e2e/interop/crossplane';
import { COLLECTOR_USER, CONTROLLER_USER, Tail } from '@leafward/e2e/rig/audit';
import { crd } from '@leafward/e2e/rig/builders';
import { Cluster } from '@leafward/e2e/rig/cluster';
import { ControlPlane } from '@leafward/local';
import {
  available,
  hasFinalizer,
  isConditionTrue,
  isDeleting,
  keyOf,
  parseKey,
  synced,
  timestamp,
  withConditions,
} from '@leafward/model';
import { hostedAccess } from './hosted.ts';
import { NAMESPACE, THING } from './platform.ts';

const QUIET_MS = 2_000;
/** The largest fleet does not fit into the default of 2 GiB. */
const ETCD_FLAGS = { 'quota-backend-bytes': 8 * 2 ** 30 };

/** The requests of the system under test and of the garbage collector, but for watches and leases. */
const AUDIT = [
  { level: 'None', verbs: ['watch'] },
  { level: 'None', resources: [{ group: 'coordination.k8s.io' }] },
  { level: 'None', users: [COLLECTOR_USER], nonResourceURLs: ['*'] },
  { level: 'Metadata', users: [CONTROLLER_USER, CROSSPLANE_USER, COLLECTOR_USER] },
];

const connect = (kubeconfig: string) =>
  new Runtime(Client.connect({ kubeconfig }), createLogger({ level: 'error', format: 'text' }));

const FINALIZER = 'finalizer.managedresource.crossplane.io';

/** The cheapest provider there can be: one status write per resource. A real one adds its finalizer before that. */
async function provide(runtime: Runtime, addsFinalizer: boolean) {
  const things = await runtime.watches().synced(THING);
  const queue = runtime.controller('provider', {
    async reconcile(key) {
      const thing = things.get(parseKey(key).name);
      if (thing && isDeleting(thing)) return void (await removeFinalizer(runtime.client, thing, FINALIZER));
      if (!thing || isConditionTrue(thing, 'Ready')) return;
      if (addsFinalizer && !hasFinalizer(thing, FINALIZER))
        return void (await runtime.client.mergePatch(thing, { metadata: { finalizers: [FINALIZER] } }));
      const value = { conditions: withConditions(thing, [available(), synced()], timestamp()) };
      await runtime.client.jsonPatch(thing, [{ op: 'add', path: '/status', value }], 'status');
    },
  });
  things.changes$.subscribe(({ object }) => queue.add(keyOf(object)));
  return things;
}

/** A fresh control plane with default settings and a stand-in provider. */
export async function openStage({ hosted = false, secrets = false } = {}) {
  const dir = await mkdtemp(join(tmpdir(), 'leafward-bench-'));
  const plane = await ControlPlane.start({ dir, audit: AUDIT, flags: { etcd: ETCD_FLAGS } });
  // Crossplane's user is in this group too, so that the API server queues neither controller.
  const { server, groups } = hosted
    ? await hostedAccess(plane)
    : { server: plane.state.server, groups: ['system:masters'] };
  const cluster = new Cluster(plane.kubeconfig, NAMESPACE);
  await cluster.condition(await cluster.apply(crd(THING)), 'Established');
  const [provider, observer] = [connect(plane.kubeconfig), connect(plane.kubeconfig)];
  const auditOf = (...users: string[]) => new Tail(plane.state.path('audit.log'), new Set(users));
  const [audit, collectors] = [auditOf(CONTROLLER_USER, CROSSPLANE_USER), auditOf(COLLECTOR_USER)];
  const requests = () => audit.read().map((line) => JSON.parse(line));
  return {
    plane,
    cluster,
    hosted,
    secrets,
    /** For the system under test, unless another user is given. */
    kubeconfigOf: (name: string, user = CONTROLLER_USER) =>
      plane.state.writeKubeconfig(plane.state.path('pki', `${name}.kubeconfig`), { user, groups }, server),
    serverPids: [plane.pidOf('apiserver'), plane.pidOf('etcd')],
    things: await provide(provider, secrets),
    watches: observer.watches(),
    /** Those since the last call of this or of `settle`. */
    requests,
    /** How many the garbage collector has made since the last call. */
    collectorRequests: () => collectors.read().length,
    /** Waits until the system under test falls quiet, or for `maxMs`. Gives its requests since the last call. */
    async settle(maxMs = 30_000) {
      const seen = requests();
      for (const deadline = Date.now() + maxMs; Date.now() < deadline; ) {
        await sleep(QUIET_MS);
        const more = requests();
        if (more.length === 0) break;
        for (const request of more) seen.push(request);
      }
      return seen;
    },
    async close() {
      await Promise.all([provider.stop(), observer.stop(), cluster.client.close()]);
      await plane.close('SIGKILL');
      if (!process.env.LEAFWARD_BENCH_KEEP) await rm(dir, { recursive: true, force: true });
    },
  };
}

export type Stage = Awaited<ReturnType<typeof openStage>>;
