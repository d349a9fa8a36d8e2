import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@leafward/core';
import { grantRights } from '@leafward/e2e/rig/rights';
import type { ControlPlane } from '@leafward/local';

const ROUND_TRIP_MS = 20;

function relay(from: Socket, to: Socket): void {
  const later = (action: () => void) => setTimeout(action, ROUND_TRIP_MS / 2);
  from.setNoDelay();
  from.on('data', (chunk) => later(() => to.write(chunk)));
  from.on('close', () => later(() => to.destroy()));
  from.on('error', () => {});
}

/** As in a hosted cluster: the API server is 20 ms away, and queues a service account's requests with the others'. */
export async function hostedAccess(plane: ControlPlane) {
  await grantRights(plane);
  const proxy = createServer((client) => {
    const server = connect(Number(new URL(plane.state.server).port), '127.0.0.1');
    relay(client, server);
    relay(server, client);
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    server: `https://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    groups: ['system:serviceaccounts'],
  };
}

/** The seconds that each read of another client takes, while `work` runs. */
export async function bystanderTimes(kubeconfig: string, work: Promise<unknown>): Promise<number[]> {
  const client = Client.connect({ kubeconfig });
  const ended = work.then(() => true);
  const times: number[] = [];
  while (!(await Promise.race([ended, sleep(100, false)]))) {
    const started = performance.now();
    await client.transport.json({ method: 'GET', path: '/version' });
    times.push((performance.now() - started) / 1000);
  }
  await client.close();
  return times;
}
