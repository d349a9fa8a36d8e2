import { readFile } from 'node:fs/promises';
import { conditionOf } from '@leafward/model';
import { afterAll, beforeAll } from 'vitest';
import { parse } from 'yaml';
import { expect, test } from '../rig/index.ts';
import { startVault } from './services/vault.ts';
import {
  everythingSaid,
  failure,
  leafward,
  ofClaim,
  poll,
  remove,
  secretOf,
  tombstoneOf,
  use,
} from './support.ts';

let vault;
beforeAll(async () => {
  vault = await startVault();
});
afterAll(() => vault?.stop());

test('Archive hides every version, and restore brings back those that it hid', async ({ rig }) => {
  const { make } = await use(rig, vault);
  const path = `${rig.id}/agent`;
  const secret = await make('KVSecret', 'a', { path, generate: ['token'] }, { secret: 'out' });
  const { token } = await vault.read(path);
  expect(secret.spec.deletionPolicy).toBe('Archive');
  expect(await secretOf(rig, 'out')).toEqual({ token });
  for (const note of ['leaked', 'third'])
    await vault.api('POST', `/secret/data/${path}`, { data: { token, note } });
  await vault.api('POST', `/secret/delete/${path}`, { versions: [2] });
  const versions = () => Promise.all([1, 2, 3].map((version) => vault.read(path, version)));

  await remove(rig, secret);
  expect(await versions()).toEqual([undefined, undefined, undefined]);
  expect(await rig.get({ apiVersion: 'v1', kind: 'Secret', name: 'out' })).toBeUndefined();
  const tombstone = await tombstoneOf(rig, secret);
  expect(tombstone.spec).toMatchObject({
    outcome: 'Archived',
    external: { name: path, id: expect.any(String) },
  });

  await leafward(rig, `restore kvsecret/${secret.metadata.name}`);
  expect(await versions()).toEqual([{ token }, undefined, { token, note: 'third' }]);
  expect((await vault.metadata(path)).current_version).toBe(3);
  expect(await secretOf(rig, 'out')).toEqual({ token });
  await rig.gone(tombstone);
  expect(everythingSaid(rig)).not.toContain(token);
});

test('Delete destroys the metadata, and Retain and Orphan touch nothing', async ({ rig }) => {
  const { make, gate } = await use(rig, vault);
  const [doomed, ...kept] = await Promise.all(
    ['Delete', 'Retain', 'Orphan'].map((deletionPolicy) =>
      make('KVSecret', deletionPolicy.toLowerCase(), { generate: ['k'] }, { deletionPolicy }),
    ),
  );
  await remove(rig, doomed);
  expect(await vault.metadata(doomed.metadata.name)).toBeUndefined();
  expect(await tombstoneOf(rig, doomed)).toBeUndefined();

  gate.down();
  await remove(rig, ...kept);
  for (const object of kept) {
    expect(await vault.read(object.metadata.name)).toHaveProperty('k');
    expect((await tombstoneOf(rig, object)).spec.outcome).toBe('Retained');
  }
});

test("values from a Secret are put right, others' keys stay, and no version is written in vain", async ({
  rig,
}) => {
  const { make } = await use(rig, vault);
  const source = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'in' } };
  await rig.apply({ ...source, stringData: { key: 'first-välue' } });
  const secret = await make('KVSecret', 'a', { dataSecretRef: { namespace: rig.namespace, name: 'in' } });
  const path = secret.metadata.name;
  await poll(rig, secret);
  expect(await vault.read(path)).toEqual({ key: 'first-välue' });
  expect((await vault.metadata(path)).current_version).toBe(1);

  await vault.api('POST', `/secret/data/${path}`, { data: { key: 'drifted', theirs: 1 } });
  await poll(rig, secret);
  expect(await vault.read(path)).toEqual({ key: 'first-välue', theirs: 1 });
  expect(everythingSaid(rig)).not.toContain('first-välue');
});

test('versions that expire later count as live', async ({ rig }) => {
  const { make } = await use(rig, vault, { adoptUnmarked: true });
  const path = `${rig.id}-a`;
  await vault.api('POST', `/secret/metadata/${path}`, {
    delete_version_after: '10h',
    custom_metadata: { a: 'b' },
  });
  await vault.api('POST', `/secret/data/${path}`, { data: { k: 'theirs' } });
  const secret = await make('KVSecret', 'a', { generate: ['k'] });
  expect(await vault.read(path)).toEqual({ k: 'theirs' });
  expect((await vault.metadata(path)).custom_metadata).toEqual({
    a: 'b',
    'leafward.dev/owner': expect.stringMatching(`^object/${path}@`),
  });
  await remove(rig, secret);
  expect(await vault.read(path)).toBeUndefined();
});

test('a mount that is gone is not a secret that is gone', async ({ rig }) => {
  const { make, setCredential } = await use(rig, vault);
  await setCredential(vault.rootToken);
  const mount = `${rig.id}-kv`;
  await vault.api('POST', `/sys/mounts/${mount}`, { type: 'kv', options: { version: '2' } });
  const secret = await make(
    'KVSecret',
    'a',
    { mount, path: 'x', generate: ['k'] },
    { deletionPolicy: 'Delete' },
  );
  const move = async (from, to) => {
    const { migration_id } = (await vault.api('POST', '/sys/remount', { from, to })).data;
    const status = async () => (await vault.api('GET', `/sys/remount/status/${migration_id}`)).data;
    await rig.eventually(async () => (await status()).migration_info.status === 'success');
  };
  await move(mount, `${mount}-moved`);
  await rig.delete(secret);
  await failure(rig, secret, /404.*no handler for route/);

  await move(`${mount}-moved`, mount);
  await rig.gone(secret);
  expect(await vault.api('GET', `/${mount}/metadata/x`)).toBeUndefined();
});

test('a KV version 1 mount is refused before anything is written', async ({ rig }) => {
  const { resource, setCredential } = await use(rig, vault);
  await setCredential(vault.rootToken);
  await vault.api('POST', `/sys/mounts/${rig.id}`, { type: 'kv' });
  const secret = await rig.apply(resource('KVSecret', 'a', { mount: rig.id, generate: ['k'] }));
  await failure(rig, secret, /not the mount of a KV version 2 engine/);
  expect(await vault.api('GET', `/${rig.id}/?list=true`)).toBeUndefined();
  await remove(rig, secret);
});

test('a path stays a path', async ({ rig }) => {
  const { make, resource, gate } = await use(rig, vault);
  const dots = await rig.apply(resource('KVSecret', 'dots', { path: `${rig.id}/../other`, generate: ['k'] }));
  await failure(rig, dots, /has an empty, "\." or "\.\." segment/);
  expect(gate.requests.filter((request) => request.includes('other'))).toEqual([]);
  await remove(rig, dots);

  const name = `it's "a b"?x=1#%2e%2e`;
  await make('KVSecret', 'odd', { path: `${rig.id}/${name}`, generate: ['k'] });
  expect((await vault.api('GET', `/secret/metadata/${rig.id}?list=true`)).data.keys).toEqual([name]);
});

test('of two claims that race for a path one gets it, and the other never sees the value', async ({
  rig,
}) => {
  const { resource } = await use(rig, vault);
  const racers = await Promise.all(
    ['a', 'b'].map((team) =>
      rig.apply(
        resource(
          'KVSecret',
          team,
          { path: rig.id, generate: ['k'] },
          { metadata: ofClaim(team, 'app'), secret: team },
        ),
      ),
    ),
  );
  // A first try may fail only because the controller has yet to see the ProviderConfig.
  const isDecided = (live) => ['Available', 'NameTaken'].includes(conditionOf(live, 'Ready')?.reason);
  const outcomes = await Promise.all(racers.map((racer) => rig.until(racer, isDecided)));
  const won = outcomes.map(({ status }) => status.conditions.every(({ status }) => status === 'True'));
  expect(won.toSorted()).toEqual([false, true]);
  const loser = racers[won.indexOf(false)];
  expect(await rig.get({ apiVersion: 'v1', kind: 'Secret', name: won[0] ? 'b' : 'a' })).toBeUndefined();
  await remove(rig, loser);
  expect(await vault.read(rig.id)).toEqual(await secretOf(rig, won[0] ? 'a' : 'b'));
});

test('Kubernetes auth logs in once, and again when its token is revoked', async ({ rig }) => {
  const [{ cluster }] = parse(await readFile(rig.kubeconfig, 'utf8')).clusters;
  await rig.kubectl('create serviceaccount vault');
  await rig.kubectl(
    `create clusterrolebinding ${rig.id} --clusterrole=system:auth-delegator --serviceaccount=${rig.namespace}:vault`,
  );
  await vault.api('POST', `/sys/auth/${rig.id}`, { type: 'kubernetes' });
  await vault.api('POST', `/auth/${rig.id}/config`, {
    kubernetes_host: cluster.server,
    kubernetes_ca_cert: atob(cluster['certificate-authority-data']),
    disable_local_ca_jwt: true,
  });
  await vault.api('POST', `/auth/${rig.id}/role/leafward`, {
    bound_service_account_names: ['vault'],
    bound_service_account_namespaces: [rig.namespace],
    token_policies: ['leafward'],
  });
  const jwt = await rig.kubectl('create token vault');
  const kubernetesAuth = { mount: rig.id, role: 'leafward' };
  const { make, gate } = await use(rig, { ...vault, credential: jwt }, { kubernetesAuth });
  const secrets = await Promise.all(
    ['a', 'b', 'c'].map((name) => make('KVSecret', name, { generate: ['k'] })),
  );
  const logins = () => gate.requests.filter((request) => request.includes('/login ')).length;
  expect(logins()).toBe(1);

  await vault.api('POST', `/sys/leases/revoke-prefix/auth/${rig.id}`, { sync: true });
  await remove(rig, ...secrets);
  expect(logins()).toBe(2);
  expect(everythingSaid(rig)).not.toContain(jwt);
});

test("another server's answer is not taken for the thing being gone", async ({ rig }) => {
  const other = await startVault();
  rig.defer(() => other.stop());
  const { make, config } = await use(rig, vault);
  await use(rig, other, {}, `${rig.id}-other`);
  const secret = await make('KVSecret', 'a', { generate: ['token'] });
  const point = (name) => rig.patch(secret, { spec: { providerConfigRef: { name } } });

  await use(rig, other);
  await failure(rig, secret, /not found since the ProviderConfig was changed/);
  await use(rig, vault, config.spec);
  await rig.condition(secret, 'Synced', 'True');

  await point(`${rig.id}-other`);
  await failure(rig, secret, /not found since the ProviderConfig was changed/);
  expect(await other.metadata(secret.metadata.name)).toBeUndefined();
  await rig.delete(secret);
  await rig.condition(secret, 'Ready', 'False', 'Deleting');

  await point(rig.id);
  await rig.gone(secret);
  expect((await tombstoneOf(rig, secret)).spec.outcome).toBe('Archived');
});

test('a namespace that holds only the connection Secret can be deleted', async ({ rig }) => {
  const { resource } = await use(rig, vault);
  const namespace = await rig.apply({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: `${rig.id}-out` },
  });
  const manifest = resource('KVSecret', 'a', { generate: ['token'] }, { secret: 'out' });
  manifest.spec.writeConnectionSecretToRef.namespace = namespace.metadata.name;
  const secret = await rig.ready(await rig.apply(manifest));
  await rig.delete(namespace);
  await rig.gone(namespace);
  expect(await vault.read(secret.metadata.name)).toHaveProperty('token');
});
