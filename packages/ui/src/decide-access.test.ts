import { expect, test } from 'vitest';
import { decideAccess } from './decide-access.ts';

const host = '127.0.0.1:7000';
const ask = ({ method = 'GET', url = '/token/', ...headers }) =>
  decideAccess({ method, url, headers: { host, ...headers } }, 'token');

test.each([
  ['the printed address', {}, undefined],
  ['its own origin', { origin: `http://${host}` }, undefined],
  ['the near end of a tunnel', { host: 'localhost:9000', origin: 'http://localhost:9000' }, undefined],
  ['no token', { url: '/' }, 403],
  ['no token before a path', { url: '/api/fleet' }, 403],
  ['an empty token', { url: '//api/fleet' }, 403],
  ['part of the token', { url: '/toke/' }, 403],
  ['more than the token', { url: '/tokens/' }, 403],
  ['a request meant for a proxy', { url: 'http://example.org/token/' }, 403],
  ['another host', { host: 'example.org:7000' }, 403],
  ['a host that begins like ours', { host: '127.0.0.1.example.org' }, 403],
  ['no host', { host: undefined }, 403],
  ['another site', { origin: 'https://example.org' }, 403],
  ['another server on this machine', { origin: 'http://127.0.0.1:7001' }, 403],
  ['a sandboxed frame', { origin: 'null' }, 403],
  ['a write', { method: 'POST' }, 405],
  ['a preflight', { method: 'OPTIONS' }, 405],
])('%s', (_, request, status) => {
  expect(ask(request)).toMatchObject(status ? { allowed: false, status } : { allowed: true });
});

test('gives what follows the token', () => {
  const { path, query } = ask({ url: '/token/api/object?name=a%2Fb' });
  expect([path, query.get('name')]).toEqual(['api/object', 'a/b']);
});
