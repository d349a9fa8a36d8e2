// Gitea has a real OCI registry, with the token login that public ones have.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { digestOf, imageOf, MISSPELT_THING } from '../../packages/authoring/test/images.js';
import { startGitea } from '../managed/services/gitea.ts';
import { expect, test } from '../rig/index.ts';

test("validate pulls a provider's schemas from a private registry, and by digest needs it only once", async ({
  rig,
}) => {
  const gitea = await startGitea();
  rig.defer(() => gitea.stop());
  const host = `127.0.0.1:${gitea.port}`;
  await gitea.api('POST', '/orgs', { username: 'acme', visibility: 'private' });
  const auth = btoa(`boss:${await gitea.tokenOf('boss', ['write:package'])}`);
  const { index, manifest, blobs } = imageOf();
  const push = async (method, path, body, type = 'application/octet-stream') => {
    const headers = { authorization: `Basic ${auth}`, 'content-type': type };
    expect((await fetch(`http://${host}/v2/acme/cloud/${path}`, { method, body, headers })).status).toBe(201);
  };
  for (const blob of blobs) await push('POST', `blobs/uploads?digest=${digestOf(blob)}`, blob);
  await push('PUT', `manifests/${digestOf(manifest)}`, manifest, JSON.parse(manifest).mediaType);
  await push('PUT', 'manifests/v1', index, JSON.parse(index).mediaType);

  const cwd = await rig.tempDir();
  const write = (name, value) => writeFile(join(cwd, name), JSON.stringify(value));
  const validate = async (source) => {
    const env = { DOCKER_CONFIG: cwd, LEAFWARD_CACHE_DIR: join(cwd, 'cache') };
    const { stdout, stderr } = await rig.leafward(['validate', 'thing.json', '--schemas', source], {
      cwd,
      env,
    });
    return stdout + stderr;
  };
  await write('thing.json', MISSPELT_THING);
  const name = `${host}/acme/cloud`;
  expect(await validate(`${name}:v1`)).toMatch(/^leafward: .* answers 40\d .* run docker login 127\S+$/);

  await write('config.json', { auths: { [host]: { auth } } });
  await write('provider.json', {
    apiVersion: 'pkg.crossplane.io/v1',
    kind: 'Provider',
    metadata: { name: 'cloud' },
    spec: { package: `${name}:v1` },
  });
  for (const source of [`${name}:v1`, 'provider.json'])
    expect(await validate(source)).toContain('did you mean region?');
  expect(await validate(`${name}:v2`)).toContain('answers 404');

  await gitea.stop();
  expect(await validate(`${name}@${digestOf(index)}`)).toContain('did you mean region?');
  expect(await validate(`${name}:v1`)).toMatch(/^leafward: .*cannot read the package: .*ECONNREFUSED[^\n]*$/);
});
