/**
 * The rig of the end-to-end tests. All tests share one control plane and one `leafward run`, and run
 * concurrently. Each gets its own API group and namespace.
 *
 *     import { expect, test } from './rig/index.ts';
 *
 *     test('a claim waits for its database', async ({ rig }) => {
 *       const cloud = await rig.provider();
 *       const api = await rig.api({ resources: { db: cloud.thing() } });
 *       const { claim, composite, composed } = await rig.provision(api.claim('shop'));
 *       await rig.collectorKnows();
 *       cloud.behave('db', { delete: 'stuck' });
 *       await rig.kubectl('delete app shop --cascade=foreground --wait=false');
 *       await rig.deleting(composed.db);
 *       cloud.behave('db', { delete: 'normal' });
 *       await rig.gone(claim, composite);
 *       expect(cloud.destroyed).toEqual(['db']);
 *     });
 *
 * Names      id, group, apiVersion, namespace, kubeconfig. Put `rig.id` in the name of anything else that is
 *            cluster-scoped. Objects stay after the test.
 * Act        apply(object | objects | YAML), get, list, patch, delete(target, policy), addFinalizer,
 *            removeFinalizer; kubectl(args, input?); leafward(args); client (core's, as administrator).
 *            A target is an object or a reference. Namespaced ones default to the test's namespace.
 * Wait       ready, condition(target, type, status?, reason?), deleting, gone(...targets),
 *            blocked(target, reason), until(target, check), eventually(check), compositeOf, composedOf,
 *            provision(claim | composite). A check fails by throwing or by returning false.
 *            A test that fails prints its objects and the controllers' log lines about it.
 * Build      api({ kind, resources, annotations, spec, claim, composition }) installs an XRD (App and XApp by
 *            default, with any fields) and a Composition, and gives { xrd, composition, claimKind,
 *            compositeKind, claim(name, spec?, metadata?), composite(…) }. xrd() and composition() only
 *            build. crd(kind) installs a CRD. A resource is a base, or `{ base, patches, … }`.
 * Provider   provider({ kinds?, behaviour? }) gives a stand-in with thing(spec?, metadata?, kind?),
 *            config(name, secretRef?), behave(name, { delete, ready, atProvider, secret }), external,
 *            destroyed. It fills in `…Ref` from `…Selector`, writes connection Secrets, and can do nothing
 *            without the ProviderConfig that an object names. `kinds` may be of any group, which then only
 *            one test at a time may serve.
 * Collector  collectorKnows(), after the last XRD or CRD, and before anything that needs the garbage
 *            collector: a foreground or orphan delete, or an owner reference. It takes about 2 s while no
 *            other test relies on the collector, and else up to 30 s, which concurrent tests share.
 * Others     user(name?, rules?) has the same Act and Wait, with rights in the namespace only.
 *            controller({ args, env, server }) starts a process of the test's own, with stop, kill, start,
 *            restart and log. Call it before api(), whose XRDs then carry its shard (`rig.id`).
 *            privatePlane({ collector?, flags? }) gives a rig on a control plane of its own, with
 *            plane.stop/start/restart('etcd' | 'apiserver' | 'controller-manager' | 'collector').
 * Referee    Judges P1 to P6, P9 and P12 over everything that names the test's ID, when the test ends, and fails it.
 *            referee.depends(a, b) states that a must go before b (objects, or names of siblings).
 *            referee.asksFor(name, (spec) => …) states which edits may prune a resource; else any may.
 *            referee.allow('P3') is for a test that breaks a promise on purpose; findings() lists them.
 *            referee.removals() gives what is gone, in order; history() gives every change, with its actor.
 *            referee.idle(poke?) is P8: once things are quiet, the controller writes nothing.
 * Look       logs(), audit.events(), audit.writesBy(user = the controller), tempDir(), defer(cleanup).
 *
 * To share one rig among the tests of a file, call `openRig()` in `beforeAll`, and `close()` in `afterAll`.
 * `pnpm e2e:keep` keeps a control plane running, for test runs that have LEAFWARD_E2E_DIR set to its folder.
 * Without `e2e:keep`, that variable keeps the logs of a run.
 */
import { State } from '@leafward/local';
import { test as base, inject } from 'vitest';
import { Rig } from './rig.ts';

export { describe } from 'vitest';
export * from './audit.ts';
export { Cluster, eventually } from './cluster.ts';
export { expect } from './expect.ts';
export * from './paths.ts';
export { Rig };

export const openRig = async (): Promise<Rig> => Rig.open(await State.read(inject('planeDir')));

export const test = base.extend<{ rig: Rig }>({
  rig: async ({ task }, use) => {
    const rig = await openRig();
    await use(rig);
    try {
      if (task.result?.state === 'fail') console.error(`${task.name}\n${await rig.describe().catch(String)}`);
    } finally {
      await rig.close();
    }
  },
});
