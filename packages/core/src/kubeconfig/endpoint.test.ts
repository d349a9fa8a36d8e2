import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { loadEndpoint } from './endpoint.ts';

let dir;
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), 'leafward-kubeconfig-'));
});
afterEach(() => {
  rmSync(dir, { recursive: true });
  vi.unstubAllEnvs();
});

function write(name, content) {
  writeFileSync(join(dir, name), typeof content === 'string' ? content : JSON.stringify(content), {
    mode: 0o700,
  });
  return join(dir, name);
}

const config = (name, user = {}, cluster = { server: `https://${name}.test` }) => ({
  'current-context': name,
  contexts: [{ name, context: { cluster: name, user: name } }],
  clusters: [{ name, cluster }],
  users: [{ name, user }],
});
const endpointOf = (user, cluster) =>
  loadEndpoint({ kubeconfig: write('config', config('dev', user, cluster)) });
const authorization = async (endpoint, wereRefused) =>
  (await endpoint.credentials(wereRefused)).headers.Authorization;

test.each([
  ['the first current context wins', [config('dev'), config('prod')], {}, 'https://dev.test'],
  [
    'an empty one does not count',
    [{ 'current-context': '', users: null }, '', config('prod')],
    {},
    'https://prod.test',
  ],
  [
    'it may name a context of a later file',
    [{ 'current-context': 'dev' }, config('prod'), config('dev')],
    {},
    'https://dev.test',
  ],
  [
    'the first entry of a name wins',
    [config('dev'), config('dev', {}, { server: 'https://b.test' })],
    {},
    'https://dev.test',
  ],
  [
    'a half-written user of another context does no harm',
    [
      config('dev'),
      config('prod', { exec: { interactiveMode: '', env: [{ name: 'A' }] }, 'auth-provider': {} }),
    ],
    {},
    'https://dev.test',
  ],
  ['the flag wins', [config('dev'), config('prod')], { context: 'prod' }, 'https://prod.test'],
  ['a bare host is plain', [config('dev', {}, { server: 'dev.test:8001' })], {}, 'http://dev.test:8001'],
])('%s', (_, files, options, server) => {
  const paths = files.map((content, i) => write(`${i}`, content));
  vi.stubEnv('KUBECONFIG', ['', join(dir, 'missing'), ...paths].join(delimiter));
  expect(loadEndpoint(options).server).toBe(server);
});

test.each([
  [{ ...config('dev'), 'current-context': 'gone' }, 'has no context "gone"'],
  [{ ...config('dev'), clusters: [] }, 'names cluster "dev", for which the kubeconfig has no server'],
  [config('dev', { token: 7 }), 'users[0].user.token'],
  ['users:\n- user: {token: "hush\n', /^cannot read kubeconfig (?!.*hush).*$/],
])('a bad kubeconfig is explained: %j', (content, message) => {
  expect(() => loadEndpoint({ kubeconfig: write('config', content) })).toThrow(message);
});

test('a tokenFile is found beside the kubeconfig, and read afresh each time', async () => {
  const endpoint = endpointOf({ tokenFile: 'token', token: 'stale' });
  for (const token of ['first', 'second']) {
    write('token', `${token}\n`);
    expect(await authorization(endpoint)).toBe(`Bearer ${token}`);
  }
});

test('no credentials are sent over plain HTTP', async () => {
  expect(await authorization(endpointOf({ token: 'hush' }, { server: 'http://dev.test' }))).toBeUndefined();
});

const apiVersion = 'client.authentication.k8s.io/v1';
function withPlugin(script, exec) {
  write('plugin', `#!/bin/sh\ncd "$(dirname "$0")"\n${script}`);
  return endpointOf({ exec: { apiVersion, command: './plugin', interactiveMode: 'Never', ...exec } });
}
const countingPlugin = (status = '') =>
  `echo "$KUBERNETES_EXEC_INFO" >> runs; printf '{"apiVersion":"${apiVersion}","status":{"token":"t%d"${status}}}' $(wc -l < runs)`;

test('a plugin is told about the cluster, and runs again only when its token is refused', async () => {
  const endpoint = withPlugin(countingPlugin(), { provideClusterInfo: true });
  expect([
    await authorization(endpoint),
    await authorization(endpoint),
    await authorization(endpoint, true),
  ]).toEqual(['Bearer t1', 'Bearer t1', 'Bearer t2']);
  expect(JSON.parse(readFileSync(join(dir, 'runs'), 'utf8').split('\n')[0])).toEqual({
    kind: 'ExecCredential',
    apiVersion,
    spec: { interactive: false, cluster: { server: 'https://dev.test' } },
  });
});

test('a plugin runs again once its token has expired', async () => {
  const endpoint = withPlugin(countingPlugin(',"expirationTimestamp":"2020-01-01T00:00:00Z"'));
  expect([await authorization(endpoint), await authorization(endpoint)]).toEqual(['Bearer t1', 'Bearer t2']);
});

test.each([
  ['exit 3', {}, /plugin failed with exit code 3$/],
  ['echo hush', {}, /plugin printed something that is not JSON$/],
  [`echo '{"apiVersion":"${apiVersion}","status":{}}'`, {}, /gave neither a token nor/],
  [`echo '{"apiVersion":"v0","status":{}}'`, {}, /answered with v0/],
  [countingPlugin(',"expirationTimestamp":"soon"'), {}, /expirationTimestamp: is not a time/],
  ['', { apiVersion: undefined }, /exec needs both command and apiVersion/],
  [
    '',
    { command: 'no-such-plugin', installHint: 'Install it.' },
    /no-such-plugin was not found. Install it.$/,
  ],
])('a plugin that fails is explained: %s', async (script, exec, message) => {
  await expect(withPlugin(script, exec).credentials()).rejects.toThrow(message);
});

test('an expired OIDC token is refreshed, and the new tokens are saved for kubectl', async () => {
  const jwt = (exp) => `e30.${Buffer.from(JSON.stringify({ exp })).toString('base64url')}.x`;
  const fresh = jwt(Math.round(Date.now() / 1000) + 600);
  const forms = [];
  const issuer = createServer(async (request, response) => {
    if (request.method === 'POST') forms.push(await text(request));
    response.end(
      JSON.stringify({ token_endpoint: `${url}/token`, id_token: fresh, refresh_token: 'renewed' }),
    );
  }).listen(0, '127.0.0.1');
  onTestFinished(() => issuer.close());
  await once(issuer, 'listening');
  const url = `http://127.0.0.1:${issuer.address().port}`;
  const oidc = { 'idp-issuer-url': url, 'client-id': 'cli', 'id-token': jwt(1), 'refresh-token': 'original' };

  expect(await authorization(endpointOf({ 'auth-provider': { name: 'oidc', config: oidc } }))).toBe(
    `Bearer ${fresh}`,
  );
  expect(forms).toEqual(['grant_type=refresh_token&refresh_token=original&client_id=cli']);
  const saved = JSON.parse(readFileSync(join(dir, 'config'), 'utf8')).users[0].user['auth-provider'].config;
  expect(saved).toEqual({ ...oidc, 'id-token': fresh, 'refresh-token': 'renewed' });
});
