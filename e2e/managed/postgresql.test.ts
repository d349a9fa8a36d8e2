import { afterAll, beforeAll } from 'vitest';
import { expect, test } from '../rig/index.ts';
import { startPostgres } from './services/postgres.ts';
import {
  asLegacy,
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
async function shop(rig, make, options = {}, name = `${rig.id}-shop`, server = postgres) {
  const role = await make('Role', 'shop', { name }, { ...options, secret: 'login' });
  const database = await make('Database', 'shop', { name, ownerRef: { name: role.metadata.name } }, options);
  const login = async () => {
    const { username, password } = await secretOf(rig, 'login');
    return { user: username, password, database: name };
  };
  await server.sql("CREATE TABLE orders AS SELECT 'one' AS item", [], await login());
  return {
    name,
    role,
    database,
    login,
    orders: async (as) => server.sql('TABLE orders', [], as ?? (await login())),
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
  await expect(orders()).rejects.toThrow('permission denied for database');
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

/** A role that Leafward did not make. From version 16 on, CREATEROLE gives no power over it. */
async function stranger(server, name, more = '') {
  await server.sql(`CREATE ROLE ${name} LOGIN PASSWORD 'secret' ${more}`);
  return { user: name, password: 'secret' };
}

test("another role's session does not stall Archive, and restore gives its right back", async ({ rig }) => {
  const { name, database } = await shop(rig, (await use(rig, postgres)).make);
  const analyst = { ...(await stranger(postgres, rig.id)), database: name };
  await postgres.sql(`GRANT CONNECT ON DATABASE "${name}" TO ${rig.id}`);
  const sessions = await Promise.all([analyst, { database: name }].map(postgres.connect));
  await remove(rig, database);
  await expect(postgres.connect(analyst)).rejects.toThrow('permission denied');
  if (postgres.version < 16) await expect(sessions[0].query('SELECT 1')).rejects.toThrow();
  else
    await rig.eventually(() => everythingSaid(rig).includes(`may not end the open sessions of ${rig.id};`));
  // It may be a backup.
  await sessions[1].query('SELECT 1');

  await leafward(rig, `restore database.postgresql/${database.metadata.name}`);
  await postgres.sql('SELECT 1', [], analyst);
  await Promise.all(sessions.map((session) => session.end()));
});

test("Delete ends another role's session, or says what that takes and finishes when it can", async ({
  rig,
}) => {
  const admin = await stranger(postgres, `${rig.id}_admin`, 'CREATEDB CREATEROLE');
  const { make } = await use(rig, { ...postgres, credential: admin.password }, { username: admin.user });
  const { name, database } = await shop(rig, make, { deletionPolicy: 'Delete' });
  const analyst = { ...(await stranger(postgres, rig.id)), database: name };
  await postgres.sql(`GRANT CONNECT ON DATABASE "${name}" TO ${rig.id}`);
  const [, superuser] = await Promise.all([analyst, { database: name }].map(postgres.connect));
  await rig.delete(database);
  const message = await failure(rig, database, /sessions of root/);
  expect(message.includes(`sessions of root, ${rig.id};`)).toBe(postgres.version >= 16);
  await expect(postgres.connect(analyst)).rejects.toThrow('permission denied');

  if (postgres.version >= 16) await postgres.sql(message.match(/GRANT .*/)[0]);
  await superuser.end();
  await rig.gone(database);
  expect(await postgres.database(name)).toBeUndefined();
});

test("Leafward keeps no role's rights, and gives up those that 0.1.0 kept", async ({ rig }) => {
  const { name, role, database } = await shop(rig, (await use(rig, postgres)).make);
  const hasRights = async () =>
    (await postgres.sql(`SELECT pg_has_role('leafward', $1, 'USAGE') AS has`, [name]))[0].has;
  expect(await hasRights()).toBe(false);
  await remove(rig, database);
  expect(await hasRights()).toBe(false);

  await asLegacy(rig, role, async (mark) => {
    await postgres.sql(
      `GRANT "${name}" TO CURRENT_USER; COMMENT ON ROLE "${name}" IS '[leafward: ${mark}]'`,
      [],
      { user: 'leafward', password: postgres.credential },
    );
    expect(await hasRights()).toBe(true);
  });
  expect(await hasRights()).toBe(false);
});

test('a server that refuses a SCRAM verifier, as Neon does, is sent the password', async ({ rig }) => {
  const { make, gate } = await use(rig, postgres);
  const message = (type, body) =>
    Buffer.concat([Buffer.from(type), Buffer.from([0, 0, 0, body.length + 4]), Buffer.from(body)]);
  const refusal =
    'Received HTTP code 400 from control plane: {"error":"Neon only supports being given plaintext passwords"}';
  const reply = Buffer.concat([message('E', `SERROR\0CXX000\0M${refusal}\0\0`), message('Z', 'I')]);
  gate.intercept = (request) => (request.includes("PASSWORD 'SCRAM") ? reply : undefined);
  const { login, orders } = await shop(rig, make);
  expect(await orders()).toEqual([{ item: 'one' }]);
  expect(everythingSaid(rig)).not.toContain((await login()).password);
});

/** For what concerns a whole server. */
async function ownServer(rig) {
  const server = await startPostgres();
  rig.defer(() => server.stop());
  return server;
}

test('the owner can use the schema public where it belongs to the administrators, as on Azure', async ({
  rig,
}) => {
  const server = await ownServer(rig);
  await server.sql(
    'CREATE ROLE azure_pg_admin ROLE leafward; ALTER DATABASE template0 ALLOW_CONNECTIONS true',
  );
  await server.sql('ALTER SCHEMA public OWNER TO azure_pg_admin', [], { database: 'template0' });
  const { orders } = await shop(rig, (await use(rig, server)).make, {}, undefined, server);
  expect(await orders()).toEqual([{ item: 'one' }]);
});

test('pg_dumpall and pg_upgrade work with archived databases, also with those that 0.1.0 archived', async ({
  rig,
}) => {
  const server = await ownServer(rig);
  // A hosted server has no superuser, and is backed up by a role like this.
  await server.sql('GRANT pg_read_all_data TO leafward');
  const admin = { user: 'leafward', password: server.credential };
  const old = { user: 'old', password: 'secret', database: 'old' };
  for (const text of [
    `CREATE ROLE old LOGIN PASSWORD 'secret'`,
    'GRANT old TO CURRENT_USER',
    'CREATE DATABASE old OWNER old',
    'REVOKE ALL ON DATABASE old FROM PUBLIC',
  ])
    await server.sql(text, [], admin);
  await server.sql(`CREATE TABLE orders AS SELECT 'archived long ago' AS item`, [], old);
  await server.sql(
    `COMMENT ON DATABASE old IS '[leafward: object/${rig.id}-old]'; ALTER DATABASE old ALLOW_CONNECTIONS false`,
    [],
    admin,
  );
  expect(await server.dumpAll()).not.toContain('archived long ago');

  // No object and no Tombstone names it: the ProviderConfig is enough.
  const { make, config } = await use(rig, server);
  await rig.eventually(async () => (await server.database('old')).datallowconn);
  await expect(server.connect(old)).rejects.toThrow('permission denied');
  const { role, database, login } = await shop(rig, make, {}, undefined, server);
  await server.sql(`INSERT INTO orders VALUES ('archived just now')`, [], await login());
  await remove(rig, database, role);
  for (const dump of [await server.dumpAll(), await server.dumpAll(admin.user, admin.password)])
    expect(dump).toMatch(/archived long ago[\s\S]*archived just now/);

  await rig.patch(config, { spec: { adoptFromClusters: ['legacy'] } });
  const back = await make('Database', 'old', { name: 'old' });
  expect(await server.sql('TABLE orders', [], old)).toEqual([{ item: 'archived long ago' }]);
  await remove(rig, back);
  expect(await server.checkUpgrade()).toContain('Clusters are compatible');
});

test('an outage is one cause with every claim under it, and what was archived is on record', async ({
  rig,
}) => {
  const { gate, resource } = await use(rig, postgres);
  const role = {
    base: resource('Role', '', {}, { metadata: { name: undefined } }),
    patches: [{ fromFieldPath: 'spec.role', toFieldPath: 'spec.forProvider.name' }],
  };
  const api = await rig.api({ resources: { role } });
  const trees = await Promise.all(
    ['a', 'b', 'c'].map((name) => rig.provision(api.claim(name, { role: `${rig.id}-${name}` }))),
  );
  const pollAll = () => Promise.all(trees.map(({ composed }) => poll(rig, composed.role)));
  const check = () => rig.leafward(`status -n ${rig.namespace} --check`);

  gate.down();
  await pollAll();
  for (const { claim } of trees) await rig.blocked(claim, 'ProviderError');
  expect(await rig.kubectl(`get apps.${rig.group} a`)).toMatch(/True +True +Blocked:ProviderError/);
  await rig.eventually(async () => {
    const { exitCode, stdout } = await check();
    expect(stdout).toMatch(new RegExp(`^Failing ProviderConfig ${rig.id}: .*\\[3 claims, for .*\\]\\n`));
    expect([exitCode, stdout.split('\n').at(-1)]).toEqual([
      3,
      expect.stringContaining('1 cause needs attention'),
    ]);
  });
  gate.up();
  await pollAll();
  await rig.eventually(async () => (await check()).exitCode === 0);

  await rig.delete(trees[0].claim);
  await rig.gone(trees[0].composite);
  expect(await leafward(rig, `history -n ${rig.namespace}`)).toMatch(
    new RegExp(`archived +role +Role \\S+ +external name ${rig.id}-a$`),
  );
});
