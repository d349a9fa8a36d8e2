import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createAuthority, issue } from '@leafward/local/pki';
import { afterAll, beforeAll } from 'vitest';
import { expect, test } from '../rig/index.ts';
import { startGitea } from './services/gitea.ts';
import { startPostgres } from './services/postgres.ts';
import { startVault } from './services/vault.ts';
import { failure, use } from './support.ts';

/** The certificate is for 127.0.0.1 and this name, which only the test's proxy knows. It is not for localhost. */
const PROXIED = 'service.test';

let authorities;
let gitea;
let vault;
let postgres;
beforeAll(async () => {
  const [right, wrong] = await Promise.all(['right', 'wrong'].map(createAuthority));
  authorities = { right: right.cert, wrong: wrong.cert };
  const tls = { ...(await issue(right, { user: 'service' }, true, [PROXIED])), ca: right.cert };
  [gitea, vault, postgres] = await Promise.all([startGitea(tls), startVault(tls), startPostgres(tls)]);
  await gitea.addOrganization('team');
});
afterAll(() => Promise.all([gitea, vault, postgres].map((service) => service?.stop())));

const SERVICES = {
  Vault: (host) => [vault, { address: `https://${host}:${vault.tlsPort}` }, 'KVSecret', { generate: ['k'] }],
  Gitea: (host) => [gitea, { address: `https://${host}:${gitea.port}` }, 'Repository', { owner: 'team' }],
  PostgreSQL: (host) => [postgres, { host, port: postgres.port, sslMode: undefined }, 'Database', {}],
};

async function applyOn(rig, name, host, settings = {}, id = rig.id) {
  const [service, address, kind, forProvider] = SERVICES[name](host);
  const { resource } = await use(rig, service, { ...address, ...settings }, id);
  return rig.apply(resource(kind, id, forProvider));
}

const UNTRUSTED = /unable to verify the first certificate/;
const MISNAMED = /does not match certificate's altnames/;

test.for([
  ...Object.keys(SERVICES).flatMap((name) => [
    [name, 'the default', 'right', '127.0.0.1', undefined],
    [name, 'the default', 'right', 'localhost', MISNAMED],
    [name, 'the default', 'wrong', '127.0.0.1', UNTRUSTED],
    [name, 'the default', 'no', '127.0.0.1', UNTRUSTED],
  ]),
  ['PostgreSQL', 'verify-ca', 'right', 'localhost', undefined],
  ['PostgreSQL', 'verify-ca', 'wrong', 'localhost', UNTRUSTED],
  ['PostgreSQL', 'verify-ca', 'no', 'localhost', /needs spec.caBundle/],
  ['PostgreSQL', 'require', 'right', 'localhost', undefined],
  ['PostgreSQL', 'require', 'wrong', 'localhost', UNTRUSTED],
  ['PostgreSQL', 'require', 'no', 'localhost', undefined],
])(
  '%s with %s sslMode and %s caBundle, reached as %s',
  async ([name, sslMode, authority, host, refusal], { rig }) => {
    const object = await applyOn(rig, name, host, {
      sslMode: sslMode === 'the default' ? undefined : sslMode,
      caBundle: authorities[authority],
    });
    await (refusal ? failure(rig, object, refusal) : rig.ready(object));
    if (refusal || name !== 'PostgreSQL') return;
    const sessions = `SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE usename = 'leafward' AND state = 'idle'`;
    expect(await postgres.sql(sessions)).toEqual([{ ssl: true }]);
  },
);

test("the providers go by the system's certificates and by HTTPS_PROXY", async ({ rig: shared }) => {
  const tunnels = new Set();
  const proxy = createServer().on('connect', ({ url }, client) => {
    tunnels.add(url);
    const service = connect(Number(url.split(':')[1]), '127.0.0.1', () =>
      client.write('HTTP/1.1 200 OK\r\n\r\n'),
    );
    for (const socket of [client, service]) socket.on('error', () => {});
    client.pipe(service).pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  shared.defer(() => proxy.close());
  const SSL_CERT_FILE = join(await shared.tempDir(), 'authorities.pem');
  await writeFile(SSL_CERT_FILE, authorities.right);

  const rig = await shared.privatePlane({ collector: false });
  const HTTPS_PROXY = `http://127.0.0.1:${proxy.address().port}`;
  await rig.controller({ env: { SSL_CERT_FILE, HTTPS_PROXY, NO_PROXY: '', no_proxy: '' } });
  await rig.ready(await applyOn(rig, 'PostgreSQL', '127.0.0.1'));
  await rig.ready(await applyOn(rig, 'Vault', '127.0.0.1', {}, 'direct'));
  expect([...tunnels]).toEqual([]);
  for (const name of ['Vault', 'Gitea']) await rig.ready(await applyOn(rig, name, PROXIED));
  expect([...tunnels]).toEqual([`${PROXIED}:${vault.tlsPort}`, `${PROXIED}:${gitea.port}`]);
});
