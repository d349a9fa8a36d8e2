import { afterAll, beforeAll } from 'vitest';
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
  UNPROTECTED,
  use,
} from './support.ts';

// What all providers share, shown on Vault.
let vault;
beforeAll(async () => {
  vault = await startVault();
});
afterAll(() => vault?.stop());

const KEY = { generate: ['k'] };
const DELETE = { deletionPolicy: 'Delete' };
const dataOf = (object) => vault.read(object.metadata.name);
const nameOf = (object) => `kvsecret/${object.metadata.name}`;
const writesTo = (gate) => gate.requests.filter((request) => !request.startsWith('GET'));

test('a create costs three writes, and a look at a settled resource none', async ({ rig }) => {
  const { make, gate, setCredential } = await use(rig, vault);
  const secret = await make('KVSecret', 'a', KEY);
  const writes = () => rig.audit.writesBy().filter(({ objectRef }) => objectRef.resource === 'kvsecrets');
  await rig.eventually(() => expect(writes()).toHaveLength(3));
  expect(gate.requests).toHaveLength(6);

  // A change of the credentials makes it look again, as a poll does.
  await setCredential(`${vault.credential}\n`);
  await rig.eventually(() => gate.requests.length >= 8);
  await poll(rig, secret);
  await rig.eventually(() => expect(writes()).toHaveLength(4));
  expect(writesTo(gate)).toHaveLength(2);
});

test('a delete waits for a service that is down, and for the right token, and then finishes by itself', async ({
  rig,
}) => {
  const { make, gate, setCredential } = await use(rig, vault);
  const secret = await make('KVSecret', 'a', KEY, DELETE);
  // The controller must have dropped the right token before the service is back, or the delete would go through.
  await setCredential('hvs.not-the-token');
  await failure(rig, secret, /Vault answered 403/);
  gate.down();
  await rig.delete(secret);
  await rig.condition(secret, 'Ready', 'False', 'Deleting');
  await failure(rig, secret, /cannot reach Vault at http:\/\/127\.0\.0\.1/);
  expect(await rig.blocked(secret, 'ProviderError')).not.toHaveProperty('message');
  gate.up();
  await failure(rig, secret, /Vault answered 403/);
  const { exitCode, stderr } = await rig.leafward(`retry ${nameOf(secret)}`);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('Vault answered 403')]);
  expect(await dataOf(secret)).toBeDefined();

  await setCredential(vault.credential);
  await rig.gone(secret);
  expect(await dataOf(secret)).toBeUndefined();
  expect(everythingSaid(rig)).not.toMatch(/hvs\./);
});

test("nothing is deleted while someone else's finalizer is there, or while paused", async ({ rig }) => {
  const { make, gate } = await use(rig, vault);
  const secret = await make('KVSecret', 'a', KEY, DELETE);
  await rig.addFinalizer(secret, 'example.org/backup');
  await rig.delete(secret);
  expect((await rig.blocked(secret, 'ExternalFinalizer')).message).toContain('example.org/backup');
  await rig.patch(secret, { metadata: { annotations: { 'crossplane.io/paused': 'true' } } });
  await rig.removeFinalizer(secret, 'example.org/backup');
  await rig.condition(secret, 'Synced', 'False', 'ReconcilePaused');
  expect(writesTo(gate)).toHaveLength(2);

  await rig.patch(secret, { metadata: { annotations: { 'crossplane.io/paused': null } } });
  await rig.gone(secret);
  expect(await dataOf(secret)).toBeUndefined();
});

test('the policy Delete is protected by default, even on an object that is already terminating', async ({
  rig,
}) => {
  const { make, gate } = await use(rig, vault);
  const secret = await make('KVSecret', 'a', KEY);
  gate.down();
  await rig.delete(secret);
  await rig.patch(secret, { spec: DELETE });
  await rig.blocked(secret, 'Protected');
  gate.up();
  await poll(rig, secret);
  expect(await dataOf(secret)).toBeDefined();

  await rig.patch(secret, { metadata: UNPROTECTED });
  await rig.gone(secret);
  expect(await vault.metadata(secret.metadata.name)).toBeUndefined();
});

test.for([/^POST \/v1\/secret\/metadata/, /^POST \/v1\/secret\/data/])(
  'what was made by %s is found again although the reply was lost',
  async (request, { rig }) => {
    const { resource, gate } = await use(rig, vault);
    for (const [name, deleted] of [
      ['kept', false],
      ['deleted', true],
    ]) {
      gate.downAfter(request);
      const secret = await rig.apply(resource('KVSecret', name, KEY, DELETE));
      await failure(rig, secret, /cannot reach/);
      if (deleted) await rig.delete(secret);
      gate.up();
      await (deleted ? rig.gone(secret) : rig.ready(secret));
      expect((await vault.metadata(secret.metadata.name))?.current_version).toBe(deleted ? undefined : 1);
    }
  },
);

test('a thing that has vanished is made again for a live object, and never for a deleted one', async ({
  rig,
}) => {
  const { make, gate } = await use(rig, vault);
  const secret = await make('KVSecret', 'a', KEY, { secret: 'out' });
  const destroy = () => vault.api('DELETE', `/secret/metadata/${secret.metadata.name}`);
  await destroy();
  await poll(rig, secret);
  expect(await dataOf(secret)).toEqual(await secretOf(rig, 'out'));

  gate.down();
  await rig.delete(secret);
  // Until the controller has seen the delete, it would be right to make the thing again.
  await rig.condition(secret, 'Ready', 'False', 'Deleting');
  await destroy();
  const before = writesTo(gate).length;
  gate.up();
  await rig.gone(secret);
  expect(writesTo(gate)).toHaveLength(before);
  expect(await tombstoneOf(rig, secret)).toBeUndefined();
});

test('managementPolicies limit what is done', async ({ rig }) => {
  const { resource, gate } = await use(rig, vault, { adoptUnmarked: true });
  const secret = await rig.apply(
    resource('KVSecret', 'a', KEY, { ...DELETE, managementPolicies: ['Observe'], secret: 'out' }),
  );
  await failure(rig, secret, /does not exist, and spec.managementPolicies does not allow Create/);
  await vault.api('POST', `/secret/data/${secret.metadata.name}`, { data: { k: 'theirs' } });
  await rig.ready(secret);
  expect(await secretOf(rig, 'out')).toEqual({ k: 'theirs' });
  await rig.patch(secret, { spec: { managementPolicies: [] } });
  await rig.condition(secret, 'Synced', 'False', 'ReconcilePaused');
  await rig.patch(secret, { spec: { managementPolicies: ['Observe'] } });
  await remove(rig, secret);
  expect(writesTo(gate)).toEqual([]);
});

test('an edit cannot point an object at another thing and leave the first behind', async ({ rig }) => {
  const { make } = await use(rig, vault);
  const secret = await make('KVSecret', 'a', KEY, DELETE);
  await rig.patch(secret, { spec: { forProvider: { path: `${rig.id}-other` } } });
  await failure(rig, secret, /stands for ".*-a" \(mount secret\) and cannot become ".*-other"/);
  await remove(rig, secret);
  expect([await dataOf(secret), await vault.metadata(`${rig.id}-other`)]).toEqual([undefined, undefined]);
});

test('a second object for the same thing waits, and its delete leaves the thing alone', async ({ rig }) => {
  const { make, resource } = await use(rig, vault);
  const metadata = { ...ofClaim(rig.namespace, 'app'), ...UNPROTECTED };
  const first = await make('KVSecret', 'a', { ...KEY, path: rig.id }, { metadata });
  const second = await rig.apply(
    resource('KVSecret', 'b', { ...KEY, path: rig.id }, { ...DELETE, metadata }),
  );
  await failure(rig, second, new RegExp(`already managed by KVSecret ${first.metadata.name}`));
  await remove(rig, second);
  expect(await vault.read(rig.id)).toBeDefined();
});

test('release lets a stuck object go, records it, and restore takes the thing up again', async ({ rig }) => {
  const { make, gate } = await use(rig, vault);
  const secret = await make('KVSecret', 'a', KEY, { ...DELETE, secret: 'out' });
  const value = await dataOf(secret);
  expect((await rig.leafward(`release ${nameOf(secret)} --yes`)).stderr).toContain('is not being deleted');
  gate.down();
  await rig.delete(secret);
  await failure(rig, secret, /cannot reach/);
  expect((await rig.leafward(`release ${nameOf(secret)}`)).stderr).toContain('pass --yes');

  await leafward(rig, `release ${nameOf(secret)} --yes`);
  await rig.gone(secret, { apiVersion: 'v1', kind: 'Secret', name: 'out' });
  const tombstone = await tombstoneOf(rig, secret);
  expect(tombstone.spec.outcome).toBe('Released');

  gate.up();
  await leafward(rig, `restore tombstone/${tombstone.metadata.name}`);
  expect(await secretOf(rig, 'out')).toEqual(value);
});

test('restore replaces an object that is stuck in its delete, and says if the thing was gone', async ({
  rig,
}) => {
  const { make, gate } = await use(rig, vault);
  const [intact, lost] = await Promise.all(['a', 'b'].map((name) => make('KVSecret', name, KEY, DELETE)));
  const value = await dataOf(intact);
  await rig.addFinalizer(lost, 'example.org/backup');
  gate.down();
  await Promise.all([rig.delete(intact), rig.delete(lost)]);
  expect((await rig.leafward(`restore ${nameOf(lost)} --yes`)).stderr).toContain('example.org/backup');
  await rig.removeFinalizer(lost, 'example.org/backup');
  await vault.api('DELETE', `/secret/metadata/${lost.metadata.name}`);

  const restoring = [intact, lost].map((object) => leafward(rig, `restore ${nameOf(object)} --yes`));
  await rig.gone(intact, lost);
  gate.up();
  const [kept, remade] = await Promise.all(restoring);
  expect(kept).toMatch(/restored/);
  expect(remade).toMatch(/no longer existed/);
  expect(await dataOf(intact)).toEqual(value);
  expect((await rig.ready(intact)).metadata.deletionTimestamp).toBeUndefined();
});

test('the flags of run set the default policy, the default protection and the poll', async ({
  rig: shared,
}) => {
  const rig = await shared.privatePlane({ collector: false });
  await rig.controller({
    args: ['--default-deletion-policy=Delete', '--protect=none', '--poll-interval=200ms'],
  });
  const { make, gate } = await use(rig, vault);
  const secret = await make('KVSecret', 'a', KEY, { secret: 'out' });
  expect(secret.spec.deletionPolicy).toBe('Delete');
  await rig.referee.idle(() => {
    const before = gate.requests.length;
    return rig.eventually(() => gate.requests.length > before + 10);
  });
  expect(writesTo(gate)).toHaveLength(2);
  await remove(rig, secret);
  expect(await vault.metadata(secret.metadata.name)).toBeUndefined();
});
