// What a real registry cannot be made to do. e2e/composition/registry-client.test.ts has the rest.
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { assemble } from '../image/assemble.ts';
import { collect } from '../image/blob.ts';
import { manifestOf } from '../image/image.ts';
import { MAX_DOCUMENT_BYTES } from '../image/limits.ts';
import { pullImage } from '../pull-image.ts';
import type { Logins } from './logins.ts';
import { Registries, type RegistriesOptions } from './registries.ts';

type Handler = (request: IncomingMessage & { url: string }, response: ServerResponse) => unknown;

const LOGINS: Logins = {
  for: () => [{ type: 'password', username: 'me', password: 'hunter2' }],
  advice: () => 'log in',
};
const BASIC = `Basic ${btoa('me:hunter2')}`;

async function serve(handler: Handler) {
  const seen: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    seen.push(request);
    handler(request as Parameters<Handler>[0], response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, seen, server, close };
}

function client(options?: RegistriesOptions): Registries {
  const registries = new Registries({ retryDelaysMs: [1, 1], ...options });
  onTestFinished(() => registries.close());
  return registries;
}

async function holding(packageFile: string): Promise<Handler> {
  const architecture = process.arch === 'x64' ? 'amd64' : process.arch;
  const empty = await assemble({ packageFile: '' });
  const open = async function* () {
    yield Buffer.from(JSON.stringify({ architecture }));
  };
  const image = await assemble({ packageFile, runtime: { config: { ...empty.config, open }, layers: [] } });
  return async ({ url }, response) => {
    const blob = [image.config, ...image.layers].find(({ digest }) => url.endsWith(digest));
    response.end(blob ? await collect(blob.open(), 'a blob', 1e6) : manifestOf(image));
  };
}
const registry = await holding('the text');
const textOf = async (registries: Registries, host: string, logins?: Logins) =>
  (await registries.read(`${host}/a/b:v1`, logins)).text;

test('a token is fetched once, with the login and for the one repository', async () => {
  const realm = await serve((_, response) => response.end('{"access_token":"abc"}'));
  const challenge = { 'www-authenticate': `Bearer realm="http://${realm.host}/token",service="shop"` };
  const { host } = await serve((request, response) =>
    request.headers.authorization === 'Bearer abc'
      ? registry(request, response)
      : response.writeHead(401, challenge).end(),
  );
  expect(await textOf(client(), host, LOGINS)).toBe('the text');
  expect(realm.seen.map(({ url = '', headers }) => [decodeURIComponent(url), headers.authorization])).toEqual(
    [['/token?service=shop&scope=repository:a/b:pull', BASIC]],
  );
});

test.each([
  ['serves the blob', registry, 'the text'],
  [
    'asks for a login',
    ((_, response) => response.writeHead(401, { 'www-authenticate': 'Basic' }).end()) as Handler,
    'Unauthorized',
  ],
])('a redirect carries no login to another host, which %s', async (_, handler, outcome) => {
  const storage = await serve(handler);
  const { host } = await serve((request, response) => {
    if (request.headers.authorization !== BASIC)
      response.writeHead(401, { 'www-authenticate': 'Basic' }).end();
    else if (!request.url.includes('/blobs/')) registry(request, response);
    else response.writeHead(307, { location: `http://${storage.host}${request.url}` }).end();
  });
  expect(await textOf(client(), host, LOGINS).catch(({ reason }) => reason)).toBe(outcome);
  expect(storage.seen.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test('tags are read page by page', async () => {
  const { host } = await serve(({ url }, response) =>
    url.includes('last=')
      ? response.end('{"tags":["v2"]}')
      : response.writeHead(200, { link: '</v2/a/tags/list?last=v1>; rel="next"' }).end('{"tags":["v1"]}'),
  );
  expect(await client().tags(`${host}/a`)).toEqual(['v1', 'v2']);
});

test('a busy answer is tried again, and a download that is cut goes on', async () => {
  const troubles = [503, 429];
  let isCut = false;
  const { host, seen } = await serve((request, response) => {
    const status = troubles.shift();
    if (status) return response.writeHead(status).end();
    if (isCut || !request.url.includes('/blobs/')) return registry(request, response);
    isCut = true;
    const end = (bytes: Buffer) => response.write(bytes.subarray(0, 20), () => response.socket?.end());
    return registry(request, { end } as unknown as ServerResponse);
  });
  expect(await textOf(client(), host)).toBe('the text');
  expect(seen.filter(({ url }) => url?.includes('/blobs/'))).toHaveLength(2);
});

const layers = (size: number) => {
  const blob = { mediaType: '', digest: `sha256:${'0'.repeat(64)}`, size };
  return JSON.stringify({ config: blob, layers: [blob] });
};

test.each<[string, string, Handler]>([
  ['stays busy', 'Unreachable', (_, response) => response.writeHead(503).end()],
  ['redirects for ever', 'Refused', ({ url }, response) => response.writeHead(302, { location: url }).end()],
  [
    'redirects to a file',
    'Insecure',
    (_, response) => response.writeHead(302, { location: 'file:///none' }).end(),
  ],
  ['sends a huge manifest', 'TooLarge', (_, response) => response.end(' '.repeat(MAX_DOCUMENT_BYTES + 1))],
  ['announces a huge image', 'TooLarge', (_, response) => response.end(layers(2 ** 40))],
  ['sends more than it announced', 'DigestMismatch', (_, response) => response.end(layers(1))],
  ['sends a web page', 'NotAPackage', (_, response) => response.end('<html>')],
])('a registry that %s gives %s', async (_, reason, handler) => {
  await expect(textOf(client(), (await serve(handler)).host)).rejects.toMatchObject({ reason });
});

test('a host gets TLS unless it is listed, through the proxy in either case', async () => {
  const proxy = await serve(registry);
  const tunnels: string[] = [];
  proxy.server.on('connect', ({ url = '' }, socket) => {
    tunnels.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  for (const name of ['http_proxy', 'https_proxy'])
    for (const it of [name, name.toUpperCase()]) vi.stubEnv(it, `http://${proxy.host}`);
  for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');
  onTestFinished(() => void vi.unstubAllEnvs());

  await expect(textOf(client(), 'registry.test')).rejects.toThrow('cannot reach https://registry.test');
  expect(new Set(tunnels)).toEqual(new Set(['registry.test:443']));
  expect(await textOf(client({ plainHttp: ['registry.test'] }), 'registry.test')).toBe('the text');
});

test('the pull policy says when a tag is looked up, and the cache serves while the registry is down', async () => {
  let present = registry;
  const { host, close } = await serve((request, response) => present(request, response));
  const cacheDir = await mkdtemp(join(tmpdir(), 'leafward-cache-'));
  onTestFinished(() => rm(cacheDir, { recursive: true }));
  const registries = client();
  async function pull(policy: 'Always' | 'IfNotPresent' | 'Never', user?: string) {
    const { root } = await pullImage(registries, `${host}/a:v1`, { logins: LOGINS, policy, user, cacheDir });
    return readFile(join(root, 'package.yaml'), 'utf8');
  }
  await expect(pull('Never')).rejects.toThrow('not in the cache');
  expect(await Promise.all([pull('IfNotPresent'), pull('IfNotPresent')])).toEqual(['the text', 'the text']);
  present = await holding('newer');
  expect([await pull('IfNotPresent', 'another'), await pull('IfNotPresent')]).toEqual(['newer', 'the text']);
  expect(await pull('Always')).toBe('newer');
  close();
  expect([await pull('Always'), await pull('Never')]).toEqual(['newer', 'newer']);
});
