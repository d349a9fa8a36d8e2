import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { NAMESPACE, refOf, SECRET, stepsOf } from '@leafward/model';
import { RELEASED_COMPOSITE } from '@leafward/model/api';
import { afterAll, beforeAll } from 'vitest';
import { parse } from 'yaml';
import { killedAt, killPoints } from '../faults/lab/killed.ts';
import { expect, ROOT, test } from '../rig/index.ts';
import { endJob } from '../rig/jobs.ts';
import { startGitea } from './services/gitea.ts';
import { startPostgres } from './services/postgres.ts';
import { startVault } from './services/vault.ts';
import { failure, leafward, remove, secretOf, UNPROTECTED } from './support.ts';

let [postgres, vault, gitea] = [];
beforeAll(async () => {
  [postgres, vault, gitea] = await Promise.all([startPostgres(), startVault(), startGitea()]);
});
afterAll(() => Promise.all([postgres, vault, gitea].map((service) => service?.stop())));

const apiVersionOf = (service) => `${service.group.replace('.', '.m.')}/v1alpha1`;

/** Makes a ProviderConfig of this kind, and gives a way to write twins that use it. */
async function use(rig, service, kind = 'ClusterProviderConfig') {
  const [apiVersion, name] = [apiVersionOf(service), rig.id];
  const secretRef = { name: service.group, key: 'value' };
  if (kind === 'ClusterProviderConfig') secretRef.namespace = rig.namespace;
  await rig.apply({
    ...SECRET,
    metadata: { name: service.group },
    data: { value: btoa(service.credential) },
  });
  const spec = { ...service.config(), credentials: { source: 'Secret', secretRef } };
  await rig.apply({ apiVersion, kind, metadata: { name }, spec });
  return (twin, metadata, forProvider, rest) => ({
    apiVersion,
    kind: twin,
    metadata: { namespace: rig.namespace, ...metadata },
    spec: { providerConfigRef: { kind, name }, forProvider, ...rest },
  });
}

async function otherNamespace(rig) {
  const name = `${rig.namespace}-other`;
  await rig.apply({ ...NAMESPACE, metadata: { name } });
  return name;
}

/** A namespaced API with a database and its owner, and a way to run SQL as that. */
async function databaseApi(rig, annotations?) {
  const twin = await use(rig, postgres);
  const name = `${rig.id}-shop`;
  const api = await rig.api({
    claim: false,
    spec: { scope: 'Namespaced' },
    annotations,
    resources: {
      role: twin('Role', {}, { name }, { writeConnectionSecretToRef: { name: 'login' } }),
      db: twin('Database', {}, { name, ownerSelector: { matchControllerRef: true } }),
    },
  });
  const sql = async (text) => {
    const { username, password } = await secretOf(rig, 'login');
    return postgres.sql(text, [], { user: username, password, database: name });
  };
  return { api, name, sql };
}

test('a namespaced composite has a database, which is archived with it and is back when it is', async ({
  rig,
}) => {
  const { api, name, sql } = await databaseApi(rig);
  const shop = api.composite('shop', {}, { namespace: rig.namespace });
  const { composite, composed } = await rig.provision(shop);
  await sql("CREATE TABLE orders AS SELECT 'one' AS item");
  expect(JSON.parse(composed.db.metadata.annotations['leafward.dev/external']).owner).toMatch(
    new RegExp(`^namespace/${rig.namespace}/composite/shop@\\w+\\.\\w+$`),
  );

  await remove(rig, composite);
  expect((await postgres.role(name)).rolcanlogin).toBe(false);
  await rig.provision(shop);
  expect(await sql('TABLE orders')).toEqual([{ item: 'one' }]);
});

test('twins refer to resources and Secrets of their own namespace, and can be restored', async ({ rig }) => {
  const [inVault, inGit] = [await use(rig, vault), await use(rig, gitea)];
  const other = await otherNamespace(rig);
  for (const namespace of [rig.namespace, other])
    await rig.apply({ ...SECRET, metadata: { name: 'source', namespace }, data: { from: btoa(namespace) } });
  const secret = await rig.ready(
    await rig.apply(inVault('KVSecret', { name: 'kv' }, { path: rig.id, dataSecretRef: { name: 'source' } })),
  );
  expect(await vault.read(rig.id)).toEqual({ from: rig.namespace });

  await gitea.addOrganization(rig.id);
  await rig.ready(
    await rig.apply(
      inGit('Repository', { name: 'repo' }, { owner: rig.id, name: rig.id, initializeWithReadme: true }),
    ),
  );
  const file = (namespace, reference) =>
    rig.apply(
      inGit(
        'File',
        { name: Object.keys(reference)[0].toLowerCase(), namespace },
        { path: 'a', content: namespace, ...reference },
      ),
    );
  await rig.blocked(await file(other, { repositoryRef: { name: 'repo' } }), 'NotReady');
  await rig.blocked(await file(other, { repositorySelector: {} }), 'NotReady');
  await rig.ready(await file(rig.namespace, { repositoryRef: { name: 'repo' } }));
  expect(await gitea.read(`${rig.id}/${rig.id}`, 'a')).toBe(rig.namespace);

  await remove(rig, secret);
  expect(await vault.read(rig.id)).toBeUndefined();
  await leafward(rig, `restore kvsecret.vault.m/kv -n ${rig.namespace}`);
  await expect(leafward(rig, `delete kvsecret/kv --yes -n ${rig.namespace}`)).rejects.toThrow(
    'can also mean',
  );
  expect(await vault.read(rig.id)).toEqual({ from: rig.namespace });
});

test("a tenant cannot take another namespace's role, by its name, by labels or by its record", async ({
  rig,
}) => {
  const twin = await use(rig, postgres);
  const theirs = await rig.ready(await rig.apply(twin('Role', { name: 'app' }, { name: rig.id })));
  const namespace = await otherNamespace(rig);
  const rules = [{ apiGroups: ['postgresql.m.leafward.dev'], resources: ['*'], verbs: ['*'] }];
  const tenant = await rig.user('tenant', rules, namespace);
  const record = {
    annotations: { 'leafward.dev/external': theirs.metadata.annotations['leafward.dev/external'] },
  };
  await remove(rig, theirs);

  const labels = { 'crossplane.io/claim-namespace': rig.namespace, 'crossplane.io/claim-name': 'app' };
  const mine = await tenant.apply(twin('Role', { name: 'app', namespace, labels }, { name: rig.id }));
  await failure(rig, mine, new RegExp(`belongs to namespace/${rig.namespace}/object/app`));
  await expect(tenant.patch(mine, { metadata: record })).rejects.toThrow("is Leafward's record");
  await expect(tenant.apply(twin('Role', { name: 'copy', namespace, ...record }, {}))).rejects.toThrow(
    "is Leafward's record",
  );
  expect((await postgres.role(rig.id)).rolcanlogin).toBe(false);
});

test("a tenant's ProviderConfig reaches no server by default, and has neither Leafward's identity nor others' Secrets", async ({
  rig,
}) => {
  const twin = await use(rig, vault, 'ProviderConfig');
  await failure(
    rig,
    await rig.apply(twin('KVSecret', { name: 'kv' }, { path: rig.id })),
    /"127.0.0.1:\d+" is not among .* --tenant-servers/,
  );
  expect(await vault.metadata(rig.id)).toBeUndefined();

  const config = (credentials) =>
    rig.apply({
      apiVersion: apiVersionOf(vault),
      kind: 'ProviderConfig',
      metadata: { name: 'own' },
      spec: { ...vault.config(), credentials },
    });
  await expect(config({ source: 'InjectedIdentity' })).rejects.toThrow('Unsupported value');
  await expect(
    config({ source: 'Secret', secretRef: { namespace: 'default', name: 'a', key: 'b' } }),
  ).rejects.toThrow('secretRef.namespace');
});

test("a namespace's delete waits for a protected twin, and keeps the tenant's credentials until the database is dropped", async ({
  rig: shared,
}) => {
  const rig = await shared.privatePlane();
  await rig.controller({ args: ['--tenant-servers', `127.0.0.1:${postgres.config().port}`] });
  const twin = await use(rig, postgres, 'ProviderConfig');
  const [name, destructive] = [rig.id, { deletionPolicy: 'Delete' }];
  const role = await rig.apply(
    twin(
      'Role',
      { name: 'app', ...UNPROTECTED },
      { name },
      { ...destructive, writeConnectionSecretToRef: { name: 'login' } },
    ),
  );
  const database = await rig.ready(
    await rig.apply(twin('Database', { name: 'app' }, { name, ownerRef: { name: 'app' } }, destructive)),
  );
  const namespace = { ...NAMESPACE, name: rig.namespace };
  await rig.until(namespace, ({ metadata }) => !!metadata.labels['leafward.dev/held']);
  // On a new control plane the admission policy may not be in force yet.
  await rig.eventually(() =>
    expect(rig.kubectl(`delete namespace ${rig.namespace} --dry-run=server`)).rejects.toThrow('protected'),
  );
  await expect(rig.delete(namespace)).rejects.toThrow('protected');

  await rig.patch(database, { metadata: UNPROTECTED });
  await rig.eventually(() => rig.delete(namespace));
  await rig.gone(database, role, namespace);
  expect(await postgres.sql('SELECT FROM pg_database WHERE datname = $1', [name])).toEqual([]);
  expect(await postgres.role(name)).toBeUndefined();
});

test('restore brings back a namespaced composite and its rows, after its grace and its teardown', async ({
  rig,
}) => {
  const { api, name, sql } = await databaseApi(rig, { 'leafward.dev/delete-grace': '1s' });
  const shop = api.composite('shop', { size: 3 }, { namespace: rig.namespace, labels: { team: 'a' } });
  await rig.provision(shop);
  await sql("CREATE TABLE orders AS SELECT 'one' AS item");

  const restore = `restore xapp.${rig.group}/shop -n ${rig.namespace}`;
  for (const write of killPoints([5], 6)) {
    const { composite, composed } = await rig.provision(shop);
    await remove(rig, composite);
    await rig.gone(...Object.values(composed));
    await rig.eventually(async () => (await rig.list(RELEASED_COMPOSITE)).length === 0);
    expect((await postgres.role(name)).rolcanlogin).toBe(false);

    if (await killedAt(rig, restore, write)) await leafward(rig, restore);
    expect(await rig.ready(shop)).toMatchObject({ metadata: { labels: { team: 'a' } }, spec: { size: 3 } });
    expect(Object.values(await rig.composedOf(shop)).map(refOf)).toEqual(Object.values(composed).map(refOf));
    expect(await sql('TABLE orders')).toEqual([{ item: 'one' }]);
  }
});

test('backup-job: the real pg_dump of the Job still finds the database and its password', async ({ rig }) => {
  const read = (name) => readFile(join(ROOT, 'examples/backup-job', name), 'utf8');
  await rig.apply({
    ...SECRET,
    metadata: { name: 'postgres' },
    stringData: { password: postgres.credential },
  });
  const provider = await read('provider.yaml');
  await rig.apply(
    provider.replace('5432', postgres.port).replace('namespace: default', `namespace: ${rig.namespace}`),
  );
  const [xrd] = await rig.apply(await read('platform.yaml'));
  await rig.condition(xrd, 'Established');
  const { composite, composed } = await rig.provision(parse(await read('store.yaml')));
  const { username: user, password } = await secretOf(rig, 'orders');
  await postgres.sql("CREATE TABLE orders AS SELECT 'two eggs' AS item", [], {
    user,
    password,
    database: user,
  });

  await rig.delete(composite);
  const job = await rig.until(stepsOf(composite)[0].ref);
  const [{ command, env }] = job.spec.template.spec.containers;
  const values = {};
  for (const { name, value, valueFrom: { secretKeyRef: key } = {} } of env)
    values[name] = key ? (await secretOf(rig, key.name))[key.key] : value;
  expect((await postgres.run(command[0], [], values)).stdout).toContain('two eggs');
  await endJob(rig, job, 'Complete');
  await rig.gone(composite, composed.database, job);
});
