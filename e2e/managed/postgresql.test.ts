import { afterAll, beforeAll } from 'vitest';
import { expect, test } from '../rig/index.ts';
import { startPostgres } from './services/postgres.ts';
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

let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

/** A role with a database that holds one row. */
async function shop(rig, make, options = {}, name = `${rig.id}-shop`) {
  const role = await make('Role', 'shop', { name }, { ...options, secret: 'login' });
  const database = await make('Database', 'shop', { name, ownerRef: { name: role.metadata.name } }, options);
  const login = async () => {
    const { username, password } = await secretOf(rig, 'login');
    return { user: username, password, database: name };
  };
  await postgres.sql("CREATE TABLE orders AS SELECT 'one' AS item", [], await login());
  return {
    name,
    role,
    database,
    login,
    orders: async (as) => postgres.sql('TABLE orders', [], as ?? (await login())),
  };
}

test('Archive shuts everyone out, and restore brings the rows back', async ({ rig }) => {
  const { name, role, database, login, orders } = await shop(rig, (await use(rig, postgres)).make);
  const before = await login();
  const [inside, elsewhere] = await Promise.all(
    [before, { ...before, database: 'postgres' }].map(postgres.connect),
  );
  await remove(rig, database);
  await expect(inside.query('SELECT 1')).rejects.toThrow();
  await expect(orders()).rejects.toThrow('not currently accepting connections');
  await remove(rig, role);
  await expect(elsewhere.query('SELECT 1')).rejects.toThrow();
  expect((await postgres.role(name)).rolcanlogin).toBe(false);

  // The role that it refers to comes back with it.
  await leafward(rig, `restore database.postgresql/${database.metadata.name}`);
  expect(await orders()).toEqual([{ item: 'one' }]);
  for (const password of [before.password, (await login()).password, postgres.credential]) {
    expect(everythingSaid(rig)).not.toContain(password);
  }
  expect(postgres.log()).not.toContain(before.password);
});

test('Delete drops a database that is in use, and its role waits for it', async ({ rig }) => {
  const { name, role, database, login } = await shop(rig, (await use(rig, postgres)).make, {
    deletionPolicy: 'Delete',
  });
  const session = await postgres.connect(await login());
  await rig.delete(role);
  expect(await rig.blocked(role, 'InUse')).toMatchObject({ kind: 'Database', name: database.metadata.name });
  await session.query('SELECT 1');
  await remove(rig, database);
  await rig.gone(role);
  expect([await postgres.database(name), await postgres.role(name)]).toEqual([undefined, undefined]);
});

test('Retain leaves the login working', async ({ rig }) => {
  const { role, database, login, orders } = await shop(rig, (await use(rig, postgres)).make, {
    deletionPolicy: 'Retain',
  });
  const before = await login();
  await remove(rig, database, role);
  expect(await orders(before)).toEqual([{ item: 'one' }]);
});

test('a role that owns an archived database cannot be dropped, and a change of policy ends the wait', async ({
  rig,
}) => {
  const { name, role, database } = await shop(rig, (await use(rig, postgres)).make, {
    metadata: UNPROTECTED,
  });
  await remove(rig, database);
  await rig.patch(role, { spec: { deletionPolicy: 'Delete' } });
  await rig.delete(role);
  await failure(rig, role, new RegExp(`2BP01.*owner of database ${name}`));
  await rig.patch(role, { spec: { deletionPolicy: 'Archive' } });
  await rig.gone(role);
  expect((await tombstoneOf(rig, role)).spec.outcome).toBe('Archived');
});

test("one team cannot adopt, enter or drop another's database by naming it", async ({ rig }) => {
  const { make, resource } = await use(rig, postgres, { adoptUnmarked: true });
  const { name, role, database, orders } = await shop(rig, make, { metadata: ofClaim('team-a', 'shop') });
  const theirs = { deletionPolicy: 'Delete', metadata: { ...ofClaim('team-b', 'shop'), ...UNPROTECTED } };
  const tryToTake = async (pattern) => {
    const copies = await rig.apply(
      ['Database', 'Role'].map((kind) => resource(kind, 'copy', { name }, theirs)),
    );
    for (const copy of copies) await failure(rig, copy, pattern);
    await remove(rig, ...copies);
  };
  await tryToTake(/already managed/);
  await make('Role', 'b', {}, { ...theirs, secret: 'b' });
  const { username, password } = await secretOf(rig, 'b');
  await expect(orders({ user: username, password, database: name })).rejects.toThrow('permission denied');

  await remove(rig, database, role);
  await tryToTake(/belongs to claim\/team-a\/shop/);
  // The claim that made it takes it up again, under any object name.
  await make('Database', 'again', { name }, { metadata: ofClaim('team-a', 'shop') });
  expect(await orders({ database: name })).toEqual([{ item: 'one' }]);
  expect(await tombstoneOf(rig, database)).toBeUndefined();
});

test('an unmarked database is adopted only where the ProviderConfig allows it', async ({ rig }) => {
  const { resource, config } = await use(rig, postgres);
  await postgres.sql(`CREATE DATABASE ${rig.id} OWNER leafward`);
  const [database, admin] = await rig.apply([
    resource('Database', 'a', { name: rig.id, connectionLimit: 5 }),
    resource('Role', 'a', { name: 'leafward' }, { secret: 'admin' }),
  ]);
  await failure(rig, database, /Leafward did not make it/);
  expect((await postgres.database(rig.id)).datconnlimit).toBe(-1);
  await rig.patch(config, { spec: { adoptUnmarked: true } });
  await rig.ready(database);
  expect((await postgres.database(rig.id)).datconnlimit).toBe(5);
  await failure(rig, admin, /the ProviderConfig's own role/);
  await remove(rig, admin);
});

test('names stay names', async ({ rig }) => {
  const { make, resource } = await use(rig, postgres);
  const odd = `${rig.id}"; DROP ROLE x; --'\\ ../$1`;
  const { role, database, orders } = await shop(rig, make, { deletionPolicy: 'Delete' }, odd);
  expect(await orders()).toEqual([{ item: 'one' }]);
  await remove(rig, database, role);
  expect([await postgres.database(odd), await postgres.role(odd)]).toEqual([undefined, undefined]);

  const long = await rig.apply(resource('Database', 'long', { name: 'é'.repeat(32) }));
  await failure(rig, long, /more than 63 bytes/);
  await remove(rig, long);
});

test('a database whose create was cut short is neither made twice nor left behind', async ({ rig }) => {
  const { resource, gate } = await use(rig, postgres);
  for (const [name, deleted] of [
    ['kept', false],
    ['deleted', true],
  ]) {
    gate.downAfter(/CREATE DATABASE/);
    const database = await rig.apply(resource('Database', name, {}, { deletionPolicy: 'Delete' }));
    await failure(rig, database, /cannot reach PostgreSQL/);
    const [draft] = gate.requests
      .findLast((request) => request.includes('CREATE'))
      .match(/leafward_draft_\w+/);
    const { oid } = await postgres.database(draft);
    if (deleted) await rig.delete(database);
    gate.up();
    await (deleted ? rig.gone(database) : rig.ready(database));
    expect(await postgres.database(draft)).toBeUndefined();
    expect((await postgres.database(database.metadata.name))?.oid).toBe(deleted ? undefined : oid);
  }
});

test('a password from a Secret follows it, and drift is repaired', async ({ rig }) => {
  const { make } = await use(rig, postgres);
  const setPassword = (password) =>
    rig.apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'pw' }, stringData: { password } });
  await setPassword("it's-first");
  const role = await make('Role', 'a', {
    passwordSecretRef: { namespace: rig.namespace, name: 'pw', key: 'password' },
  });
  const logIn = (password) => postgres.sql('SELECT 1', [], { user: role.metadata.name, password });
  await logIn("it's-first");
  await setPassword('zwëites');
  await postgres.sql(`ALTER ROLE "${role.metadata.name}" NOLOGIN`);
  await poll(rig, role);
  await logIn('zwëites');
  await expect(logIn("it's-first")).rejects.toThrow('password authentication failed');
});

test('deleting the connection Secret rotates a generated password', async ({ rig }) => {
  const { login, orders } = await shop(rig, (await use(rig, postgres)).make);
  const before = await login();
  await remove(rig, await rig.get({ apiVersion: 'v1', kind: 'Secret', name: 'login' }));
  expect(await orders()).toEqual([{ item: 'one' }]);
  await expect(orders(before)).rejects.toThrow('password authentication failed');
});

test('a connection Secret that moves takes the password along, and leaves no copy', async ({ rig }) => {
  const { role, login } = await shop(rig, (await use(rig, postgres)).make);
  const { password } = await login();
  const old = await rig.get({ apiVersion: 'v1', kind: 'Secret', name: 'login' });
  await rig.patch(role, { spec: { writeConnectionSecretToRef: { name: 'moved' } } });
  await rig.gone(old);
  expect((await secretOf(rig, 'moved')).password).toBe(password);
});
