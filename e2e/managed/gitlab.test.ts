import { expect, test } from '../rig/index.ts';
import { GitLabMock } from './services/gitlab-mock.ts';
import { failure, leafward, ofClaim, poll, remove, use } from './support.ts';

const APP = { owner: 'acme/platform', name: 'app' };
const FILE = { repository: 'acme/platform/app', path: 'clusters/a b.yml', content: 'grüß: 1\n' };

async function withProject(rig, options) {
  const gitlab = await GitLabMock.start();
  rig.defer(() => gitlab.stop());
  const tools = await use(rig, gitlab);
  const repository = await tools.make('Repository', 'app', APP, options);
  return { ...tools, gitlab, repository, project: gitlab.projects[0] };
}

test('Archive and restore, with a file', async ({ rig }) => {
  const { make, repository, project } = await withProject(rig);
  const file = await make('File', 'a', FILE);
  expect(project.files.get(FILE.path).content).toBe(FILE.content);
  await remove(rig, file);
  await remove(rig, repository);
  expect([project.archived, project.files.size]).toEqual([true, 0]);
  await leafward(rig, `restore repository/${repository.metadata.name}`);
  expect(project).toMatchObject({ archived: false, visibility: 'private' });
});

test('Retain makes no call', async ({ rig }) => {
  const { gitlab, repository } = await withProject(rig, { deletionPolicy: 'Retain' });
  const calls = gitlab.calls.length;
  await remove(rig, repository);
  expect(gitlab.calls).toHaveLength(calls);
});

test('a project that is marked for deletion is deleted, and its path is free', async ({ rig }) => {
  const { gitlab, make, repository, project } = await withProject(rig, { deletionPolicy: 'Delete' });
  const file = await make('File', 'a', FILE);
  await remove(rig, repository);
  expect(project.path).toBe(`app-deletion_scheduled-${project.id}`);
  await remove(rig, file);
  expect(gitlab.calls.filter(({ method }) => method === 'DELETE')).toHaveLength(1);

  await make('Repository', 'again', APP);
  expect(gitlab.projects.map(({ marked_for_deletion_on }) => !!marked_for_deletion_on)).toEqual([
    true,
    false,
  ]);
});

test("a live object's project is brought back from a rename and from a pending deletion", async ({ rig }) => {
  const { gitlab, resource, repository, project } = await withProject(rig);
  gitlab.rename(project, 'other');
  const file = await rig.apply(resource('File', 'a', FILE));
  await failure(rig, file, /301.*follows no redirect/);
  gitlab.markForDeletion(project);
  await poll(rig, repository);
  expect(gitlab.projects).toMatchObject([{ path: 'app', marked_for_deletion_on: null }]);
  await rig.ready(file);
});

test('a project in a group that the token has left is not taken for gone', async ({ rig }) => {
  const { gitlab, repository, project } = await withProject(rig);
  gitlab.groups.get(APP.owner).member = false;
  await rig.delete(repository);
  await failure(rig, repository, /may still exist/);
  gitlab.groups.get(APP.owner).member = true;
  await leafward(rig, `retry repository/${repository.metadata.name}`).catch(() => rig.gone(repository));
  expect(await rig.get(repository)).toBeUndefined();
  expect(project.archived).toBe(true);
});

test("a file's mark is found beneath pages of other commits", async ({ rig }) => {
  const { gitlab, make, resource, project } = await withProject(rig);
  await remove(rig, await make('File', 'a', FILE, { deletionPolicy: 'Retain', metadata: ofClaim('a', 'x') }));
  for (let i = 0; i < 250; i++) gitlab.commit(project, FILE.path, `${i}`, 'By hand');
  const file = await rig.apply(resource('File', 'b', FILE, { metadata: ofClaim('b', 'x') }));
  await failure(rig, file, /belongs to claim\/a\/x/);
  expect(gitlab.calls.filter(({ url }) => url.includes('page=3'))).toHaveLength(1);
  await remove(rig, file);
});

test('429 is waited out as Retry-After says', async ({ rig }) => {
  const { gitlab, repository, project } = await withProject(rig);
  gitlab.throttled = true;
  await rig.delete(repository);
  await failure(rig, repository, /GitLab answered 429/);
  gitlab.throttled = false;
  await rig.gone(repository);
  const [first, second] = gitlab.calls.filter(({ status }) => status === 429);
  expect(second.at - first.at).toBeGreaterThan(900);
  expect(project.archived).toBe(true);
});

test('content that the host rewrites is reported, and not committed again and again', async ({ rig }) => {
  const { gitlab, resource } = await withProject(rig);
  const file = await rig.apply(resource('File', 'a', { ...FILE, content: 'a\r\n' }));
  await failure(rig, file, /the host stores it differently/);
  await poll(rig, file);
  expect(gitlab.calls.filter(({ method }) => method === 'PUT')).toHaveLength(1);
  await remove(rig, file);
});
