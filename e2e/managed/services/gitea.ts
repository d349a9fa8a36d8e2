import { randomUUID } from 'node:crypto';
import { Agent, fetch } from 'undici';
import { hostFor, jsonApi } from './host.ts';

/** The scopes that docs/managed.md gives. */
const SCOPES = ['write:organization', 'write:repository', 'read:user'];

const settings = (dir: string, port: number, protocol: string) => `
WORK_PATH = ${dir}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
PROTOCOL = ${protocol}
CERT_FILE = ${dir}/cert
KEY_FILE = ${dir}/key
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

/** With `tls`, a certificate, its key and its authority, it speaks only HTTPS. */
export async function startGitea(tls?) {
  const host = await hostFor({ name: 'gitea', conda: 'gitea' });
  const protocol = tls ? 'https' : 'http';
  const address = `${protocol}://127.0.0.1:${host.port}`;
  const dispatcher = new Agent({ connect: { ca: tls?.ca } });
  if (tls) await Promise.all([host.write('cert', tls.cert), host.write('key', tls.key)]);
  const file = await host.write('app.ini', settings(host.dir, host.port, protocol));
  await host.start(
    ['web', '--config', file],
    async () => (await fetch(`${address}/api/healthz`, { dispatcher })).ok,
  );

  const password = randomUUID();
  const as = (name) =>
    jsonApi(`${address}/api/v1`, { authorization: `Basic ${btoa(`${name}:${password}`)}` }, dispatcher);
  const tokenOf = async (name, scopes) =>
    (await as(name)('POST', `/users/${name}/tokens`, { name: randomUUID(), scopes })).sha1;
  const account = ['--username', 'boss', '--password', password, '--email', 'boss@example.org', '--admin'];
  await host.run('gitea', ['--config', file, 'admin', 'user', 'create', ...account]);
  const api = jsonApi(
    `${address}/api/v1`,
    { authorization: `token ${await tokenOf('boss', ['all'])}` },
    dispatcher,
  );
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
