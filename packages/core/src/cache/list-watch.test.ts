import { once } from 'node:events';
import { createServer } from 'node:http';
import { Subject } from 'rxjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Client } from '../client/client.ts';
import { Transport } from '../client/transport.ts';
import { Cache } from './cache.ts';
import { listWatch } from './list-watch.ts';

// A real API server cannot be told to fall silent, so these tests script one.

const KIND = { apiVersion: 'example.org/v1', kind: 'Thing' };
const thing = (name, version) => ({
  ...KIND,
  metadata: { name, uid: name, resourceVersion: String(version) },
});
const line = (type, object) => `${JSON.stringify({ type, object })}\n`;
const page = (version, items, next) => (response) =>
  response.end(JSON.stringify({ metadata: { resourceVersion: String(version), continue: next }, items }));
const hang = (response) => response.flushHeaders();

async function watching(script, credentials = async () => ({ headers: {}, tls: {} }), silenceMs = 500) {
  const catchUp$ = new Subject();
  /** What the cache held each time. */
  const caughtUp = [];
  const requests = [];
  const server = createServer((request, response) => {
    const url = new URL(request.url, 'http://localhost');
    if (!url.pathname.endsWith('/things')) {
      return response.end(
        JSON.stringify({ resources: [{ name: 'things', kind: 'Thing', namespaced: false }] }),
      );
    }
    requests.push({ ...Object.fromEntries(url.searchParams), token: request.headers.authorization });
    (script.shift() ?? hang)(response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = new Client(
    new Transport({ server: `http://127.0.0.1:${server.address().port}`, credentials }),
  );
  const cache = new Cache();
  const subscription = listWatch(client, KIND, {}, { silenceMs, catchUp$ }).subscribe((event) => {
    cache.onEvent(event);
    if (event.type === 'CAUGHT_UP') caughtUp.push(cache.list().map(({ metadata }) => metadata.name));
  });
  onTestFinished(async () => {
    subscription.unsubscribe();
    await client.close();
    server.close();
  });
  const holds = (...names) =>
    vi.waitFor(() => expect(cache.list().map(({ metadata }) => metadata.name)).toEqual(names), 20_000);
  return { client, cache, requests, holds, catchUp$, caughtUp };
}

test('a cache answers only once every page has been listed', async () => {
  const { cache, requests } = await watching([page(5, [thing('a', 1)], 'more'), page(5, [thing('b', 2)])]);
  expect(() => cache.get('a')).toThrow(/before it was synced/);
  expect((await cache.synced()).size).toBe(2);
  expect(requests[1].continue).toBe('more');
});

test('a socket that is cut in the middle of an event is resumed from the last whole one', async () => {
  const cut = (response) =>
    response.write(`${line('ADDED', thing('a', 6))}{"type":"AD`, () =>
      setTimeout(() => response.destroy(), 100),
    );
  const { requests, holds } = await watching([
    page(5, []),
    cut,
    (response) => response.write(line('ADDED', thing('b', 7))),
  ]);
  await holds('a', 'b');
  expect(requests[2]).toMatchObject({ watch: 'true', resourceVersion: '6' });
});

const forASecond = (text) => (response) => response.write(text, () => setTimeout(() => response.end(), 1100));
const added = (name, version) => line('ADDED', thing(name, version));

test.each([
  ['once it reaches the newest version', [(response) => response.write(added('a', 6) + added('b', 9))]],
  [
    'after a second with nothing to send',
    [forASecond(added('a', 6)), page(9, []), forASecond(added('b', 7)), page(9, []), forASecond('')],
  ],
])('a watch that hung has caught up %s', async (_, script) => {
  const { requests, catchUp$, caughtUp } = await watching(
    [page(5, []), hang, page(9, []), ...script],
    undefined,
    60_000,
  );
  await vi.waitFor(() => expect(requests).toHaveLength(2), 20_000);
  catchUp$.next();
  await vi.waitFor(() => expect(caughtUp).toEqual([['a', 'b']]), 20_000);
  expect(requests[3]).toMatchObject({ watch: 'true', resourceVersion: '5' });
});

test('a server that falls silent is left', async () => {
  const { requests, holds } = await watching([
    page(5, []),
    hang,
    (response) => response.write(line('ADDED', thing('a', 6))),
  ]);
  await holds('a');
  expect(requests[2]).toMatchObject({ watch: 'true', resourceVersion: '5' });
});

test('a 410 inside the stream brings a new list, which shows what went in the meantime', async () => {
  const expired = (response) => response.end(line('ERROR', { code: 410, message: 'too old' }));
  const failing = (response) => response.writeHead(500).end('etcd is down');
  const { cache, holds } = await watching([
    page(5, [thing('a', 1), thing('b', 2)]),
    expired,
    failing,
    page(9, [thing('b', 2)]),
  ]);
  const deleted = [];
  cache.changes$.subscribe((change) => change.deleted && deleted.push(change.object.metadata.name));
  await holds('b');
  expect(deleted).toEqual(['a']);
});

test('a watch that the server ends early is followed by a list, since the schema may have changed', async () => {
  const whole = { ...thing('a', 6), spec: { added: true } };
  const { cache } = await watching([
    page(5, []),
    (response) => response.end(line('ADDED', thing('a', 6))),
    page(6, [whole]),
  ]);
  await vi.waitFor(() => expect(cache.get('a')).toEqual(whole), 20_000);
});

test('a kind that cannot be listed rejects, and is not taken for empty', async () => {
  const forbidden = (response) => response.writeHead(403).end('things is forbidden');
  const { cache, holds } = await watching([forbidden, page(5, [thing('a', 1)])]);
  await expect(cache.synced()).rejects.toThrow('things is forbidden');
  await holds('a');
});

test('a kind that is forbidden is discovered anew, since its CRD may have gone with the rights', async () => {
  const { client, holds } = await watching([
    (response) => response.writeHead(403).end(),
    page(5, [thing('a', 1)]),
  ]);
  const forget = vi.spyOn(client.discovery, 'forget');
  await holds('a');
  expect(forget).toHaveBeenCalledExactlyOnceWith(KIND);
});

test('a 429 is tried again, and a 401 with fresh credentials', async () => {
  const tokens = ['old', 'new'];
  const script = [
    (response) => response.writeHead(401).end(),
    (response) => response.writeHead(429, { 'retry-after': '1' }).end(),
    page(5, []),
  ];
  const { cache, requests } = await watching(script, async () => ({
    headers: { authorization: tokens.shift() },
    tls: {},
  }));
  await cache.synced();
  expect(requests.slice(0, 3).map(({ token }) => token)).toEqual(['old', 'new', 'new']);
});
