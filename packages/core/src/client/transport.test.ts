import { once } from 'node:events';
import { createServer } from 'node:http';
import { setImmediate as tick } from 'node:timers/promises';
import { UserError } from '@leafward/model';
import { expect, onTestFinished, test } from 'vitest';
import { Transport } from './transport.ts';

async function transportTo(answer) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const credentials = async () => ({ headers: {}, tls: {} });
  const transport = new Transport({ server: `http://127.0.0.1:${server.address().port}`, credentials });
  onTestFinished(() => transport.close().then(() => server.close()));
  return transport;
}

test.each(['GET', 'POST', 'PATCH', 'DELETE'])('a connection is kept after a %s', async (method) => {
  const ports = new Set();
  const transport = await transportTo((request, response) => {
    ports.add(request.socket.remotePort);
    request.resume().on('end', () => response.end('{}'));
  });
  for (let i = 0; i < 10; i++) {
    await transport.json({ method, path: '/', body: method === 'GET' ? undefined : {} });
    await tick();
  }
  expect(ports.size).toBeLessThanOrEqual(2);
});

const JSON_TYPE = { 'content-type': 'application/json' };

test.each([
  ['a login page', (response) => response.end('<html>'), /did not answer with JSON/],
  ['an empty error', (response) => response.writeHead(502, JSON_TYPE).end(), /answered 502/],
  ['half an answer', (response) => response.write('{', () => response.destroy()), /cannot reach the cluster/],
])('%s from something in front of the API server is explained', async (_, answer, message) => {
  const transport = await transportTo((_, response) => answer(response));
  const error = await transport.json({ method: 'GET', path: '/' }).catch((it) => it);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(message);
});
