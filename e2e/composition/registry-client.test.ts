// The client against a real registry. What that cannot be made to do is in packages/xpkg.
import { pullSecretLogins, Registries } from '@leafward/xpkg';
import { afterAll, beforeAll, test } from 'vitest';
import { eventually, expect } from '../rig/index.ts';
import { meta, packageImage, startRegistry } from '../rig/registry.ts';

const client = new Registries({ retryDelaysMs: [1] });
const objects = [meta('Provider', 'cloud')];
const registries = {};

beforeAll(async () => {
  registries.open = await startRegistry();
  registries.private = await startRegistry({ login: true });
});
afterAll(() => Promise.all([client, ...Object.values(registries)].map((it) => it.close())));

test.each(['open', 'private'])(
  'a package is pushed to the %s registry, listed, resolved and read',
  async (which) => {
    const { push, logins, requests } = registries[which];
    const { ref, source, digest } = await push('acme/cloud:v1.0.0', { objects, files: { program: 'large' } });
    await push('acme/cloud:v1.1.0', { objects: [meta('Provider', 'other')] });
    expect((await client.tags(source, logins)).sort()).toEqual(['v1.0.0', 'v1.1.0']);
    expect(await client.resolve(ref, logins)).toBe(digest);
    expect(await client.read(`${source}@${digest}`, logins)).toEqual({
      digest,
      text: expect.stringContaining('name: cloud'),
    });
    const downloads = async () =>
      (await requests()).filter((it) => it.startsWith('GET /v2/acme/cloud/blobs'));
    await eventually(async () => expect(await downloads()).toHaveLength(1));
  },
);

test('of an index, the package is that of amd64', async () => {
  const images = ['arm64', 'amd64'].map((architecture) =>
    packageImage({ architecture, objects: [meta('Provider', architecture)] }),
  );
  const { ref, digest } = await registries.open.pushImages('acme/both:v1', await Promise.all(images));
  expect(await client.read(ref)).toEqual({ digest, text: expect.stringContaining('name: amd64') });
});

const secretWith = (config) => ({ metadata: { name: 'login' }, data: { '.dockerconfigjson': btoa(config) } });

test('each login is tried, and a token is not lent to one who has none', async () => {
  const { push, host, pullSecret } = registries.private;
  const { ref } = await push('acme/guarded:v1', { objects });
  const wrong = secretWith(JSON.stringify({ auths: { [host]: { auth: btoa('tester:guess') } } }));
  await client.read(ref, pullSecretLogins([wrong, pullSecret('right', 'default')]));
  for (const logins of [undefined, pullSecretLogins([wrong])])
    await expect(client.read(ref, logins)).rejects.toMatchObject({
      reason: 'Unauthorized',
      message: expect.stringContaining(`give it a pull secret for ${host}`),
    });
  await expect(client.read(ref, pullSecretLogins([secretWith('hunter2')]))).rejects.toMatchObject({
    reason: 'BadLogin',
    message: '.dockerconfigjson of the Secret login is not JSON',
  });
});

test.each([
  ['NotFound', async ({ host }) => `${host}/acme/none:v1`],
  ['BadReference', async () => 'acme/cloud'],
  ['NotAPackage', async ({ push }) => (await push('bad/empty:v1', { files: { a: '' } })).ref],
  ['UnsafePath', async ({ push }) => (await push('bad/path:v1', { files: { '../package.yaml': '' } })).ref],
  [
    'DigestMismatch',
    async ({ pushImages, corrupt }) => {
      const image = await packageImage({ objects: [meta('Provider', 'damaged')] });
      const { ref } = await pushImages('bad/layer:v1', [image]);
      await corrupt(image.layers[0].digest);
      return ref;
    },
  ],
  [
    'DigestMismatch',
    async ({ push, corrupt }) => {
      const { source, digest } = await push('bad/manifest:v1', { objects: [meta('Provider', 'swapped')] });
      await corrupt(digest);
      return `${source}@${digest}`;
    },
  ],
  [
    'Unreachable',
    async () => {
      const gone = await startRegistry();
      await gone.close();
      return `${gone.host}/acme/cloud:v1`;
    },
  ],
])('a bad package is %s', async (reason, arrange) => {
  await expect(client.read(await arrange(registries.open))).rejects.toMatchObject({ reason });
});
