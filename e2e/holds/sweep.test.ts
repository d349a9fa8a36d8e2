import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ANNOTATION, controllerOf, groupOf, LABEL } from '@leafward/model';
import { ApiProxy, refusal } from '../faults/lab/proxy.ts';
import { CONTROLLER_USER, expect, test } from '../rig/index.ts';
import {
  configMap,
  end,
  free,
  held,
  namespace,
  protection,
  quiet,
  refused,
  setProtection,
  untouched,
  usage,
} from './support.ts';

const stack = (cloud) => ({
  network: cloud.thing(),
  db: cloud.thing({}, { annotations: { [ANNOTATION.dependsOn]: 'network' } }),
});

const forceAway = (rig, object) =>
  rig.eventually(async () => {
    await rig.patch(object, {
      metadata: { annotations: { [ANNOTATION.paused]: 'true' }, labels: { [LABEL.held]: null } },
    });
    await rig.delete(object);
    await rig.patch(object, { metadata: { finalizers: null } });
  });

/** A copy that names an owner from another cluster. Velero also writes the old `managedFields` back. */
async function restoreBeforeOwner(rig, model, withManagers) {
  const dump = await rig.kubectl(
    `get things.${groupOf(model)} ${model.metadata.name} -o json --show-managed-fields`,
  );
  const { apiVersion, kind, spec, metadata } = JSON.parse(
    dump.replaceAll(controllerOf(model).uid, randomUUID()).replace(/"time": "\d{4}/g, '"time": "2020'),
  );
  const { labels, annotations, ownerReferences, managedFields } = metadata;
  const name = `restored-${withManagers}`;
  const copy = { apiVersion, kind, spec, metadata: { name, labels, annotations, ownerReferences } };
  await rig.kubectl('create -f -', JSON.stringify(copy));
  if (withManagers) await rig.patch(copy, { metadata: { managedFields } });
  return rig.get(copy);
}

test('the resources of a composite that is forced away are torn down in order', async ({ rig }) => {
  const cloud = await rig.provider({ behaviour: () => ({ delete: 200 }) });
  const api = await rig.api({ resources: stack(cloud) });
  const { composite, composed } = await rig.provision(api.composite(rig.id));
  await forceAway(rig, composite);
  await rig.gone(composed.db, composed.network);
  expect(cloud.destroyed).toEqual(['db', 'network']);
});

test('what is restored after its composite was seen to go waits for that to come back', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing() } });
  const { composite, composed } = await rig.provision(api.composite(rig.id));
  await rig.delete(composite);
  await rig.gone(composite);
  // Times of creation are whole seconds.
  await sleep(2_000);
  const { apiVersion, kind, spec, metadata } = composed.db;
  const { name, labels, annotations, ownerReferences } = metadata;
  const restored = await rig.apply({
    apiVersion,
    kind,
    spec,
    metadata: { name, labels, annotations, ownerReferences },
  });
  await quiet(rig);
  await untouched(rig, restored);
});

test('forcing a protected composite away does not expose its resources', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({
    annotations: { [ANNOTATION.protectByDefault]: 'true' },
    resources: { db: cloud.thing() },
  });
  const { composite, composed } = await rig.provision(api.composite(rig.id));
  await held(rig, composed.db, 'Protected');
  await forceAway(rig, composite);
  await rig.gone(composite);
  await quiet(rig);
  await untouched(rig, composed.db);
  await setProtection(rig, composed.db, 'false');
  await rig.gone(composed.db);
});

test("a claim's next composite takes back what protection kept of the one that was forced away", async ({
  rig,
}) => {
  const controller = await rig.controller();
  const cloud = await rig.provider();
  const api = await rig.api({
    annotations: { [ANNOTATION.protectByDefault]: 'true' },
    resources: stack(cloud),
  });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  await Promise.all(Object.values(composed).map((resource) => held(rig, resource, 'Protected')));
  await controller.kill();
  await forceAway(rig, composite);
  await rig.gone(composite);

  await controller.start();
  const next = await rig.ready(await rig.compositeOf(claim));
  expect(next.metadata.uid).not.toBe(composite.metadata.uid);
  expect(controllerOf(await rig.get(composed.db)).uid).toBe(next.metadata.uid);
  await untouched(rig, composed.db, composed.network);
  expect(cloud.external.size).toBe(2);
});

test("a Service's hold is not passed on to the children that copy its labels", async ({ rig }) => {
  const service = {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { namespace: rig.namespace },
    spec: { clusterIP: 'None' },
  };
  const api = await rig.api({ resources: { service } });
  const { claim, composed } = await rig.provision(api.claim('shop'));
  const { name, uid, labels } = composed.service.metadata;
  const child = await rig.apply(
    configMap('slice', {
      labels,
      ownerReferences: [{ apiVersion: 'v1', kind: 'Service', name, uid, controller: true }],
    }),
  );
  await rig.collectorKnows();
  await rig.delete(claim);
  await rig.gone(composed.service, child);
});

test('after a restart, holds without a reason are swept, and the others are not rewritten', async ({
  rig: shared,
}) => {
  const rig = await shared.privatePlane();
  const controller = await rig.controller();
  const cloud = await rig.provider({ behaviour: () => ({ delete: 200 }) });
  const input = {
    apiVersion: 'sequencer.fn.crossplane.io/v1beta1',
    kind: 'Input',
    rules: [{ sequence: ['network', 'db'] }],
  };
  const api = await rig.api({
    resources: { network: cloud.thing(), db: cloud.thing() },
    composition: { steps: [{ step: 'order', functionRef: { name: 'function-sequencer' }, input }] },
  });
  cloud.behave('db', { delete: 1_000 });
  const forced = await rig.provision(api.composite('forced'));
  const backedUp = await rig.provision(api.composite('backed-up'));
  const keptApi = await rig.api({
    kind: 'Kept',
    resources: { note: configMap(undefined, { namespace: rig.namespace }) },
  });
  const kept = await rig.provision(keptApi.claim('kept', {}, protection('true')));
  const widget = await rig.crd('Widget');
  const [loose, used] = await rig.apply([{ ...widget, metadata: { name: 'loose' } }, configMap('used')]);
  const usages = await rig.apply([
    usage('loose', { of: end(loose), reason: 'x' }, 'ClusterUsage'),
    usage('used', { of: end(used), reason: 'x' }),
  ]);
  for (const each of usages) await rig.ready(each);
  await held(rig, kept.composed.note, 'Protected');
  await quiet(rig);
  const stay = [used, kept.claim, kept.composite, kept.composed.note, keptApi.xrd];
  const versions = async () =>
    (await Promise.all(stay.map((object) => rig.get(object)))).map(
      ({ metadata }) => metadata.resourceVersion,
    );
  const before = await versions();

  await controller.kill();
  await expect(rig.delete(used)).rejects.toThrow('in-use');
  for (const object of Object.values(backedUp.composed))
    await rig.patch(object, { metadata: { ownerReferences: null } });
  for (const object of [forced.composite, backedUp.composite, usages[0]]) await forceAway(rig, object);
  const early = await Promise.all(
    [false, true].map((withManagers) => restoreBeforeOwner(rig, forced.composed.db, withManagers)),
  );
  await controller.start();

  await free(rig, loose);
  await rig.gone(forced.composed.db, forced.composed.network);
  await quiet(rig);
  expect(cloud.destroyed).toEqual(['db', 'network']);
  await untouched(rig, ...Object.values(backedUp.composed), ...early);
  expect(await versions()).toEqual(before);
});

test('a hold outlasts a restart after which its cause cannot be listed, and ends once it can', async ({
  rig: shared,
}) => {
  const rig = await shared.privatePlane({ collector: false });
  const controller = await rig.controller();
  const api = await rig.api({ resources: { note: configMap(undefined, { namespace: rig.namespace }) } });
  const { claim, composed } = await rig.provision(api.claim('shop', {}, protection('true')));
  const [other, reason] = await rig.apply([
    configMap('other'),
    usage('other', { of: end(configMap('other')), reason: 'x' }),
  ]);
  const home = namespace(rig.namespace);
  for (const object of [api.xrd, other]) await held(rig, object);
  for (const object of [home, composed.note]) await held(rig, object, 'Protected');
  await quiet(rig);

  await controller.kill();
  const proxy = new ApiProxy();
  rig.defer(() => proxy.close());
  let isFailing = true;
  proxy.intercept = (request, forward) =>
    isFailing && /^x?apps$/.test(request.resource)
      ? refusal(500, 'the conversion webhook is down')
      : forward(request);
  await rig.controller({ server: await proxy.start(rig.state, { user: CONTROLLER_USER }) });
  const isWarning = ({ reason, involvedObject }) =>
    reason === 'HoldKept' && involvedObject.kind === api.xrd.kind;
  await rig.eventually(async () =>
    (await rig.client.list({ apiVersion: 'v1', kind: 'Event' })).objects.some(isWarning),
  );
  // A hold with another cause still ends.
  await rig.delete(reason);
  await free(rig, other);
  await refused(rig, api.xrd, 'at least 1 instance');
  for (const object of [home, composed.note]) await refused(rig, object, 'protected');

  await setProtection(rig, claim, 'false');
  await rig.delete(claim);
  isFailing = false;
  for (const object of [api.xrd, home]) await free(rig, object);
});
