import { randomUUID } from 'node:crypto';
import { freePort } from '@leafward/local';
import { hostFor, jsonApi } from './host.ts';

/** The policy that docs/managed.md gives. */
const POLICY = `
path "secret/data/*"     { capabilities = ["create", "read", "update"] }
path "secret/metadata/*" { capabilities = ["create", "read", "update", "delete"] }
path "secret/delete/*"   { capabilities = ["update"] }
path "secret/undelete/*" { capabilities = ["update"] }`;

/** With `tls`, a certificate and its key, it also listens on `tlsPort`. */
export async function startVault(tls?) {
  const host = await hostFor({ name: 'vault', conda: 'vault' });
  const rootToken = randomUUID();
  const listen = `127.0.0.1:${host.port}`;
  const api = jsonApi(`http://${listen}/v1`, { 'x-vault-token': rootToken });
  const flags = [
    '-dev',
    '-dev-no-store-token',
    `-dev-root-token-id=${rootToken}`,
    `-dev-listen-address=${listen}`,
  ];
  const tlsPort = tls && (await freePort());
  if (tls) {
    const [tls_cert_file, tls_key_file] = [
      await host.write('cert', tls.cert),
      await host.write('key', tls.key),
    ];
    const tcp = {
      address: `127.0.0.1:${tlsPort}`,
      cluster_address: `127.0.0.1:${await freePort()}`,
      tls_cert_file,
      tls_key_file,
    };
    flags.push(`-config=${await host.write('tls.json', JSON.stringify({ listener: [{ tcp }] }))}`);
  }
  await host.start(['server', ...flags], () => api('GET', '/secret/config'));
  await api('PUT', '/sys/policies/acl/leafward', { policy: POLICY });
  const token = (await api('POST', '/auth/token/create', { policies: ['leafward'] })).auth.client_token;
  return {
    ...host,
    api,
    rootToken,
    tlsPort,
    group: 'vault.leafward.dev',
    credential: token,
    config: (port = host.port) => ({ address: `http://127.0.0.1:${port}` }),
    /** Undefined if the version is deleted. */
    read: async (path, version = 0) =>
      (await api('GET', `/secret/data/${path}?version=${version}`))?.data.data,
    metadata: async (path) => (await api('GET', `/secret/metadata/${path}`))?.data,
  };
}
