import { controllerRefTo, decodeSecret } from '@leafward/model';
import { expect, test } from '../rig/index.ts';
import { editAs, failureOf, patch, secretNamed, untouched, warningsOf } from './support.ts';

const detail = (name) => ({ name, type: 'FromConnectionSecretKey', fromConnectionSecretKey: name });
const textOf = (secret) =>
  Object.fromEntries(Object.entries(decodeSecret(secret)).map(([key, bytes]) => [key, String(bytes)]));

async function database(rig, connectionSecretKeys) {
  const cloud = await rig.provider();
  cloud.behave('db', { secret: { password: 'first-password', host: 'db.example.org' } });
  const db = {
    base: cloud.thing({ writeConnectionSecretToRef: { namespace: rig.namespace } }),
    patches: [patch('metadata.name', 'spec.writeConnectionSecretToRef.name')],
    connectionDetails: ['password', 'host'].map(detail),
  };
  const composition = { spec: { writeConnectionSecretsToNamespace: rig.namespace } };
  const api = await rig.api({ resources: { db }, composition, spec: { connectionSecretKeys } });
  return {
    cloud,
    api,
    claim: (name, secret) => api.claim(name, { writeConnectionSecretToRef: { name: secret } }),
  };
}

const holds = (rig, name, data) =>
  rig.eventually(async () => expect(textOf(await rig.get(secretNamed(name)))).toEqual(data));

test('details reach the claim, follow rotation and an edit of the XRD, and go with it', async ({ rig }) => {
  const { cloud, claim: make } = await database(rig, ['password']);
  const { claim, composite } = await rig.provision(make('shop', 'creds'));
  await holds(rig, 'creds', { password: 'first-password' });

  cloud.behave('db', { secret: { password: 'second-password', host: 'db.example.org' } });
  await holds(rig, 'creds', { password: 'second-password' });
  await rig.apply(rig.xrd({ spec: { connectionSecretKeys: ['password', 'host', 'port'] } }));
  await holds(rig, 'creds', { password: 'second-password', host: 'db.example.org' });
  expect((await rig.blocked(claim, 'NotReady')).message).toMatch(/connection details port/);

  const copy = await rig.get(secretNamed('creds'));
  await rig.delete(copy);
  await rig.until(copy, ({ metadata }) => metadata.uid !== copy.metadata.uid);

  const shown = (await rig.referee.history()).filter(({ object }) => object.kind !== 'Secret');
  expect(JSON.stringify(shown) + rig.logs()).not.toMatch(/first-password|second-password/);
  await rig.delete(claim);
  await rig.gone(claim, composite, secretNamed('creds'), secretNamed(composite.metadata.uid));
});

test("a name that is another's is reported, and that Secret is left alone", async ({ rig }) => {
  const { claim: make } = await database(rig);
  await rig.provision(make('first', 'creds'));
  const opaque = await rig.apply({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'mine' },
    stringData: { a: 'b' },
  });
  const [second, third] = await rig.apply([make('second', 'creds'), make('third', 'mine')]);
  expect(await failureOf(rig, second)).toMatch(/creds exists and belongs to App first/);
  expect(await failureOf(rig, third)).toMatch(/mine exists and is not a connection secret/);

  const taken = await rig.get(secretNamed('creds'));
  for (const claim of [second, third]) await rig.delete(claim);
  await rig.gone(second, third);
  expect(await untouched(rig, taken, opaque)).toBe(true);
  expect(textOf(await rig.get(opaque))).toEqual({ a: 'b' });
});

test('a renamed key goes, and one whose source has vanished stays, also when the Secrets move', async ({
  rig,
}) => {
  const { cloud, api, claim: make } = await database(rig);
  const { claim, composite } = await rig.provision(make('shop', 'creds'));
  await holds(rig, 'creds', { password: 'first-password', host: 'db.example.org' });
  cloud.behave('db', { secret: { host: 'new.example.org' } });
  const source = await rig.get(secretNamed(composite.metadata.name));
  await rig.patch(source, { data: { password: null } });
  await rig.patch(api.composition, ({ spec }) => {
    spec.pipeline[0].input.resources[0].connectionDetails[1].name = 'endpoint';
    return { spec };
  });
  const details = { password: 'first-password', endpoint: 'new.example.org' };
  await holds(rig, 'creds', details);

  const { metadata, ...content } = await rig.get(secretNamed('creds'));
  const { labels, annotations, ownerReferences } = metadata;
  const copy = await rig.apply({
    ...content,
    metadata: { name: 'copy', labels, annotations, ownerReferences },
  });
  await rig.patch(composite, { spec: { writeConnectionSecretToRef: { name: 'inner' } } });
  await rig.patch(claim, { spec: { writeConnectionSecretToRef: { name: 'moved' } } });
  for (const name of ['inner', 'moved']) await holds(rig, name, details);
  await rig.gone(secretNamed('creds'), secretNamed(composite.metadata.uid));
  await rig.patch(claim, { spec: { writeConnectionSecretToRef: null } });
  await rig.gone(secretNamed('moved'));
  expect((await rig.get(copy)).metadata.resourceVersion).toBe(copy.metadata.resourceVersion);
});

test("a Secret of another type is read and followed, unless it could be anyone's", async ({ rig }) => {
  const namespace = `${rig.id}-system`;
  await rig.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
  const db = {
    base: { ...(await rig.crd('Server')), spec: { writeConnectionSecretToRef: { namespace } } },
    patches: [patch('spec.source', 'spec.writeConnectionSecretToRef.name')],
    connectionDetails: [detail('password')],
  };
  const composition = { spec: { writeConnectionSecretsToNamespace: namespace } };
  const api = await rig.api({ resources: { db }, composition });
  const write = (name, password, manager, metadata = {}) =>
    rig.client.apply(
      {
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name, namespace, ...metadata },
        stringData: { password },
      },
      manager,
      'anything',
    );
  async function provision(source) {
    const claim = await rig.apply(
      api.claim(source, { source, writeConnectionSecretToRef: { name: source } }),
    );
    const composite = await rig.compositeOf(claim);
    const { db } = await rig.composedOf(composite);
    const value = { conditions: [{ type: 'Ready', status: 'True' }] };
    await editAs(rig, 'operator', db, [{ op: 'add', path: '/status', value }], '/status');
    await rig.ready(claim);
    return { composite, db };
  }
  const [owned, , anothers] = await Promise.all(['owned', 'provided', 'admin'].map(provision));

  await write('owned', 'first', 'helper', { ownerReferences: [controllerRefTo(owned.db)] });
  await holds(rig, 'owned', { password: 'first' });
  for (const password of ['first', 'second']) {
    await write('provided', password, 'operator');
    await holds(rig, 'provided', { password });
  }
  await write('admin', 'root-password', 'kubectl');
  await rig.eventually(async () =>
    expect(await warningsOf(rig, anothers.composite)).toMatch(/admin is not read/),
  );
  await holds(rig, 'admin', {});
});
