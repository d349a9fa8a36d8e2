import { conditionOf, controllerRefTo, isDeleting, LABEL } from '@leafward/model';
import { CLAIM_ANCHOR } from '@leafward/model/api';
import { COLLECTOR_USER, expect, test } from '../rig/index.ts';
import {
  configMap,
  end,
  free,
  held,
  namespace,
  quiet,
  refused,
  removalOrder,
  untouched,
  usage,
} from './support.ts';

const SLOW = 'example.org/slow';

async function chainOfThree(rig, metadata = {}) {
  const [a, b, c] = await rig.apply([
    configMap('a', { finalizers: [SLOW], ...metadata }),
    configMap('b', metadata),
    configMap('c', metadata),
  ]);
  const usages = await rig.apply([
    usage('a-uses-b', { of: end(b), by: end(a), replayDeletion: true }),
    usage('b-uses-c', { of: end(c), by: end(b), replayDeletion: true }),
  ]);
  for (const each of usages) await rig.ready(each);
  return { a, b, c, usages };
}

test.for([
  ['ClusterUsage', 'protection.crossplane.io/v1beta1'],
  ['Usage', 'apiextensions.crossplane.io/v1alpha1'],
  ['Usage', 'apiextensions.crossplane.io/v1beta1'],
])(
  'a %s of %s holds until its user is gone, and a refused delete stays refused',
  async ([kind, apiVersion], { rig }) => {
    const widget = await rig.crd('Widget');
    const [used, user] = await rig.apply(['used', 'user'].map((name) => ({ ...widget, metadata: { name } })));
    const applied = await rig.apply(
      usage(rig.id, { of: end(used), by: end(user), replayDeletion: true }, kind, apiVersion),
    );
    const { metadata } = await rig.ready(applied);
    expect(metadata.annotations['crossplane.io/usage-details']).toBe('Widget/user uses Widget/used');
    expect(metadata.ownerReferences).toBeUndefined();
    expect((await rig.get(used)).metadata.labels[LABEL.inUse]).toBe('true');
    await refused(rig, used, `in-use: Widget user uses it, says ${kind} ${rig.id}`);

    await rig.delete(user);
    await rig.gone(applied);
    await quiet(rig);
    await untouched(rig, used);
    expect((await rig.get(used)).metadata.labels).toBeUndefined();
    await rig.delete(used);
  },
);

test('a hold label that is removed comes back, and the last Usage takes it away', async ({ rig }) => {
  const used = await rig.apply(configMap('used'));
  const [first, second] = await rig.apply(
    ['first', 'second'].map((name) => usage(name, { of: end(used), reason: `${name}\nline` })),
  );
  await Promise.all([rig.ready(first), rig.ready(second)]);
  await rig.patch(used, { metadata: { labels: null, annotations: null } });
  await held(rig, used);

  await rig.kubectl('delete usages.protection.crossplane.io first');
  await held(rig, used);
  await refused(rig, used, 'with reason "second\\nline"');
  await rig.kubectl('delete usages.protection.crossplane.io second');
  await rig.delete(used);
});

test('a selector waits for its match, and resolves once', async ({ rig }) => {
  const of = { apiVersion: 'v1', kind: 'ConfigMap', resourceSelector: { matchLabels: { role: 'db' } } };
  const applied = await rig.apply(usage('selects', { of, reason: 'needed' }));
  await rig.condition(applied, 'Ready', 'False', 'Unresolved');
  const [, match] = await rig.apply([
    configMap('other', { labels: { role: 'web' } }),
    configMap('match', { labels: { role: 'db' } }),
  ]);
  expect((await rig.ready(applied)).spec.of.resourceRef).toEqual({ name: 'match' });
  const earlier = await rig.apply(configMap('a-later-match', { labels: { role: 'db' } }));
  await rig.delete(earlier);
  await refused(rig, match, 'in-use');
});

test('a Usage that is edited lets go of what it named before', async ({ rig }) => {
  const before = await rig.apply(configMap('before'));
  const applied = await rig.ready(await rig.apply(usage('moves', { of: end(before), reason: 'needed' })));
  await rig.patch(applied, { spec: { of: { resourceRef: { name: 'after' } } } });
  await free(rig, before);
  await rig.condition(applied, 'Ready', 'False', 'Waiting');
  await held(rig, await rig.apply(configMap('after')));
});

test('a name with a slash holds nothing', async ({ rig }) => {
  const used = await rig.apply(configMap('used'));
  await rig.condition(
    await rig.apply(usage('odd', { of: end(configMap('used/more')), reason: 'odd' })),
    'Ready',
    'False',
  );
  await quiet(rig);
  expect((await rig.get(used)).metadata.resourceVersion).toBe(used.metadata.resourceVersion);
});

test('a Usage that cannot be enforced says why, and can be deleted', async ({ rig }) => {
  const cases = [
    [
      usage('scope', { of: end(namespace(rig.namespace)), reason: 'x' }),
      'spec.of: Namespace is cluster-scoped',
    ],
    [
      usage(rig.id, { of: end(configMap('x')), reason: 'x' }, 'ClusterUsage'),
      'spec.of: ConfigMap is namespaced',
    ],
    [
      usage('kind', { of: { ...end(configMap('x')), kind: 'Nothing' }, reason: 'x' }),
      'spec.of: the cluster does not serve',
    ],
    [
      usage('rights', { of: end(configMap('x')), by: { ...end(configMap('x')), kind: 'PodTemplate' } }),
      'forbidden',
    ],
  ];
  for (const [manifest, message] of cases) {
    const applied = await rig.condition(await rig.apply(manifest), 'Ready', 'False');
    expect(conditionOf(applied, 'Ready').message).toContain(message);
    await rig.delete(applied);
    await rig.gone(applied);
  }
  await expect(rig.apply(usage('bare', { of: end(configMap('x')) }))).rejects.toThrow(
    '"spec.by" or "spec.reason"',
  );
});

test('a chain and its Usages, deleted in one go and retried as Argo CD does, go in order', async ({
  rig,
}) => {
  const { a, b, c, usages } = await chainOfThree(rig);
  const deleteAll = () => Promise.allSettled([...usages, c, b, a].map((object) => rig.delete(object)));
  for (const object of [a, ...usages]) await rig.delete(object);
  for (const each of usages) await rig.condition(each, 'Ready', 'False', 'UserRemains');
  await deleteAll();
  await untouched(rig, b, c);

  await rig.removeFinalizer(a, SLOW);
  await rig.gone(usages[0]);
  await refused(rig, c, 'in-use');
  await rig.eventually(async () => (await deleteAll()) && !(await rig.get(c)));
  await rig.gone(...usages);
  expect(await removalOrder(rig, a, b, c)).toEqual(['a', 'b', 'c']);
});

test("when a hold ends, Leafward sends the collector's delete and does not wait for its back-off", async ({
  rig,
}) => {
  await rig.collectorKnows();
  const owner = await rig.apply(configMap('owner'));
  const { a, b, c } = await chainOfThree(rig, { ownerReferences: [controllerRefTo(owner)] });
  await rig.delete(owner, 'Foreground');
  await rig.deleting(a);
  // The back-off doubles from 5 ms. Until it has reached 10 s, the collector may well come first.
  const isRefusal = ({ verb, objectRef, responseStatus }) =>
    verb === 'delete' && objectRef.name === 'c' && responseStatus.code >= 400;
  await rig.eventually(() => rig.audit.writesBy(COLLECTOR_USER).filter(isRefusal).length >= 12);
  await untouched(rig, b, c);
  await rig.removeFinalizer(a, SLOW);
  await rig.gone(c, owner);
  expect(await removalOrder(rig, a, b, c, owner)).toEqual(['a', 'b', 'c', 'owner']);
  const isDelete = ({ verb, objectRef }) => verb === 'delete' && objectRef.resource === 'configmaps';
  await rig.eventually(() => rig.audit.writesBy().some(isDelete));
});

const pause = (rig, object, value) =>
  rig.patch(object, { metadata: { annotations: { 'crossplane.io/paused': value } } });

/** A release that uses a cluster, as a composed Usage with selectors says. */
async function releaseOnCluster(rig) {
  const cloud = await rig.provider();
  const select = (role) => ({
    apiVersion: cloud.apiVersion,
    kind: 'Thing',
    resourceSelector: { matchControllerRef: true, matchLabels: { role } },
  });
  const api = await rig.api({
    resources: {
      cluster: cloud.thing({}, { labels: { role: 'cluster' } }),
      release: cloud.thing({}, { labels: { role: 'release' } }),
      uses: usage(
        undefined,
        { of: select('cluster'), by: select('release') },
        'Usage',
        'apiextensions.crossplane.io/v1alpha1',
      ),
    },
  });
  return { cloud, api };
}

test('a composed Usage with selectors orders its siblings', async ({ rig }) => {
  const { cloud, api } = await releaseOnCluster(rig);
  const [one, two] = await Promise.all(['one', 'two'].map((name) => rig.provision(api.claim(name))));
  expect(two.composed.uses.spec.of.resourceRef.name).toBe(two.composed.cluster.metadata.name);
  cloud.behave('release', { delete: 300 });
  await rig.delete(one.claim);
  await rig.gone(one.composite, one.composed.uses);
  expect(cloud.destroyed).toEqual(['release', 'cluster']);
  await refused(rig, two.composed.cluster, 'in-use');
});

test('a hold that has ended with its user does not come back when the Usage is deleted', async ({ rig }) => {
  const { api } = await releaseOnCluster(rig);
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  await pause(rig, composite, 'true');
  await rig.blocked(composite, 'Paused');
  await rig.delete(composed.release);
  await free(rig, composed.cluster);
  await rig.until(composed.uses, (live) => conditionOf(live, 'Ready').reason === 'UserGone');
  await quiet(rig);
  const writes = () =>
    rig.audit.writesBy().filter((it) => it.objectRef.name === composed.cluster.metadata.name);
  const before = writes().length;

  await rig.delete(composed.uses);
  await rig.gone(composed.uses);
  await quiet(rig);
  expect(writes().slice(before)).toEqual([]);

  await pause(rig, composite, null);
  await held(rig, composed.cluster);
  await rig.delete(claim);
  await rig.gone(composite);
});

test('in a teardown that stands still, a composed Usage lets go with its user, and says so', async ({
  rig,
}) => {
  const { api } = await releaseOnCluster(rig);
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  await pause(rig, composite, 'true');
  await rig.blocked(composite, 'Paused');
  await rig.delete(claim);
  await rig.deleting(composite);
  await rig.delete(composed.release);
  await free(rig, composed.cluster);
  await rig.until(composed.uses, (live) => conditionOf(live, 'Ready').reason === 'UserGone');
  await untouched(rig, composed.cluster);
  await pause(rig, composite, null);
  await rig.gone(composite);
});

test('a composed Usage holds again when its user is made again', async ({ rig }) => {
  const { api } = await releaseOnCluster(rig);
  const { composed } = await rig.provision(api.claim('shop'));
  await rig.delete(composed.release);
  const { uid, ...name } = composed.release.metadata;
  await rig.until({ ...composed.release, metadata: name }, ({ metadata }) => metadata.uid !== uid);
  await quiet(rig);
  await refused(rig, composed.cluster, 'in-use');
});

test('a namespace with a chain of one kind empties in order, and waits for a user elsewhere', async ({
  rig,
}) => {
  // The namespace controller stops at "0-base", before it reaches any user.
  const [base, user, shared] = await rig.apply([configMap('0-base'), configMap('user'), configMap('shared')]);
  const elsewhere = `${rig.id}-elsewhere`;
  const [, outsider] = await rig.apply([
    namespace(elsewhere),
    configMap('outsider', { namespace: elsewhere }),
  ]);
  const ofShared = { ...end(shared), resourceRef: { name: 'shared', namespace: rig.namespace } };
  const across = {
    ...usage('', { of: ofShared, by: end(outsider) }),
    metadata: { name: 'across', namespace: elsewhere },
  };
  const usages = await rig.apply([usage('inside', { of: end(base), by: end(user) }), across]);
  for (const each of usages) await rig.ready(each);

  await rig.delete(namespace(rig.namespace));
  await rig.gone(user, base);
  expect(await removalOrder(rig, base, user)).toEqual(['user', '0-base']);
  await rig.until(namespace(rig.namespace), (live) =>
    JSON.stringify(live.status).includes(`${elsewhere}/outsider uses it`),
  );
  await untouched(rig, shared, outsider, usages[1]);
  await rig.delete(outsider);
  await rig.gone(shared);
});

test('a claim that is in use is still served in its terminating namespace', async ({ rig }) => {
  const api = await rig.api({ resources: { db: (await rig.provider()).thing() } });
  const { claim, composite } = await rig.provision(api.claim('shop'));
  const elsewhere = `${rig.id}-elsewhere`;
  const [, outsider] = await rig.apply([
    namespace(elsewhere),
    configMap('outsider', { namespace: elsewhere }),
  ]);
  const of = { ...end(claim), resourceRef: { name: 'shop', namespace: rig.namespace } };
  await rig.ready(
    await rig.apply({
      ...usage('', { of, by: end(outsider) }),
      metadata: { name: 'across', namespace: elsewhere },
    }),
  );

  await rig.delete(namespace(rig.namespace));
  await rig.eventually(async () => (await rig.list(CLAIM_ANCHOR)).every(isDeleting));
  await rig.patch(claim, { spec: { size: 'large' } });
  await rig.until(composite, ({ spec }) => spec.size === 'large');
  expect(rig.logs()).not.toContain('being terminated');
  await rig.delete(outsider);
  await rig.gone(claim, composite, namespace(rig.namespace));
});

test('Usages that form a ring do not keep a namespace for ever', async ({ rig }) => {
  const [a, b] = await rig.apply([configMap('a'), configMap('b')]);
  const usages = await rig.apply([
    usage('ab', { of: end(a), by: end(b) }),
    usage('ba', { of: end(b), by: end(a) }),
  ]);
  for (const each of usages) await rig.ready(each);
  rig.referee.allow('P3');
  await rig.delete(namespace(rig.namespace));
  await rig.gone(a, b, ...usages);
});
