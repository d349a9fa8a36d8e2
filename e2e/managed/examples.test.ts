import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { expect, ROOT, test } from '../rig/index.ts';
import { startGitea } from './services/gitea.ts';
import { startPostgres } from './services/postgres.ts';
import { startVault } from './services/vault.ts';
import { leafward, remove, secretOf, UNPROTECTED } from './support.ts';

let gitea;
let vault;
let postgres;
beforeAll(async () => {
  [gitea, vault, postgres] = await Promise.all([startGitea(), startVault(), startPostgres()]);
});
afterAll(() => Promise.all([gitea, vault, postgres].map((service) => service?.stop())));

const read = async (file) =>
  parseAllDocuments(await readFile(join(ROOT, 'examples', file), 'utf8')).map((document) => document.toJS());

/** Applies an example's ProviderConfigs, pointed at the test's servers, and then its APIs. */
async function install(rig, configFile, apiFiles, services) {
  for (const config of await read(configFile)) {
    const service = services.find(({ group }) => config.apiVersion.startsWith(group));
    const secretRef = { ...config.spec.credentials.secretRef, namespace: rig.namespace };
    const stringData = { [secretRef.key]: service.credential };
    await rig.apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name: secretRef.name }, stringData });
    const credentials = { ...config.spec.credentials, secretRef };
    await rig.apply({ ...config, spec: { ...config.spec, ...service.config(), credentials } });
  }
  const applied = await rig.apply((await Promise.all(apiFiles.map(read))).flat());
  for (const xrd of applied.filter(({ spec }) => spec.claimNames)) await rig.condition(xrd, 'Offered');
}

test('the fleet example', async ({ rig }) => {
  await gitea.addOrganization('fleet');
  await install(
    rig,
    'fleet/providers.yaml',
    ['fleet/tenant-api.yaml', 'fleet/cluster-api.yaml'],
    [gitea, vault],
  );
  const manifests = await read('fleet/claims.yaml');
  const [tenant, prod, staging] = await Promise.all(manifests.map((claim) => rig.provision(claim)));
  const repositoryOf = (kind, name) => `fleet/${kind}.${rig.namespace}.${name}`;
  const stateOf = async (name) => ({
    entry: await gitea.read(repositoryOf('tenant', 'acme'), `clusters/${name}.yml`),
    archived: (await gitea.repository(repositoryOf('cluster', name))).archived,
    token: (await vault.read(`${rig.namespace}/${name}/agent`))?.token,
  });
  const ARCHIVED = { entry: undefined, archived: true, token: undefined };
  const before = await stateOf('staging');
  expect(before).toEqual({
    entry: 'cluster: "staging"\nclasses: [common]\n',
    archived: false,
    token: expect.any(String),
  });
  const commit = await gitea.write(repositoryOf('cluster', 'staging'), 'app.yml', 'precious');

  for (const object of [tenant.claim, staging.claim, staging.composite, ...Object.values(staging.composed)]) {
    await rig.until(object, ({ metadata }) => 'leafward.dev/protected' in (metadata.labels ?? {}));
    await expect(rig.delete(object)).rejects.toThrow('protected');
  }
  const unprotectAndDelete = async (claim) => {
    await rig.patch(claim, { metadata: UNPROTECTED });
    await rig.eventually(() => rig.delete(claim));
  };
  await unprotectAndDelete(staging.claim);
  await rig.gone(staging.claim);
  expect(await stateOf('staging')).toEqual(ARCHIVED);

  // It comes back with its things, and its manifest can be applied to it again.
  await leafward(rig, `restore cluster.fleet/staging -n ${rig.namespace}`);
  expect(await stateOf('staging')).toEqual(before);
  const again = await rig.provision(manifests[2]);
  expect(await stateOf('staging')).toEqual(before);
  expect(await gitea.read(repositoryOf('cluster', 'staging'), 'app.yml', commit)).toBe('precious');

  for (const { claim } of [prod, again]) await rig.patch(claim, { metadata: UNPROTECTED });
  for (const { claim } of [prod, again]) rig.referee.depends(claim, tenant.composed.repository);
  await unprotectAndDelete(tenant.claim);
  await rig.gone(tenant.claim);
  expect([await rig.get(prod.claim), await rig.get(again.claim)]).toEqual([undefined, undefined]);
  expect([await stateOf('prod'), await stateOf('staging')]).toEqual([ARCHIVED, ARCHIVED]);
  expect((await gitea.repository(repositoryOf('tenant', 'acme'))).archived).toBe(true);
});

test('the PostgreSQL example', async ({ rig }) => {
  await install(rig, 'postgres/provider.yaml', ['postgres/api.yaml'], [postgres]);
  const [manifest] = await read('postgres/claim.yaml');
  const sql = (text) =>
    rig.eventually(async () => {
      const { username, port, ...login } = await secretOf(rig, 'orders-login');
      return postgres.sql(text, [], { ...login, port: Number(port), user: username });
    });
  const uidsOf = ({ composite, composed }) =>
    [composite, composed.role, composed.database].map((it) => it.metadata.uid);
  const first = await rig.provision(manifest);
  await sql("CREATE TABLE orders AS SELECT 'one' AS item");
  const login = await secretOf(rig, 'orders-login');
  await rig.collectorKnows();

  // Within the grace.
  for (const cascade of ['background', 'foreground']) {
    await rig.kubectl(`delete appdatabase orders --cascade=${cascade}`);
    expect(uidsOf(await rig.provision(manifest))).toEqual(uidsOf(first));
    expect(await secretOf(rig, 'orders-login')).toEqual(login);
  }

  // After it.
  await rig.kubectl('delete appdatabase orders');
  rig.referee.depends('database', 'role');
  await remove(rig, first.composite);
  expect(await postgres.mayConnect(login.username, login.database)).toBe(false);
  await rig.provision(manifest);
  expect(await sql('TABLE orders')).toEqual([{ item: 'one' }]);
});
