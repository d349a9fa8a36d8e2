import { afterAll, beforeAll } from 'vitest';
import { killedAt, killPoints } from '../faults/lab/killed.ts';
import { expect, test, WRITE_VERBS } from '../rig/index.ts';
import { startVault } from './services/vault.ts';
import { failure, leafward, remove, UNPROTECTED, use } from './support.ts';

let vault;
beforeAll(async () => {
  vault = await startVault();
});
afterAll(() => vault?.stop());

const GRACE = { 'leafward.dev/delete-grace': '1h' };

/** An API whose claims have two secrets. `first` is deleted before `second`. */
async function secretsApi(rig, annotations, spec = {}) {
  const { resource, gate } = await use(rig, vault);
  const secret = (name, metadata) => ({
    ...resource('KVSecret', name, { path: `${rig.id}/${name}`, generate: ['k'] }, spec),
    metadata,
  });
  const first = secret('first', { annotations: { 'leafward.dev/depends-on': 'second' } });
  const api = await rig.api({ annotations, resources: { first, second: secret('second', {}) } });
  const values = () => Promise.all(['first', 'second'].map((name) => vault.read(`${rig.id}/${name}`)));
  const command = (verb, name = 'shop') => `${verb} app.${rig.group}/${name} -n ${rig.namespace}`;
  return { api, gate, values, command };
}

/** What the restore says that it would do. It must have stored nothing. */
async function dryRun(rig, restore) {
  const earlier = rig.audit.events().length;
  const printed = await leafward(rig, `${restore} --dry-run`);
  const writes = await rig.eventually(() => {
    const sent = rig.audit.events().slice(earlier);
    const own = sent.filter(
      ({ user, verb }) => !user.username.startsWith('system:') && WRITE_VERBS.includes(verb),
    );
    return own.length > 0 && own;
  });
  for (const { requestURI } of writes) expect(requestURI).toContain('dryRun=All');
  return printed;
}

test('restore makes the claim of a released composite again', async ({ rig }) => {
  const { api, command } = await secretsApi(rig, GRACE);
  const spec = { size: 3, compositeDeletePolicy: 'Foreground', writeConnectionSecretToRef: { name: 'conn' } };
  const { claim, composite } = await rig.provision(api.claim('shop', spec, { labels: { team: 'a' } }));
  expect((await rig.leafward(command('restore'))).stderr).toContain('has not been deleted');
  await remove(rig, claim);
  expect((await dryRun(rig, command('restore'))).split('\n')).toEqual([
    `XApp ${composite.metadata.name}: would be kept for App ${rig.namespace}/shop`,
    `App ${rig.namespace}/shop: would be made again`,
    'This was a dry run, and nothing was changed.',
  ]);

  await leafward(rig, command('restore'));
  expect(await rig.get(claim)).toMatchObject({ metadata: { labels: { team: 'a' } }, spec });
  const { metadata } = await rig.compositeOf(claim);
  expect(metadata.uid).toBe(composite.metadata.uid);
  expect({ ...metadata.labels, ...metadata.annotations }).not.toHaveProperty(['leafward.dev/released']);
  expect(metadata.annotations).not.toHaveProperty(['leafward.dev/delete-after']);
  expect((await rig.leafward(command('restore', 'nobody'))).stderr).toContain('left no Tombstone');
});

test('restore --claim gives a released composite to another claim, and the marks follow', async ({ rig }) => {
  const { api, values, command } = await secretsApi(rig, GRACE);
  const { claim } = await rig.provision(api.claim('shop'));
  const before = await values();
  await remove(rig, claim);
  const give = (to) => `${command('restore')} --claim ${to}`;
  expect((await rig.leafward(`${give(`${rig.id}-missing/x`)} --yes`)).stderr).toContain('does not exist');
  expect((await rig.leafward(give(`${rig.namespace}/store`))).stderr).toContain('pass --yes');

  await leafward(rig, `${give(`${rig.namespace}/store`)} --yes`);
  const markOf = async () => (await vault.metadata(`${rig.id}/first`)).custom_metadata['leafward.dev/owner'];
  await rig.eventually(async () => expect(await markOf()).toContain(`claim/${rig.namespace}/store@`));
  expect(await values()).toEqual(before);
});

test.for(['Background', 'Foreground'])(
  'restore stops the teardown of a claim that was deleted with %s and is stuck',
  async (policy, { rig }) => {
    const enforced = { 'leafward.dev/enforced-delete-policy': policy };
    const { api, gate, values, command } = await secretsApi(rig, enforced, { deletionPolicy: 'Delete' });
    const { claim, composite, composed } = await rig.provision(api.claim('shop', {}, UNPROTECTED));
    const before = await values();
    await rig.collectorKnows();
    gate.down();
    await rig.eventually(() => rig.delete(claim));
    await failure(rig, composed.first, /cannot reach/);
    const stuck = await rig.leafward(`retry xapp.${rig.group}/${composite.metadata.name}`);
    expect(stuck.stderr).toContain(`${composed.first.metadata.name}: cannot reach Vault`);
    const rehearsed = await dryRun(rig, command('restore'));
    for (const { kind, metadata } of [composed.first, composite])
      expect(rehearsed).toMatch(
        new RegExp(`${kind} \\S*${metadata.name}: would be replaced with a live copy`),
      );

    const restoring = leafward(rig, `${command('restore')} --yes`);
    await rig.gone(composed.first, composite, claim);
    gate.up();
    expect(await restoring).not.toMatch(/too late|no longer existed/);
    expect(await values()).toEqual(before);
    const copy = await rig.compositeOf(await rig.ready(claim));
    const { first, second } = await rig.composedOf(copy);
    expect(second.metadata.uid).toBe(composed.second.metadata.uid);
    for (const child of [first, second]) {
      await rig.until(child, ({ metadata }) => metadata.ownerReferences?.[0].uid === copy.metadata.uid);
    }

    // The copies are as good as the originals.
    await rig.eventually(() => rig.delete(claim));
    await rig.gone(copy);
    expect(await values()).toEqual([undefined, undefined]);
  },
);

test('restore of one stuck resource lets its composite finish without it', async ({ rig }) => {
  const { api, gate, values } = await secretsApi(rig);
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  const [value] = await values();
  gate.down();
  await rig.delete(claim);
  await failure(rig, composed.first, /cannot reach/);
  const restoring = leafward(rig, `restore kvsecret/${composed.first.metadata.name} --yes`);
  await rig.gone(composed.first);
  gate.up();
  await restoring;
  await rig.gone(composite);
  expect(await values()).toEqual([value, undefined]);
});

test('restore of a stuck composite gives it back to its living claim', async ({ rig }) => {
  const { api, gate, values } = await secretsApi(rig);
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  const before = await values();
  gate.down();
  await rig.delete(composite);
  await failure(rig, composed.first, /cannot reach/);
  const restoring = leafward(rig, `restore xapp.${rig.group}/${composite.metadata.name} --yes`);
  await rig.gone(composite);
  gate.up();
  await restoring;
  expect((await rig.condition(await rig.ready(claim), 'Synced')).metadata.uid).toBe(claim.metadata.uid);
  const { second } = await rig.composedOf(await rig.compositeOf(claim));
  expect([second.metadata.uid, await values()]).toEqual([composed.second.metadata.uid, before]);
});

test.for([
  ['while it pauses', /^PATCH .*\/apps\//],
  ['after it has cut a resource loose', /^POST .*\/tombstones/],
  ['before it has made the copy', /^POST .*\/xapps/],
  ['before it resumes the claim', /^DELETE .*\/tombstones\/xapp/],
])('restore, killed %s and run again, leaves nothing paused', async ([, request], { rig }) => {
  const { api, gate, values } = await secretsApi(rig);
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  const before = await values();
  gate.down();
  await rig.delete(composite);
  await failure(rig, composed.first, /cannot reach/);
  const restore = `restore xapp.${rig.group}/${composite.metadata.name} --yes`;
  expect(await killedAt(rig, restore, request)).toBe(true);

  const restoring = leafward(rig, restore);
  await rig.gone(composite, composed.first);
  gate.up();
  expect(await restoring).not.toContain('too late');
  await rig.condition(claim, 'Synced', 'True');
  const copy = await rig.compositeOf(await rig.ready(claim));
  for (const { metadata } of [await rig.get(claim), copy])
    expect(Object.keys(metadata.annotations).filter((key) => key.endsWith('paused'))).toEqual([]);
  expect(await values()).toEqual(before);
});

test.for([/^POST .*\/xvaults/, ...killPoints([], 26)])(
  'restore of a stuck claim with a nested composite, killed at %s and run again, loses nothing',
  async (request, { rig }) => {
    const { resource, gate } = await use(rig, vault);
    const patches = [{ fromFieldPath: 'metadata.name', toFieldPath: 'spec.forProvider.path' }];
    const base = { ...resource('KVSecret', 'keys', { generate: ['k'] }), metadata: {} };
    const inner = await rig.api({ kind: 'Vault', claim: false, resources: { keys: { base, patches } } });
    const api = await rig.api({ resources: { inner: { ...inner.compositeKind, spec: {} } } });
    const { claim, composite, composed } = await rig.provision(
      api.claim('shop', { compositeDeletePolicy: 'Foreground' }),
    );
    const { keys } = await rig.composedOf(composed.inner);
    const value = await vault.read(composed.inner.metadata.name);
    gate.down();
    await rig.delete(claim);
    await failure(rig, keys, /cannot reach/);

    // It cannot be ready while the server is down, so the command does not wait for that.
    const restore = `restore app.${rig.group}/shop -n ${rig.namespace} --yes --timeout 1s`;
    if (await killedAt(rig, restore, request)) await rig.leafward(restore);
    gate.up();
    await rig.gone(claim);
    const top = await rig.compositeOf(await rig.condition(await rig.ready(claim), 'Synced'));
    const nested = (await rig.composedOf(top)).inner;
    const names = [top, nested, await rig.ready((await rig.composedOf(nested)).keys)].map(
      ({ metadata }) => metadata.name,
    );
    expect(names).toEqual([composite, composed.inner, keys].map(({ metadata }) => metadata.name));
    expect(await vault.read(nested.metadata.name)).toEqual(value);
  },
);

test.for([
  ['in one run', undefined],
  ['killed before it has made a resource', /^POST .*\/kvsecrets/],
  ['killed before it has made the nested composite', /^POST .*\/xvaults/],
  ['killed before it has made the top composite', /^POST .*\/xapps/],
  ['killed before it has made the claim', /^POST .*\/apps/],
])('restore brings back all of a claim that was torn down, %s', async ([, request], { rig }) => {
  const { resource } = await use(rig, vault);
  // Nothing but the Tombstone leads to this path, since it follows from a generated name.
  const patches = [{ fromFieldPath: 'metadata.name', toFieldPath: 'spec.forProvider.path' }];
  const base = { ...resource('KVSecret', 'keys', { generate: ['k'] }), metadata: {} };
  const inner = await rig.api({ kind: 'Vault', resources: { keys: { base, patches } } });
  const api = await rig.api({
    resources: { inner: { apiVersion: rig.apiVersion, kind: inner.compositeKind.kind, spec: {} } },
    composition: { spec: { writeConnectionSecretsToNamespace: rig.namespace } },
  });
  const spec = { size: 3, compositeDeletePolicy: 'Foreground', writeConnectionSecretToRef: { name: 'conn' } };
  const { claim, composite, composed } = await rig.provision(
    api.claim('shop', spec, { labels: { team: 'a' } }),
  );
  const path = composed.inner.metadata.name;
  const value = await vault.read(path);
  await rig.delete(claim);
  await rig.gone(claim, composite);
  expect([value, await vault.read(path)]).toEqual([{ k: expect.any(String) }, undefined]);

  const restore = `restore app.${rig.group}/shop -n ${rig.namespace}`;
  if (request) expect(await killedAt(rig, restore, request)).toBe(true);
  else
    expect(await dryRun(rig, restore)).toMatch(
      /KVSecret .*would be made again, and take up .*\nApp .*made again/s,
    );
  await leafward(rig, restore);
  expect(await rig.get(claim)).toMatchObject({ metadata: { labels: { team: 'a' } }, spec });
  expect(await vault.read(path)).toEqual(value);
  expect(await rig.get({ apiVersion: 'v1', kind: 'Secret', name: 'conn' })).toBeDefined();
  const left = await rig.list({ apiVersion: 'leafward.dev/v1alpha1', kind: 'Tombstone' });
  expect(left.filter(({ spec }) => spec.resource.apiVersion === rig.apiVersion)).toEqual([]);

  // The copies own what was brought back.
  const copy = await rig.get(claim);
  await rig.delete(copy);
  await rig.gone(copy);
  expect(await vault.read(path)).toBeUndefined();
});

test('a grace outlasts a foreground delete that waits for a dependent of the claim', async ({ rig }) => {
  const { api } = await secretsApi(rig, { 'leafward.dev/delete-grace': '5s' });
  const { claim, composite } = await rig.provision(api.claim('shop'));
  const {
    apiVersion,
    kind,
    metadata: { name, uid },
  } = claim;
  const ownerReferences = [{ apiVersion, kind, name, uid, blockOwnerDeletion: true }];
  const metadata = { name: 'backup', ownerReferences, finalizers: ['example.org/backup'] };
  const dependent = await rig.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata });
  await rig.collectorKnows();
  await rig.delete(claim, 'Foreground');
  const deadlineOf = (it) => Date.parse(it.metadata.annotations['leafward.dev/delete-after']);
  await rig.until(composite, (it) => deadlineOf(it) + 2000 < Date.now());

  const freed = Date.now();
  await rig.removeFinalizer(dependent, 'example.org/backup');
  await rig.gone(composite);
  // A deadline is in whole seconds.
  expect(Date.now() - freed).toBeGreaterThan(4000);
});

test('retry and restore report on each of more resources than get a watch of their own', async ({ rig }) => {
  const { resource, gate } = await use(rig, vault);
  const names = Array.from({ length: 18 }, (_, index) => `s${index}`);
  const secret = (name) => resource('KVSecret', name, { path: `${rig.id}/${name}`, generate: ['k'] });
  const api = await rig.api({ resources: Object.fromEntries(names.map((name) => [name, secret(name)])) });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  const values = () => Promise.all(names.map((name) => vault.read(`${rig.id}/${name}`)));
  const before = await values();
  gate.down();
  await rig.delete(claim);
  for (const name of names) await failure(rig, composed[name], /cannot reach/);
  // The claim went at once, and is found by what it left.
  await rig.gone(claim);
  const { stderr } = await rig.leafward(`retry app.${rig.group}/shop -n ${rig.namespace}`);
  for (const name of names) expect(stderr).toContain(`${rig.id}-${name}: cannot reach Vault`);

  gate.up();
  await rig.gone(composite);
  const printed = await leafward(rig, `restore app.${rig.group}/shop -n ${rig.namespace}`);
  for (const name of names) expect(printed).toContain(`${rig.id}-${name}: restored`);
  expect(await values()).toEqual(before);
});
