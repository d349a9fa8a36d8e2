import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hostFor, jsonApi } from './host.ts';

/** The scopes that docs/managed.md gives. */
const SCOPES = ['write:organization', 'write:repository', 'read:user'];

const settings = (dir: string, port: number) => `
WORK_PATH = ${dir}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = warn
`;

export async function startGitea() {
  const host = await hostFor({ name: 'gitea', conda: 'gitea' });
  const address = `http://127.0.0.1:${host.port}`;
  const file = join(host.dir, 'app.ini');
  await host.run('touch', [file]);
  await writeFile(file, settings(host.dir, host.port));
  await host.start(['web', '--config', file], async () => (await fetch(`${address}/api/healthz`)).ok);

  const password = randomUUID();
  const as = (name) =>
    jsonApi(`${address}/api/v1`, { authorization: `Basic ${btoa(`${name}:${password}`)}` });
  const tokenOf = async (name, scopes) =>
    (await as(name)('POST', `/users/${name}/tokens`, { name: randomUUID(), scopes })).sha1;
  const account = ['--username', 'boss', '--password', password, '--email', 'boss@example.org', '--admin'];
  await host.run('gitea', ['--config', file, 'admin', 'user', 'create', ...account]);
  const api = jsonApi(`${address}/api/v1`, { authorization: `token ${await tokenOf('boss', ['all'])}` });
  /** Makes an ordinary user, and gives their token. */
  const addUser = async (username) => {
    const email = `${username}@example.org`;
    await api('POST', '/admin/users', { username, email, password, must_change_password: false });
    return tokenOf(username, SCOPES);
  };

  return {
    ...host,
    api,
    addUser,
    tokenOf,
    group: 'git.leafward.dev',
    credential: await addUser('leafward'),
    config: (port = host.port) => ({ type: 'Gitea', address: `http://127.0.0.1:${port}` }),
    addOrganization: (username) => api('POST', '/admin/users/leafward/orgs', { username }),
    repository: (fullName) => api('GET', `/repos/${fullName}`),
    async read(fullName, path, ref = 'main') {
      const found = await api('GET', `/repos/${fullName}/contents/${path}?ref=${ref}`);
      return found?.content === undefined ? undefined : Buffer.from(found.content, 'base64').toString();
    },
    async write(fullName, path, text) {
      const url = `/repos/${fullName}/contents/${path}`;
      const sha = (await api('GET', url))?.sha;
      return (await api(sha ? 'PUT' : 'POST', url, { content: btoa(text), sha, message: 'By hand' })).commit
        .sha;
    },
  };
}
