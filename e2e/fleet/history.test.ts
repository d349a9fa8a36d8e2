import { readFile, writeFile } from 'node:fs/promises';
import { NAMESPACE, timestamp } from '@leafward/model';
import { admissionPolicy, DELETION_RECORD } from '@leafward/model/api';
import { parse } from 'yaml';
import { editAs, untouched } from '../lifecycle/support.ts';
import { expect, test } from '../rig/index.ts';
import { nameOf, report } from '../teardown/platform.ts';

const recordWrites = (rig) =>
  rig.audit.writesBy().filter(({ objectRef }) => objectRef.resource.endsWith('deletionrecords'));

const fatesIn = ({ resources }) =>
  Object.fromEntries(resources.map(({ resource, fate }) => [resource, fate]));

const recordsOf = async (cluster, what = '') => (await report(cluster, `history ${what}`.trim())).records;

const subject = { apiVersion: 'gone.example.org/v1', kind: 'Bucket', name: 'logs' };
const aged = (rig, days) => ({
  apiVersion: DELETION_RECORD.apiVersion,
  kind: DELETION_RECORD.kind,
  metadata: { name: `days-${days}` },
  spec: {
    time: timestamp(new Date(Date.now() - days * 86_400_000)),
    action: 'Delete',
    subject: { ...subject, uid: `${rig.id}-${days}` },
    cause: { reason: 'Deleted', message: 'Bucket logs was deleted' },
    resources: [{ ...subject, uid: `${rig.id}-${days}`, fate: 'destroyed' }],
  },
});

test('one write records a nested teardown, before its first delete, and configuration needs none', async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const named = (name) => ({ annotations: { 'crossplane.io/external-name': name } });
  const network = await rig.api({ kind: 'Net', claim: false, resources: { vpc: cloud.thing() } });
  const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: rig.namespace } };
  const resources = {
    db: cloud.thing({ forProvider: { password: 'hunter2' } }, named('orders-prod')),
    backup: cloud.thing({ deletionPolicy: 'Orphan' }),
    logs: cloud.thing({}, { annotations: { 'leafward.dev/on-owner-delete': 'Release' } }),
    network: { ...network.compositeKind, spec: {} },
    settings,
  };
  const [api, plain] = await Promise.all([
    rig.api({ resources }),
    rig.api({ kind: 'Site', resources: { settings } }),
  ]);
  const [shop, site] = await Promise.all([
    rig.provision(api.claim('shop')),
    rig.provision(plain.claim('site')),
  ]);

  cloud.behave('db', { delete: 'stuck' });
  for (const { claim } of [site, shop]) await rig.delete(claim);
  await rig.deleting(shop.composed.db);
  expect((await rig.leafward(`history -n ${rig.namespace}`)).stdout).toMatch(
    /Teardown of App \S+shop, not finished\n +because App \S+shop was deleted\n(.*\n)* +to be destroyed +db +Thing \S+ +external name orders-prod/,
  );
  cloud.behave('db', { delete: 'normal' });
  await rig.gone(shop.composite, site.composite);

  const [record, ...others] = await recordsOf(rig);
  expect(others).toEqual([]);
  expect(fatesIn(record)).toEqual({
    db: 'destroyed',
    backup: 'retained',
    logs: 'released',
    network: 'removed',
    vpc: 'destroyed',
    settings: 'removed',
  });
  // Kubernetes does not say who sent a delete.
  expect(Object.keys(record.cause).sort()).toEqual(['message', 'object', 'reason']);
  expect(record.unfinished).toBeUndefined();
  expect(recordWrites(rig)).toHaveLength(1);
  expect(rig.logs()).toMatch(/recorded the teardown of XApp .*orders-prod/);
  expect(JSON.stringify(record) + rig.logs()).not.toContain('hunter2');

  expect(await recordsOf(rig, nameOf(shop.claim))).toEqual([record]);
  expect((await recordsOf(rig, nameOf(shop.composed.db))).map(fatesIn)).toEqual([{ db: 'destroyed' }]);
  expect(await recordsOf(rig, nameOf(site.claim))).toEqual([]);
});

test('a record names the edit, the approval or the deadline, and a client only where it is known', async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const part = (name) =>
    `---\n${JSON.stringify(cloud.thing({}, { annotations: { 'gotemplating.fn.crossplane.io/composition-resource-name': name, 'gotemplating.fn.crossplane.io/ready': 'True' } }))}\n`;
  const compositionOf = (...always) => {
    const template = `${always.map(part).join('')}{{ if .observed.composite.resource.spec.queue }}\n${part('queue')}{{ end }}`;
    const input = {
      apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
      kind: 'GoTemplate',
      source: 'Inline',
      inline: { template },
    };
    return {
      spec: { pipeline: [{ step: 'render', functionRef: { name: 'function-go-templating' }, input }] },
    };
  };
  const annotations = { 'leafward.dev/delete-grace': '1s' };
  const api = await rig.api({ annotations, composition: compositionOf('db', 'cache') });
  const { claim, composite, composed } = await rig.provision(api.claim('shop', { queue: true }));

  await editAs(rig, 'argocd-controller', claim, [{ op: 'replace', path: '/spec/queue', value: false }]);
  await rig.gone(composed.queue);
  await rig.apply(rig.composition(compositionOf('db')));
  await rig.blocked(claim, 'PruneWithheld');
  await rig.leafward(`prune ${nameOf(composite)} --yes`);
  await rig.gone(composed.cache);
  await rig.delete(claim);
  await rig.gone(composite);

  const causes = Object.fromEntries((await recordsOf(rig)).map((it) => [it.resources[0].resource, it.cause]));
  expect(causes).toMatchObject({
    queue: {
      reason: 'Edited',
      message: `spec.queue of App ${rig.namespace}/shop was edited`,
      client: 'argocd-controller',
    },
    cache: { reason: 'Approved', object: { name: composite.metadata.name } },
    db: { reason: 'GraceEnded', object: { name: 'shop' } },
  });
});

test("a team reads its own namespace's history and no other's, which outlives the namespace", async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing() } });
  const other = { ...NAMESPACE, metadata: { name: `${rig.id}-other` } };
  const namespace = await rig.apply(other);
  const [ours, earlier, last] = await Promise.all([
    rig.provision(api.claim('ours')),
    ...['earlier', 'last'].map((name) =>
      rig.provision(api.claim(name, {}, { namespace: other.metadata.name })),
    ),
  ]);
  for (const { claim } of [ours, earlier]) await rig.delete(claim);
  await rig.gone(ours.composite, earlier.composite);

  const viewerOf = async (within) => {
    const viewer = await rig.user(
      'viewer',
      [{ apiGroups: [''], resources: ['pods'], verbs: ['list'] }],
      within,
    );
    await rig.kubectl(`create rolebinding view --clusterrole=view --user=viewer-${rig.id} -n ${within}`);
    await rig.eventually(() => viewer.list(DELETION_RECORD));
    return viewer;
  };
  const team = await viewerOf(rig.namespace);
  expect((await recordsOf(team)).map(({ claim }) => claim.name)).toEqual(['ours']);
  for (const where of ['-A', `-n ${other.metadata.name}`]) {
    const refusal = {
      exitCode: 1,
      stdout: '',
      stderr: expect.stringContaining('you may not read the history'),
    };
    expect(await team.leafward(`history ${where}`)).toMatchObject(refusal);
  }
  // A cluster-scoped object is looked for in the team's own namespace.
  const config = parse(await readFile(team.kubeconfig, 'utf8'));
  config.contexts[0].context.namespace = rig.namespace;
  await writeFile(team.kubeconfig, JSON.stringify(config));
  expect((await team.leafward(`history ${nameOf(ours.composed.db)}`)).stdout).toContain('destroyed');
  await expect(team.kubectl('delete deletionrecords --all')).rejects.toThrow('forbidden');

  await rig.delete(namespace);
  await rig.gone(namespace, last.composite);
  const kept = await recordsOf({ leafward: (args) => rig.leafward(args), namespace: other.metadata.name });
  expect(Object.fromEntries(kept.map(({ claim, cause }) => [claim.name, cause.reason]))).toEqual({
    earlier: 'Deleted',
    last: 'NamespaceDeleted',
  });
  // Whoever gets the name next is another team.
  await rig.apply(other);
  expect(await recordsOf(await viewerOf(other.metadata.name))).toEqual([]);
});

test('nothing goes while its record cannot be stored, and a record follows a change of policy', async ({
  rig,
}) => {
  const cloud = await rig.provider({ behaviour: () => ({ delete: 'failing' }) });
  const api = await rig.api({ resources: { db: cloud.thing() } });
  const { claim, composite, composed } = await rig.provision(
    api.claim('shop', { compositeDeletePolicy: 'Foreground' }),
  );
  const refusal = await rig.apply(
    admissionPolicy(rig.id, {
      matchConstraints: {
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': rig.namespace } },
        resourceRules: [
          {
            apiGroups: ['leafward.dev'],
            apiVersions: ['*'],
            resources: ['deletionrecords'],
            operations: ['CREATE'],
          },
        ],
      },
      validations: [{ expression: 'false', message: 'no room' }],
    }),
  );
  await rig.eventually(() =>
    expect(rig.kubectl('create --dry-run=server -f -', aged(rig, 0))).rejects.toThrow('no room'),
  );

  await rig.collectorKnows();
  await rig.delete(claim);
  await rig.eventually(async () =>
    expect((await rig.blocked(claim, 'Error')).message).toMatch(
      /record of this deletion cannot be stored.*no room/,
    ),
  );
  expect(await untouched(rig, composed.db)).toBe(true);
  for (const object of refusal) await rig.delete(object);

  await rig.blocked(claim, 'ProviderError');
  await rig.patch(composed.db, { spec: { deletionPolicy: 'Orphan' } });
  await rig.gone(composite);
  await rig.eventually(async () => expect((await recordsOf(rig)).map(fatesIn)).toEqual([{ db: 'retained' }]));
});

test('a record is dropped after its days, and --since looks back as far as it says', async ({ rig }) => {
  const [expired] = await rig.apply([31, 29, 1].map((days) => aged(rig, days)));
  await rig.gone(expired);
  const namesIn = async (what) => (await recordsOf(rig, what)).map(({ name }) => name);
  expect(await namesIn('bucket/logs')).toEqual(['days-1', 'days-29']);
  expect(await namesIn('--since 2d')).toEqual(['days-1']);
});
