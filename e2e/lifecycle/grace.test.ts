import {
  ANNOTATION,
  annotationOf,
  isOwnedBy,
  isPaused,
  LABEL,
  labelOf,
  NAMESPACE,
  refOf,
  stepsOf,
} from '@leafward/model';
import { releasedKindIn } from '@leafward/model/api';
import { killedAt, killPoints } from '../faults/lab/killed.ts';
import { leafward } from '../managed/support.ts';
import { expect, test } from '../rig/index.ts';
import { patch, SCHEMA_WITH_ID, secretNamed, untouched } from './support.ts';

/** An API without claims. Its server goes before its network, and gets the network's ID by way of the status. */
async function graceApi(rig, scope, { grace = '1h', annotations = {}, more = {} } = {}) {
  const namespace = scope === 'Namespaced' ? rig.namespace : undefined;
  const kind = { apiVersion: `cloud.${rig.apiVersion}`, kind: 'Piece', namespaced: !!namespace };
  const cloud = await rig.provider({ kinds: [kind] });
  const piece = (own = {}) => cloud.thing({}, { annotations: own }, 'Piece');
  const resources = {
    network: {
      base: piece(),
      patches: [patch('status.atProvider.id', 'status.id', { type: 'ToCompositeFieldPath' })],
      connectionDetails:
        scope === 'LegacyCluster' ? [{ name: 'password', type: 'FromValue', value: 'open sesame' }] : [],
    },
    server: {
      base: piece({ [ANNOTATION.dependsOn]: 'network' }),
      patches: [patch('status.id', 'spec.forProvider.net')],
    },
    ...Object.fromEntries(Object.entries(more).map(([name, own]) => [name, piece(own)])),
  };
  const api = await rig.api({
    claim: false,
    spec: { scope },
    schema: SCHEMA_WITH_ID,
    annotations: { [ANNOTATION.deleteGrace]: grace, ...annotations },
    resources,
  });
  const name = `${rig.id}-shop`;
  const secret = scope === 'LegacyCluster' && {
    writeConnectionSecretToRef: { name: 'conn', namespace: rig.namespace },
  };
  const manifest = api.composite(name, { size: 1, ...secret }, { namespace, labels: { team: 'a' } });
  const allReleased = () => rig.list(releasedKindIn(namespace), `${LABEL.composite}=${name}`);
  /** Deletes the composite, and gives its ReleasedComposite once the grace has begun. */
  async function release(composite, policy?) {
    await rig.eventually(() => rig.delete(composite, policy));
    await rig.gone(composite);
    return rig.ready(await rig.eventually(async () => (await allReleased())[0] ?? false));
  }
  const { composite, composed } = await rig.provision(manifest);
  await rig.until(composed.server, ({ spec }) => !!spec.forProvider.net);
  const target = `xapp.${rig.group}/${name} -n ${rig.namespace}`;
  return { api, cloud, manifest, composite, composed, release, allReleased, target };
}

const uidsOf = (composed) => Object.values(composed).map(({ metadata }) => metadata.uid);

test.for(['Namespaced', 'Cluster', 'LegacyCluster'])(
  'the resources of a deleted %s composite keep running, and go back to its namesake unchanged',
  async (scope, { rig }) => {
    const { cloud, manifest, composite, composed, release } = await graceApi(rig, scope);
    const secrets = scope === 'LegacyCluster' ? [await rig.until(secretNamed('conn'))] : [];
    const { generation } = (await rig.get(composed.server)).metadata;
    await rig.collectorKnows();
    let current = composite;
    for (const policy of ['Background', 'Foreground']) {
      const released = await release(current, policy);
      expect(Date.parse(annotationOf(released, ANNOTATION.deleteAfter))).toBeGreaterThan(
        Date.now() + 50 * 60_000,
      );
      const back = await rig.provision(manifest);
      await rig.gone(released);
      expect(uidsOf(back.composed)).toEqual(uidsOf(composed));
      for (const object of [...Object.values(composed), ...secrets])
        expect(isOwnedBy(await rig.get(object), back.composite)).toBe(true);
      expect(back.composed.server.metadata.generation).toBe(generation);
      current = back.composite;
    }
    expect(await untouched(rig, ...Object.values(composed), ...secrets)).toBe(true);

    const released = await release(current);
    await rig.delete(released);
    await rig.gone(released, ...secrets);
    expect(cloud.destroyed).toEqual(['server', 'network']);
  },
);

test('the grace counts from when the name is free, and ends with the step and then an ordered teardown', async ({
  rig,
}) => {
  const more = { snapshot: { [ANNOTATION.beforeDelete]: 'true', [ANNOTATION.onOwnerDelete]: 'Release' } };
  const { api, cloud, composite, composed, allReleased } = await graceApi(rig, 'Namespaced', {
    grace: '2s',
    more,
  });
  await rig.addFinalizer(composite, 'example.org/audit');
  await rig.delete(composite);
  await rig.blocked(composite, 'ExternalFinalizer');
  expect(await allReleased()).toEqual([]);

  // It needs neither of them any more.
  await rig.delete(api.composition);
  const freed = Date.now();
  await rig.removeFinalizer(composite, 'example.org/audit');
  await rig.gone(...Object.values(composed));
  const released = (await rig.referee.history()).findLast(
    ({ object }) => object.kind === 'ReleasedComposite',
  ).object;
  // A deadline is in whole seconds.
  expect(Date.parse(annotationOf(released, ANNOTATION.deleteAfter))).toBeGreaterThan(freed + 1000);
  expect(cloud.destroyed).toEqual(['server', 'network']);
  await rig.ready(stepsOf(composite)[0].ref);
});

test('plan, delete, why and restore tell a tenant about the grace, and undo the delete', async ({ rig }) => {
  const { composite, composed, target } = await graceApi(rig, 'Namespaced');
  expect(await leafward(rig, `plan delete namespace/${rig.namespace}`)).toMatch(
    /destroyed +server.*warning: .* leaves no grace for XApp/s,
  );
  const tenant = await rig.user('tenant', [
    { apiGroups: [rig.group, `cloud.${rig.group}`], resources: ['*'], verbs: ['*'] },
    { apiGroups: ['leafward.dev'], resources: ['releasedcomposites'], verbs: ['get', 'list', 'watch'] },
  ]);
  expect(await leafward(rig, `delete ${target} --yes`)).toMatch(
    /released +network .*keeps running for 1h.*Done in/s,
  );
  await rig.gone(composite);
  await rig.eventually(async () =>
    expect(await leafward(tenant, `why ${target}`)).toMatch(
      /was deleted.* keeps running until \d.*leafward restore/s,
    ),
  );
  const again = await rig.leafward(`delete ${target} --yes`);
  expect(again).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('write releasedcomposite/') });

  expect(await leafward(tenant, `restore ${target}`)).toContain('restored');
  const back = await rig.get(composite);
  expect(back).toMatchObject({ metadata: { labels: { team: 'a' } }, spec: { size: 1 } });
  expect(uidsOf(await rig.composedOf(back))).toEqual(uidsOf(composed));
});

test('protection holds a composite without a claim, and its resources during the grace', async ({ rig }) => {
  const annotations = { [ANNOTATION.protectByDefault]: 'true' };
  const { cloud, composite, composed, release } = await graceApi(rig, 'Namespaced', { annotations });
  const namespace = { ...NAMESPACE, name: rig.namespace };
  for (const object of [composite, composed.network, namespace]) {
    await rig.until(object, (live) => !!labelOf(live, LABEL.held));
    await expect(rig.delete(object)).rejects.toThrow('protected');
  }
  const protect = (object, value) =>
    rig.patch(object, { metadata: { annotations: { [ANNOTATION.protected]: value } } });
  await protect(composite, 'false');
  const released = await release(composite);

  await protect(composed.network, 'true');
  await rig.until(released, (live) => !!labelOf(live, LABEL.held));
  await rig.patch(released, {
    metadata: { annotations: { [ANNOTATION.deleteAfter]: '2000-01-01T00:00:00Z' } },
  });
  await rig.blocked(released, 'Protected');
  expect(await untouched(rig, ...Object.values(composed))).toBe(true);
  await protect(composed.network, null);
  await rig.gone(released);
  expect(cloud.destroyed).toEqual(['server', 'network']);
});

test("an orphan delete needs no grace, and a namespace's delete leaves none", async ({ rig }) => {
  const { cloud, manifest, composite, composed, release, allReleased } = await graceApi(rig, 'Namespaced');
  await rig.collectorKnows();
  await rig.delete(composite, 'Orphan');
  await rig.gone(composite);
  for (const object of Object.values(composed))
    await rig.until(object, (live) => !live.metadata.ownerReferences);
  expect(await allReleased()).toEqual([]);
  for (const object of [composed.server, composed.network])
    await rig.delete(object).then(() => rig.gone(object));

  await release((await rig.provision(manifest)).composite);
  await rig.provision({ ...manifest, metadata: { ...manifest.metadata, name: 'other' } });
  const namespace = { ...NAMESPACE, name: rig.namespace };
  await rig.delete(namespace);
  await rig.gone(namespace);
  expect(cloud.external.size).toBe(0);
});

test('a forged ReleasedComposite reaches nothing outside its namespace, not even by way of restore', async ({
  rig,
}) => {
  const more = { snapshot: { [ANNOTATION.beforeDelete]: 'true' } };
  const { cloud, composite, composed } = await graceApi(rig, 'Cluster', { more });
  const { apiVersion, kind, metadata } = await rig.get(composite);
  // The chart's roles do not allow this, but a wildcard in the tenant's namespace does.
  const tenant = await rig.user('tenant', [{ apiGroups: ['leafward.dev'], resources: ['*'], verbs: ['*'] }]);
  const forge = (name, annotations) =>
    tenant.apply({
      ...releasedKindIn(rig.namespace),
      metadata: { name, labels: { [LABEL.composite]: metadata.name }, annotations },
      spec: {
        composite: { apiVersion, kind, name, uid: 'forged', spec: { size: 1 } },
        resourceRefs: Object.values(composed).map(refOf),
      },
    });

  const planted = await rig.ready(await forge(`${rig.id}-planted`));
  const { exitCode, stderr } = await rig.leafward(
    `restore releasedcomposite/${planted.metadata.name} -n ${rig.namespace} --yes`,
  );
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('which is cluster-scoped')]);
  expect(await rig.get({ apiVersion, kind, name: planted.metadata.name })).toBeUndefined();

  // It has the victim's name, resources and steps, and gets none of them.
  const steps = { [ANNOTATION.steps]: annotationOf({ metadata }, ANNOTATION.steps) };
  const namesake = await rig.ready(await forge(metadata.name, steps));
  await rig.patch(namesake, { spec: { resourceRefs: [] } });
  await tenant.delete(namesake);
  expect((await rig.blocked(namesake, 'BeforeDeleteFailed')).message).toContain('manifest is missing');
  await rig.patch(namesake, { metadata: { annotations: { [ANNOTATION.steps]: null } } });
  await tenant.delete(planted);
  await rig.gone(planted, namesake);
  for (const object of Object.values(composed))
    expect(isOwnedBy(await rig.get(object), composite)).toBe(true);
  expect([await untouched(rig, ...Object.values(composed)), cloud.external.size]).toEqual([true, 2]);
});

test.for(killPoints([4, 9], 14))(
  'restore stops the teardown after a grace, also when it is killed at write %i and run again',
  async (write, { rig }) => {
    const more = { snapshot: { [ANNOTATION.beforeDelete]: 'true', [ANNOTATION.onOwnerDelete]: 'Release' } };
    const it = await graceApi(rig, 'Namespaced', { more });
    it.cloud.behave('snapshot', { ready: false });
    const released = await it.release(it.composite);
    await rig.delete(released);
    await rig.blocked(released, 'BeforeDelete');
    // As Git would, someone has applied it again too late. It makes nothing while the old resources are there.
    const isApplied = write % 2 === 1;
    if (isApplied) {
      await rig.blocked(await rig.apply(it.manifest), 'Deleting');
      expect(await leafward(rig, `why ${it.target}`)).toMatch(
        /after its grace had ended.*snapshot .*leafward skip releasedcomposite/s,
      );
    }

    const restore = `restore ${it.target} --yes`;
    if (await killedAt(rig, restore, write)) await leafward(rig, restore);
    const back = await rig.ready(it.manifest);
    await rig.eventually(async () => expect(uidsOf(await rig.composedOf(back))).toEqual(uidsOf(it.composed)));
    expect([isPaused(back), await it.allReleased(), it.cloud.destroyed]).toEqual([false, [], []]);
    const tombstones = await rig.list({ apiVersion: 'leafward.dev/v1alpha1', kind: 'Tombstone' });
    expect(tombstones.filter(({ spec }) => spec.resource.namespace === rig.namespace)).toEqual([]);
  },
);
