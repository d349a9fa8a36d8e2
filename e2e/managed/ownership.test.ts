import { conditionOf, NAMESPACE } from '@leafward/model';
import { afterAll, beforeAll } from 'vitest';
import { backedUp } from '../faults/walk/backup.ts';
import { expect, test } from '../rig/index.ts';
import { startGitea } from './services/gitea.ts';
import { startPostgres } from './services/postgres.ts';
import { startVault } from './services/vault.ts';
import { asLegacy, failure, leafward, ofClaim, poll, remove, tombstoneOf, use } from './support.ts';

let gitea;
let vault;
let postgres;
beforeAll(async () => {
  [gitea, vault, postgres] = await Promise.all([startGitea(), startVault(), startPostgres()]);
  await gitea.addOrganization('team');
});
afterAll(() => Promise.all([gitea, vault, postgres].map((service) => service?.stop())));

const OWNER = 'leafward.dev/owner';
const markAt = async (path) => (await vault.metadata(path)).custom_metadata[OWNER];

/** An API whose claims keep a secret at `path`. */
async function secretApi(rig, path, annotations?) {
  const { resource, config } = await use(rig, vault, {}, path);
  const keys = { ...resource('KVSecret', 'keys', { path, generate: ['k'] }), metadata: {} };
  return { config, api: await rig.api({ annotations, resources: { keys } }) };
}

/** A namespace that can be given to someone else, and a claim in it. */
async function tenant(rig, api) {
  const namespace = { ...NAMESPACE, metadata: { name: `${rig.id}-tenant` } };
  await rig.apply(namespace);
  return {
    claim: api.claim('shop', {}, { namespace: namespace.metadata.name }),
    async giveAway() {
      await remove(rig, await rig.get(namespace));
      await rig.apply(namespace);
    },
  };
}

const refusedResourceOf = async (rig, claim) => {
  await rig.until(claim, ({ status }) => JSON.stringify(status).includes('its name is already taken'));
  return (await rig.composedOf(await rig.compositeOf(claim))).keys;
};

test('a namespace of the same name gets nothing that the last one archived, until an operator says so', async ({
  rig,
}) => {
  const { api } = await secretApi(rig, rig.id);
  const { claim, giveAway } = await tenant(rig, api);
  const first = await rig.provision(claim);
  const value = await vault.read(rig.id);
  await giveAway();
  await rig.gone(first.composite);

  const keys = await refusedResourceOf(rig, await rig.apply(claim));
  await failure(rig, keys, /of an earlier namespace.*leafward restore/);
  expect(conditionOf(await rig.get(keys), 'Ready').reason).toBe('NameTaken');
  expect(await vault.read(rig.id)).toBeUndefined();

  const restore = `restore app.${rig.group}/shop -n ${claim.metadata.namespace}`;
  expect((await rig.leafward(restore)).stderr).toContain('pass --yes');
  await leafward(rig, `${restore} --yes`);
  expect(await vault.read(rig.id)).toEqual(value);

  // From then on it is the new namespace's.
  const composite = await rig.compositeOf(await rig.ready(claim));
  await rig.delete(claim);
  await rig.gone(composite);
  await rig.provision(claim);
  expect(await vault.read(rig.id)).toEqual(value);
});

test('what outlives its namespace does not pass to the next one of that name', async ({ rig }) => {
  const { api } = await secretApi(rig, rig.id, { 'leafward.dev/delete-grace': '1h' });
  const { claim, giveAway } = await tenant(rig, api);
  const { composite, composed } = await rig.provision(claim);
  const mark = await markAt(rig.id);
  await remove(rig, await rig.get(claim));
  await giveAway();
  await poll(rig, composed.keys);
  await remove(rig, composite);

  await failure(rig, await refusedResourceOf(rig, await rig.apply(claim)), /of an earlier namespace/);
  expect([await markAt(rig.id), await vault.read(rig.id)]).toEqual([mark, undefined]);
});

test("two clusters leave each other's things alone, and a backup or adoptFromClusters moves them", async ({
  rig,
}) => {
  const other = await rig.privatePlane({ collector: false });
  await other.controller();
  const there = await use(other, postgres, {}, rig.id);
  const { make } = await use(rig, postgres);
  const database = await make('Database', 'db', { name: rig.id });
  const namesake = {
    ...there.resource('Database', 'db', { name: rig.id }),
    metadata: { name: database.metadata.name },
  };
  const refusal = await failure(other, await other.apply(namesake), /of another cluster/);
  await remove(other, await other.get(namesake));
  expect(await postgres.mayConnect('leafward', rig.id)).toBe(true);

  await other.patch(there.config, { spec: { adoptFromClusters: [refusal.match(/list "(\w+)"/)[1]] } });
  await other.ready(await other.apply(namesake));
  await poll(rig, database);
  await failure(rig, database, /of another cluster/);
  await remove(rig, database);
  expect(await postgres.mayConnect('leafward', rig.id)).toBe(true);

  // A claim with all that is beneath it, in a cluster where every UID is new.
  const { api } = await secretApi(rig, rig.id);
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  const value = await vault.read(rig.id);
  await use(other, vault, {}, rig.id);
  await other.apply({ ...NAMESPACE, metadata: { name: rig.namespace } });
  for (const object of [api.composition, api.xrd]) await other.client.create(backedUp(object, false));
  await other.condition(api.xrd, 'Offered');
  for (const object of [composed.keys, composite, claim])
    await other.eventually(() => other.client.create(backedUp(object, false)));
  const restored = await other.compositeOf(await other.ready(claim));
  await poll(rig, composed.keys);
  await failure(rig, composed.keys, /of another cluster/);
  await rig.delete(claim);
  await rig.gone(composite);
  expect(await vault.read(rig.id)).toEqual(value);

  // There it can be archived and taken up again like any other.
  await other.delete(claim);
  await other.gone(restored);
  expect(await vault.read(rig.id)).toBeUndefined();
  await other.provision(api.claim('shop'));
  expect(await vault.read(rig.id)).toEqual(value);
});

const comment = (type) => ({
  service: () => postgres,
  spec: (name) => ({ name }),
  setMark: (name, mark) => postgres.sql(`COMMENT ON ${type} ${name} IS '[leafward: ${mark}]'`),
  markOf: async (name) =>
    JSON.stringify(
      await postgres.sql(`SELECT description FROM pg_shdescription WHERE description LIKE $1`, [
        `%/${name}/%`,
      ]),
    ),
});
const KINDS = {
  Database: comment('DATABASE'),
  Role: comment('ROLE'),
  KVSecret: {
    service: () => vault,
    spec: (path) => ({ path, generate: ['k'] }),
    async setMark(path, mark) {
      const custom_metadata = { ...(await vault.metadata(path)).custom_metadata, [OWNER]: mark };
      await vault.api('POST', `/secret/metadata/${path}`, { custom_metadata });
    },
    markOf: markAt,
  },
  Repository: {
    service: () => gitea,
    spec: (name) => ({ owner: 'team', name }),
    setMark: (name, mark) =>
      gitea.api('PATCH', `/repos/team/${name}`, { description: `[leafward: ${mark}]` }),
    markOf: async (name) => (await gitea.repository(`team/${name}`)).description,
  },
};

test.for(Object.keys(KINDS))(
  'a %s with a mark of 0.1.0 is migrated, whether live or left behind',
  async (kind, { rig }) => {
    const { service, spec, setMark, markOf } = KINDS[kind];
    const { make, resource } = await use(rig, service());
    const metadata = ofClaim(rig.namespace, 'shop');
    const first = await make(kind, 'first', spec(rig.id), { metadata });
    const mark = await markOf(rig.id);
    await asLegacy(rig, first, (legacy) => setMark(rig.id, legacy));
    expect(await markOf(rig.id)).toBe(mark);

    await remove(rig, first);
    const legacy = `claim/${rig.namespace}/shop`;
    await setMark(rig.id, legacy);
    // Any cluster could have written that mark. Only a Tombstone shows that this one did.
    const again = await rig.apply(resource(kind, 'again', spec(rig.id), { metadata }));
    await rig.condition(again, 'Ready', 'False', 'NameTaken');
    await rig.patch(await tombstoneOf(rig, first), { spec: { external: { owner: legacy } } });
    await poll(rig, again);
    await rig.ready(again);
    expect(await markOf(rig.id)).toBe(mark);
  },
);
