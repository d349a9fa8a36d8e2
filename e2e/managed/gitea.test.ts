import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Daemon } from '@leafward/local';
import { afterAll, beforeAll } from 'vitest';
import { expect, ROOT, test } from '../rig/index.ts';
import { startGitea } from './services/gitea.ts';
import { failure, leafward, ofClaim, poll, remove, tombstoneOf, use } from './support.ts';

let gitea;
beforeAll(async () => {
  gitea = await startGitea();
});
afterAll(() => gitea?.stop());

/** An organization named after the test, with the repository `app`. */
async function withRepository(rig, options) {
  await gitea.addOrganization(rig.id);
  const tools = await use(rig, gitea);
  const repository = await tools.make('Repository', 'app', { owner: rig.id, name: 'app' }, options);
  const fileSpec = (path, content = 'text') => ({
    repositoryRef: { name: repository.metadata.name },
    path,
    content,
  });
  return { ...tools, repository, fileSpec, fullName: `${rig.id}/app` };
}

test('Archive locks a repository, and restore brings it back with its commits', async ({ rig }) => {
  const { repository, fullName } = await withRepository(rig);
  const commit = await gitea.write(fullName, 'notes.txt', 'precious');
  await remove(rig, repository);
  expect(await gitea.repository(fullName)).toMatchObject({ archived: true, private: true });

  await leafward(rig, `restore repository/${repository.metadata.name}`);
  expect((await gitea.repository(fullName)).archived).toBe(false);
  expect(await gitea.read(fullName, 'notes.txt', commit)).toBe('precious');
});

test.for([
  ['Delete', undefined],
  ['Retain', false],
])('%s on a repository', async ([deletionPolicy, archived], { rig }) => {
  const { repository, fullName } = await withRepository(rig, { deletionPolicy });
  await remove(rig, repository);
  expect((await gitea.repository(fullName))?.archived).toBe(archived);
});

test('files are committed in turn, put right, and removed by their policy', async ({ rig }) => {
  const { make, fileSpec, fullName, gate } = await withRepository(rig);
  const policies = ['Archive', 'Delete', 'Retain'];
  const files = await Promise.all(
    policies.map((deletionPolicy) =>
      make('File', deletionPolicy.toLowerCase(), fileSpec(`a/${deletionPolicy}`), { deletionPolicy }),
    ),
  );
  const contents = (ref) => Promise.all(policies.map((policy) => gitea.read(fullName, `a/${policy}`, ref)));
  expect(gate.requests.filter((request) => /^POST .*contents/.test(request))).toHaveLength(3);
  await gitea.write(fullName, 'a/Archive', 'drifted');
  const { commit } = (await poll(rig, files[0])).status.atProvider;

  await remove(rig, ...files);
  expect(await contents()).toEqual([undefined, undefined, 'text']);
  expect(await contents(commit)).toEqual(['text', 'text', 'text']);
  await leafward(rig, `restore file/${files[0].metadata.name}`);
  expect(await contents()).toEqual(['text', undefined, 'text']);
});

test("neither a person's file nor another claim's is overwritten or removed", async ({ rig }) => {
  const { make, resource, fileSpec, fullName } = await withRepository(rig);
  await gitea.write(fullName, 'by-hand', 'theirs');
  await remove(
    rig,
    await make('File', 'a', fileSpec('of-a'), { deletionPolicy: 'Retain', metadata: ofClaim('a', 'x') }),
  );
  await gitea.write(fullName, 'of-a', 'edited');
  const files = await rig.apply(
    ['by-hand', 'of-a'].map((path) =>
      resource('File', path, fileSpec(path), { metadata: ofClaim('b', 'x') }),
    ),
  );
  await failure(rig, files[0], /Leafward did not make it/);
  await failure(rig, files[1], /belongs to claim\/a\/x/);
  await remove(rig, ...files);
  expect([await gitea.read(fullName, 'by-hand'), await gitea.read(fullName, 'of-a')]).toEqual([
    'theirs',
    'edited',
  ]);
});

test('a repository that the token cannot see is not taken for gone', async ({ rig }) => {
  const { repository, make, fileSpec, fullName, setCredential } = await withRepository(rig, {
    deletionPolicy: 'Delete',
  });
  const file = await make('File', 'a', fileSpec('a'));
  await setCredential(await gitea.addUser(`${rig.id}-stranger`));
  await failure(rig, file, /answered 404/);
  await rig.delete(file);
  await failure(rig, file, /was not found, but the token cannot see every repository/);
  await leafward(rig, `release file/${file.metadata.name} --yes`);
  await rig.delete(repository);
  await failure(rig, repository, /was not found, but the token cannot see every repository/);
  await setCredential(
    await gitea.tokenOf('leafward', ['public-only', 'write:repository', 'write:organization', 'read:user']),
  );
  await failure(rig, repository, /403/);

  await setCredential(gitea.credential);
  await rig.gone(repository);
  expect(await gitea.repository(fullName)).toBeUndefined();
});

test('a repository that someone else deleted is gone', async ({ rig }) => {
  const { repository, make, fileSpec, fullName, gate } = await withRepository(rig);
  const file = await make('File', 'a', fileSpec('a'));
  gate.down();
  await Promise.all([rig.delete(file), rig.delete(repository)]);
  await gitea.api('DELETE', `/repos/${fullName}`);
  gate.up();
  await rig.gone(file, repository);
  expect(await tombstoneOf(rig, repository)).toBeUndefined();
});

test('no write follows the redirect of a renamed repository, or lands on its namesake', async ({ rig }) => {
  const { repository, resource, fullName, gate } = await withRepository(rig, { deletionPolicy: 'Delete' });
  const paused = (value) =>
    rig.patch(repository, { metadata: { annotations: { 'crossplane.io/paused': value } } });
  await paused('true');
  await rig.condition(repository, 'Synced', 'False', 'ReconcilePaused');
  await gitea.api('PATCH', `/repos/${fullName}`, { name: 'renamed' });
  const file = await rig.apply(resource('File', 'a', { repository: fullName, path: 'a', content: '' }));
  await failure(rig, file, /301.*follows no redirect/);
  expect(gate.requests.filter((request) => request.includes('renamed'))).toEqual([]);
  await remove(rig, file);

  await gitea.api('POST', `/orgs/${rig.id}/repos`, { name: 'app' });
  await rig.delete(repository);
  await paused(null);
  await rig.gone(repository);
  expect(await gitea.repository(`${rig.id}/renamed`)).toBeUndefined();
  expect(await gitea.repository(fullName)).toBeDefined();
});

test('drift in name, visibility and mark is repaired', async ({ rig }) => {
  const { repository, fullName } = await withRepository(rig);
  const { id, description } = await gitea.repository(fullName);
  await gitea.api('PATCH', `/repos/${fullName}`, { name: 'renamed', private: false, archived: true });
  await poll(rig, repository);
  await gitea.api('PATCH', `/repos/${fullName}`, { description: 'wiped' });
  await poll(rig, repository);
  expect(await gitea.repository(fullName)).toMatchObject({ id, description, private: true, archived: false });
});

test("a file goes with its archived repository, and one that a person made after a removal is not Leafward's", async ({
  rig,
}) => {
  const { make, resource, repository, fileSpec, fullName } = await withRepository(rig);
  await remove(rig, await make('File', 'a', fileSpec('a')));
  await gitea.write(fullName, 'a', 'by hand');
  const again = await rig.apply(resource('File', 'a', fileSpec('a')));
  await failure(rig, again, /Leafward did not make it/);

  const file = await make('File', 'b', fileSpec('b'));
  // Or its next poll would undo the archiving.
  await rig.patch(repository, { metadata: { annotations: { 'crossplane.io/paused': 'true' } } });
  await rig.condition(repository, 'Synced', 'False', 'ReconcilePaused');
  await gitea.api('PATCH', `/repos/${fullName}`, { archived: true });
  await remove(rig, again, file);
  expect([await gitea.read(fullName, 'a'), await gitea.read(fullName, 'b')]).toEqual(['by hand', 'text']);
});

test('names stay names', async ({ rig }) => {
  const { make, resource, fileSpec, fullName } = await withRepository(rig);
  const path = `it's "a b"?ref=x#%2e`;
  await make('File', 'odd', fileSpec(`dir/${path}`));
  expect((await gitea.api('GET', `/repos/${fullName}/contents/dir`)).map(({ name }) => name)).toEqual([path]);

  const refused = await rig.apply([
    resource('File', 'dots', fileSpec('../../other/contents/x')),
    resource('Repository', 'slash', { owner: rig.id, name: 'x/../app' }),
    resource('Repository', 'dots', { owner: rig.id, name: '..' }),
    resource('Repository', 'typo', { owner: `${rig.id}-typo` }),
  ]);
  const causes = [/"\.\." segment/, /has a slash/, /"\.\." segment/, /neither an organization/];
  for (const [i, object] of refused.entries()) await failure(rig, object, causes[i]);
  await remove(rig, ...refused);
  expect(
    (await gitea.api('GET', `/orgs/${rig.id}/repos`)).map(({ name, archived }) => [name, archived]),
  ).toEqual([['app', false]]);
});

test('the provider of docs/providers.md runs in a process of its own', async ({ rig }) => {
  const example = join(ROOT, 'examples/provider/organization.ts');
  const code = await readFile(example, 'utf8');
  expect(await readFile(join(ROOT, 'docs/providers.md'), 'utf8')).toContain(code);
  const provider = new Daemon({
    command: process.execPath,
    args: ['--import', 'tsx', example],
    env: { ...process.env, KUBECONFIG: rig.kubeconfig },
    logFile: join(await rig.tempDir(), 'log'),
  });
  rig.defer(() => provider.stop());
  const { make, config } = await use(rig, {
    ...gitea,
    group: 'gitea.example.org',
    config: () => ({ address: gitea.config().address }),
  });
  const [kept, doomed] = await Promise.all([
    make('Organization', 'kept', { description: 'Ours' }),
    make('Organization', 'doomed', {}, { deletionPolicy: 'Delete' }),
  ]);
  // It has no `archive`, so Archive retains, and the plan says so.
  const name = `organization.gitea.example.org/${kept.metadata.name}`;
  expect(await leafward(rig, `plan delete ${name}`)).toMatch(/retained/);
  await remove(rig, kept);
  expect(await leafward(rig, `restore ${name}`)).toContain('restored');
  await rig.addFinalizer(kept, 'example.org/backup');
  await rig.delete(kept);
  await leafward(rig, `release ${name} --yes`);
  await rig.removeFinalizer(kept, 'example.org/backup');
  await leafward(rig, `restore ${name}`);

  // Its twin works with the operator's configuration, and a tenant's own reaches no server by default.
  const apiVersion = 'gitea.m.example.org/v1alpha1';
  async function twinWith(kind, suffix, secretRef) {
    const credentials = { source: 'Secret', secretRef };
    await rig.apply({ apiVersion, kind, metadata: { name: rig.id }, spec: { ...config.spec, credentials } });
    return rig.apply({
      apiVersion,
      kind: 'Organization',
      metadata: { name: suffix },
      spec: { providerConfigRef: { kind, name: rig.id }, forProvider: { name: `${rig.id}-${suffix}` } },
    });
  }
  const { namespace, ...local } = config.spec.credentials.secretRef;
  const twin = await rig.ready(await twinWith('ClusterProviderConfig', 'twin', { namespace, ...local }));
  expect((await gitea.api('GET', `/orgs/${rig.id}-twin`)).description).toContain(`namespace/${namespace}/`);
  const confined = await twinWith('ProviderConfig', 'own', local);
  await failure(rig, confined, /is not among the servers/);
  const tenant = await rig.user('tenant', [
    { apiGroups: ['gitea.m.example.org'], resources: ['*'], verbs: ['*'] },
  ]);
  const forged = { metadata: { annotations: { 'leafward.dev/external': '{}' } } };
  await expect(tenant.patch(twin, forged)).rejects.toThrow("is Leafward's record");
  await remove(rig, twin, confined);

  // Its ProviderConfig stays for as long as it is needed.
  await rig.until(config, ({ metadata }) => metadata.finalizers?.length > 0);
  await rig.delete(config);
  await remove(rig, kept, doomed);
  await rig.gone(config);
  expect((await tombstoneOf(rig, kept)).spec.outcome).toBe('Retained');
  expect((await gitea.api('GET', `/orgs/${kept.metadata.name}`)).description).toMatch(/^Ours \[leafward: /);
  expect(await gitea.api('GET', `/orgs/${doomed.metadata.name}`)).toBeUndefined();
});
