import { once } from 'node:events';
import { createServer } from 'node:http';
import { setImmediate as tick } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Transport } from './transport.ts';

test.each(['GET', 'POST', 'PATCH', 'DELETE'])('a connection is kept after a %s', async (method) => {
  const ports = new Set();
  const server = createServer((request, response) => {
    ports.add(request.socket.remotePort);
    request.resume().on('end', () => response.end('{}'));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const credentials = async () => ({ headers: {}, tls: {} });
  const transport = new Transport({ server: `http://127.0.0.1:${server.address().port}`, credentials });
  onTestFinished(() => transport.close().then(() => server.close()));

  for (let i = 0; i < 10; i++) {
    await transport.json({ method, path: '/', body: method === 'GET' ? undefined : {} });
    await tick();
  }
  expect(ports.size).toBeLessThanOrEqual(2);
});
