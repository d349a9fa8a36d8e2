import {
  ANNOTATION,
  inventoryOf,
  isDeleteStep,
  LABEL,
  labelOf,
  NAMESPACE,
  SECRET,
  stepsOf,
} from '@leafward/model';
import { blockedWith, untouched } from '../lifecycle/support.ts';
import { leafward } from '../managed/support.ts';
import { expect, test } from '../rig/index.ts';
import { backupJob, endJob } from '../rig/jobs.ts';

// The referee checks in every test that a step is made once, only in a teardown, and finishes before any delete.

const STEP = { [ANNOTATION.beforeDelete]: 'true' };
const KEPT = { ...STEP, [ANNOTATION.onOwnerDelete]: 'Release' };

const stepOf = (composite) => stepsOf(composite)[0].ref;

const stepsMade = async (rig) =>
  (await rig.referee.history()).filter(({ created, object }) => created && isDeleteStep(object));

const storedSteps = async (rig) =>
  (await rig.client.list(SECRET, { fieldSelector: 'type=leafward.dev/before-delete' })).objects.filter(
    ({ metadata }) => metadata.annotations[ANNOTATION.stepsOf].includes(rig.id),
  );

test('a final snapshot comes first, and stays, however the delete comes about', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({
    annotations: { [ANNOTATION.deleteStrategy]: 'Cascading' },
    resources: { db: cloud.thing(), snapshot: cloud.thing({}, { annotations: KEPT }) },
  });
  const trees = await Promise.all(['a', 'b', 'c', 'd'].map((name) => rig.provision(api.claim(name))));
  expect(trees.map(({ composed }) => Object.keys(composed))).toEqual(Array(4).fill(['db']));
  await rig.collectorKnows();
  cloud.behave('snapshot', { ready: false });

  const starts = [
    (claim) => rig.delete(claim, 'Background'),
    (claim) => rig.delete(claim, 'Foreground'),
    (claim) => rig.delete(api.composition).then(() => rig.delete(claim)),
    () => rig.delete(api.xrd),
  ];
  for (const [index, { claim, composite, composed }] of trees.entries()) {
    await starts[index](claim);
    await rig.condition(stepOf(composite), 'Ready', 'False');
    expect((await rig.blocked(composite, 'BeforeDelete')).resource).toBe('snapshot');
    expect(await untouched(rig, composed.db)).toBe(true);
  }
  expect((await rig.blocked(trees[1].claim, 'BeforeDelete')).resource).toBe('snapshot');

  cloud.behave('snapshot', { ready: true });
  await rig.gone(api.xrd);
  expect(cloud.destroyed).toEqual(Array(4).fill('db'));
  for (const { composite } of trees)
    expect((await rig.get(stepOf(composite))).metadata.ownerReferences).toBeUndefined();
  expect([(await stepsMade(rig)).length, await storedSteps(rig)]).toEqual([4, []]);
});

test("a nested composite's step comes after its owner's and its dependents, and before everything else", async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const step = cloud.thing({}, { annotations: STEP });
  const inner = await rig.api({ kind: 'Data', claim: false, resources: { db: cloud.thing(), dump: step } });
  const api = await rig.api({
    resources: {
      data: { ...inner.compositeKind, spec: {} },
      server: cloud.thing({}, { annotations: { [ANNOTATION.dependsOn]: 'data' } }),
      bucket: cloud.thing(),
      notice: step,
    },
  });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  const { db } = await rig.composedOf(composed.data);
  const name = `app.${rig.group}/shop -n ${rig.namespace}`;
  expect(await leafward(rig, `plan delete ${name}`)).toMatch(
    /created +notice .*\n +1 +destroyed +server .*\n(.*\n)* +created +data\/dump .*\n +2 +destroyed .*\n +destroyed /,
  );

  cloud.behave('dump', { ready: false });
  const deleting = leafward(rig, `delete ${name} --yes`);
  await rig.condition(stepOf(await rig.get(composed.data)), 'Ready', 'False');
  await blockedWith(rig, composite, { reason: 'BeforeDelete', resource: 'data/dump' });
  expect(await untouched(rig, db, composed.bucket)).toBe(true);
  expect(cloud.destroyed).toEqual(['server']);

  cloud.behave('dump', { ready: true });
  expect(await deleting).toMatch(/step notice: .* finished\n(.*\n)*step data\/dump: .* finished\n/);
  await rig.gone(claim, composite);
  expect(cloud.external.size).toBe(0);
});

test('a failed Job keeps everything and says why, retry runs it again, and skip goes on without it', async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing(), backup: backupJob(rig.namespace) } });
  const [shop, blog] = await Promise.all(['shop', 'blog'].map((name) => rig.provision(api.claim(name))));
  const about = (name) => `app.${rig.group}/${name} -n ${rig.namespace}`;
  expect(await leafward(rig, `tree ${about('shop')}`)).toMatch(/backup +not made yet +runs before a delete/);
  expect((await rig.leafward(`skip ${about('shop')} --yes`)).stderr).toContain('no teardown');

  const failed = [];
  for (const { claim, composite } of [shop, blog]) {
    await rig.delete(claim);
    failed.push(await endJob(rig, stepOf(composite), 'Failed'));
    await rig.blocked(composite, 'BeforeDeleteFailed');
  }
  expect(await leafward(rig, `why ${about('shop')}`)).toMatch(
    /backup .*the Job failed \(BackoffLimitExceeded\).*kubectl logs job.*leafward retry xapp.*leafward skip xapp/s,
  );

  for (const outcome of ['Failed', 'Complete']) {
    expect(await untouched(rig, shop.composed.db)).toBe(true);
    const last = await rig.get(failed[0]);
    const retrying = rig.leafward(`retry ${about('shop')}`);
    await rig.gone(last);
    await endJob(rig, stepOf(shop.composite), outcome);
    const { exitCode, stdout, stderr } = await retrying;
    expect([exitCode, stdout + stderr]).toEqual(
      outcome === 'Failed'
        ? [1, expect.stringContaining('the Job failed')]
        : [0, expect.stringContaining('finished')],
    );
  }
  await rig.gone(shop.composite, stepOf(shop.composite));

  expect(await untouched(rig, blog.composed.db)).toBe(true);
  expect(await leafward(rig, `skip ${about('blog')} --yes`)).toContain('skipped');
  await rig.gone(blog.composite, failed[1]);
  expect(cloud.destroyed).toEqual(['db', 'db']);
});

test('a step waits for finalizers and the grace, and never runs for a delete that is undone', async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const api = await rig.api({
    annotations: { [ANNOTATION.deleteGrace]: '1h' },
    resources: { db: cloud.thing(), backup: backupJob(rig.namespace) },
  });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  await rig.delete(claim);
  await rig.gone(claim);
  await rig.provision(api.claim('shop'));
  await rig.addFinalizer(composite, 'example.org/audit');
  await rig.delete(composite);
  await rig.blocked(composite, 'ExternalFinalizer');
  expect(await stepsMade(rig)).toEqual([]);

  // A restore gets rid of the step that had begun, so that the next delete runs a new one.
  await rig.removeFinalizer(composite, 'example.org/audit');
  const begun = await rig.until(stepOf(composite));
  await leafward(rig, `restore xapp.${rig.group}/${composite.metadata.name} --yes`);
  await rig.gone(begun);
  expect(await untouched(rig, composed.db)).toBe(true);
  const copy = await rig.get(composite);
  await rig.delete(claim);
  await rig.until(copy, (live) => !!labelOf(live, LABEL.released));
  await rig.delete(copy);
  await endJob(rig, stepOf(copy), 'Complete');
  await rig.gone(copy, composed.db);
});

test('a namespace that a step needs cannot be deleted, until the composite has gone', async ({ rig }) => {
  const namespace = await rig.apply({ ...NAMESPACE, metadata: { name: `${rig.id}-team` } });
  const data = { apiVersion: 'v1', kind: 'ConfigMap' };
  const api = await rig.api({
    claim: false,
    spec: { scope: 'Namespaced' },
    resources: { data, backup: backupJob() },
  });
  const { composite } = await rig.provision(
    api.composite('shop', {}, { namespace: namespace.metadata.name }),
  );
  await rig.until(namespace, (live) => !!labelOf(live, LABEL.held));
  await expect(rig.delete(namespace)).rejects.toThrow('needs it for the before-delete step backup');

  await rig.delete(composite);
  await endJob(rig, stepOf(composite), 'Complete');
  await rig.gone(composite);
  await rig.eventually(() => rig.delete(namespace));
});

test('a step that has the name of an earlier one is reported while the composite lives, and never passes for done', async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const name = `${rig.id}-final`;
  const earlier = await rig.ready(await rig.apply(cloud.thing({}, { name })));
  const api = await rig.api({
    resources: { db: cloud.thing(), snapshot: cloud.thing({}, { name, annotations: STEP }) },
  });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  await rig.delete(claim);
  await rig.until(composite, (live) =>
    expect(JSON.stringify(live.status)).toMatch(/must finish.*exists already/),
  );
  expect(await untouched(rig, composed.db, earlier)).toBe(true);
  await rig.delete(earlier);
  await rig.gone(composite);
});

test('a step that was never rendered keeps everything until it is skipped, unless there is nothing to keep', async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const needing = (field, base) => ({
    base,
    patches: [
      { fromFieldPath: field, toFieldPath: 'spec.forProvider.from', policy: { fromFieldPath: 'Required' } },
    ],
  });
  const api = await rig.api({
    claim: false,
    resources: {
      db: needing('spec.size', cloud.thing()),
      snapshot: needing('status.id', cloud.thing({}, { annotations: KEPT })),
    },
  });
  const listed = async (manifest) => rig.until(await rig.apply(manifest), (live) => stepsOf(live).length > 0);
  const empty = await listed(api.composite('empty'));
  await rig.delete(empty);
  await rig.gone(empty);

  const composite = await listed(api.composite('shop', { size: 1 }));
  const db = await rig.ready(inventoryOf(composite)[0]);
  const about = `xapp.${rig.group}/shop`;
  expect((await rig.leafward(`plan delete ${about}`)).stdout).toMatch(
    /warning: .*snapshot.*could not be rendered/,
  );
  await rig.delete(composite);
  expect((await rig.blocked(composite, 'BeforeDeleteFailed')).message).toContain('could not be rendered');
  expect(await untouched(rig, db)).toBe(true);
  await leafward(rig, `skip ${about} --yes`);
  await rig.gone(composite, db);
});

test('a composite without a step costs no write for one', async ({ rig }) => {
  const data = { apiVersion: 'v1', kind: 'ConfigMap' };
  const api = await rig.api({ claim: false, spec: { scope: 'Namespaced' }, resources: { data } });
  const { composite } = await rig.provision(api.composite('shop', {}, { namespace: rig.namespace }));
  await rig.delete(composite);
  await rig.gone(composite);
  const writes = () =>
    rig.audit
      .writesBy()
      .filter(
        ({ objectRef, responseStatus }) =>
          objectRef.namespace && !objectRef.subresource && responseStatus.code < 300,
      )
      .filter(({ objectRef }) => objectRef.resource !== 'events')
      .map(({ verb, objectRef }) => `${verb} ${objectRef.resource}`);
  await rig.eventually(() =>
    expect(writes()).toEqual(['patch xapps', 'patch configmaps', 'delete configmaps', 'patch xapps']),
  );
});
