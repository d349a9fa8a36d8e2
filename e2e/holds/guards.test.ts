import { ANNOTATION, blockersOf, conditionOf, FINALIZER, hasFinalizer } from '@leafward/model';
import { expect, test } from '../rig/index.ts';
import { configMap, free, guard, held, refused, removalOrder, untouched } from './support.ts';

async function tenantWithClusters(rig, strategy) {
  const kind = await rig.crd('Cluster');
  const cluster = (name, tenant, finalizers?) => ({
    ...kind,
    metadata: { name, labels: { tenant }, finalizers },
  });
  const [tenant, mine, theirs] = await rig.apply([
    configMap('tenant'),
    cluster('mine', 'a', ['example.org/slow']),
    cluster('theirs', 'b'),
  ]);
  const applied = await rig.apply(
    guard(rig.id, tenant, [{ ...kind, selector: { matchLabels: { tenant: 'a' } } }], strategy),
  );
  await rig.condition(applied, 'Ready', 'True', 'Guarding');
  return { tenant, mine, theirs, guard: applied };
}

test("Blocking refuses another operator's subject while dependents exist", async ({ rig }) => {
  const { tenant, mine, theirs } = await tenantWithClusters(rig, undefined);
  await refused(rig, tenant, `Cluster objects depend on it, says DeletionGuard ${rig.id}`);
  await rig.patch(mine, { metadata: { labels: { tenant: 'c' } } });
  await free(rig, tenant);
  await rig.patch(theirs, { metadata: { labels: { tenant: 'a' } } });
  await held(rig, tenant);
  await rig.delete(theirs);
  await free(rig, tenant);
  await rig.delete(tenant);
  await rig.gone(tenant);
  await untouched(rig, mine);
});

test('a Cascading guard that is deleted with its subject lasts until its work is done', async ({ rig }) => {
  const { tenant, mine, theirs, guard } = await tenantWithClusters(rig, 'Cascading');
  await rig.delete(tenant);
  await rig.delete(guard);
  await rig.deleting(mine);
  const waiting = await rig.condition(guard, 'Ready', 'True', 'DependentsRemain');
  expect(blockersOf(waiting).map(({ name }) => name)).toEqual(['mine']);
  await rig.removeFinalizer(mine, 'example.org/slow');
  await rig.gone(tenant, guard);
  expect(await removalOrder(rig, mine, tenant, guard)).toEqual(['mine', 'tenant', rig.id]);
  await untouched(rig, theirs);
});

test('a Blocking guard that is deleted with its refused subject goes on refusing', async ({ rig }) => {
  const { tenant, mine, guard } = await tenantWithClusters(rig, 'Blocking');
  await refused(rig, tenant, 'in-use');
  const plan = JSON.parse((await rig.leafward(`plan delete deletionguard/${rig.id} -o json`)).stdout);
  expect(plan.causes).toMatchObject([{ object: { name: 'mine' } }]);
  await rig.delete(guard);
  const lasting = await rig.condition(guard, 'Ready', 'True', 'DependentsRemain');
  expect(conditionOf(lasting, 'Ready').message).toContain(ANNOTATION.allowOrphan);
  await refused(rig, tenant, 'in-use');
  await rig.removeFinalizer(mine, 'example.org/slow');
  await rig.delete(mine);
  await rig.gone(guard);
  await rig.delete(tenant);
  await rig.gone(tenant);
});

test('a guard that is told to let go does, but not for another guard', async ({ rig }) => {
  const { tenant, mine, guard: first } = await tenantWithClusters(rig, 'Blocking');
  const second = await rig.ready(
    await rig.apply(guard(`${rig.id}-2`, tenant, [{ apiVersion: rig.apiVersion, kind: 'NotInstalled' }])),
  );
  await rig.delete(first);
  await rig.patch(first, { metadata: { annotations: { [ANNOTATION.allowOrphan]: 'true' } } });
  await rig.gone(first);
  expect(hasFinalizer(await free(rig, tenant), FINALIZER.guard)).toBe(true);
  await rig.delete(second);
  await rig.gone(second);
  expect((await rig.get(tenant)).metadata).not.toHaveProperty('finalizers');
  await untouched(rig, tenant, mine);
});

test('a guard on a claim makes it wait, and may turn Cascading meanwhile', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing() } });
  const { claim, composite } = await rig.provision(api.claim('shop'));
  const dependent = await rig.apply(configMap('reader', { labels: { reads: 'shop' } }));
  const readers = {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    namespace: rig.namespace,
    selector: { matchExpressions: [{ key: 'reads', operator: 'Exists' }] },
  };
  const applied = await rig.ready(await rig.apply(guard(rig.id, claim, [readers])));
  await rig.delete(claim);
  expect((await rig.blocked(claim, 'ExternalFinalizer')).message).toContain(FINALIZER.guard);
  await rig.blocked(applied, 'DependentsRemain');
  await untouched(rig, composite, dependent);
  await rig.patch(applied, { spec: { strategy: 'Cascading' } });
  await rig.gone(dependent, claim, composite);
});

test('a guard that names its subject without a namespace says so', async ({ rig }) => {
  const applied = await rig.apply(
    guard(rig.id, configMap('tenant'), [{ apiVersion: 'v1', kind: 'Service' }]),
  );
  expect(conditionOf(await rig.condition(applied, 'Ready', 'False'), 'Ready').message).toContain(
    'spec.subject.namespace',
  );
  await rig.delete(applied);
  await rig.gone(applied);
});

test('a subject that is made later is guarded at once', async ({ rig }) => {
  const tenant = configMap('tenant', { namespace: rig.namespace });
  const applied = await rig.apply(
    guard(rig.id, tenant, [{ apiVersion: rig.apiVersion, kind: 'NotInstalled' }]),
  );
  await rig.condition(applied, 'Ready', 'False', 'Waiting');
  const isLookout = ({ verb, objectRef }) =>
    verb === 'watch' && objectRef.namespace === rig.namespace && objectRef.name === 'tenant';
  await rig.eventually(() => rig.audit.events().some(isLookout));
  await rig.until(await rig.apply(tenant), (live) => hasFinalizer(live, FINALIZER.guard));
});
