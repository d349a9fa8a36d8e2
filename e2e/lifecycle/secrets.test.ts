import { decodeSecret } from '@leafward/model';
import { expect, test } from '../rig/index.ts';
import { failureOf, patch, secretNamed, untouched } from './support.ts';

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

test('K13: details reach the claim, follow rotation and an edit of the XRD, and go with it', async ({
  rig,
}) => {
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

test("K13: a name that is another's is reported, and that Secret is left alone", async ({ rig }) => {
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
