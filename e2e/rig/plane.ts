import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { ControlPlane, type ControlPlaneOptions } from '@leafward/local';
import { debounceTime, exhaustMap, filter, Subject } from 'rxjs';
import { AUDIT_RULES } from './audit.ts';
import { RECORDABLE, record } from './referee/recorder.ts';
import { grantRights } from './rights.ts';

export type PlaneOptions = Pick<ControlPlaneOptions, 'collector' | 'flags'>;

export const COLLECTOR_SOCKET = 'collector.sock';

// A test has no use for the limits that protect a busy cluster. Benchmarks keep them.
const UNTHROTTLED = { 'kube-api-qps': 500, 'kube-api-burst': 500 };

export async function startPlane(dir: string, options: PlaneOptions = {}): Promise<ControlPlane> {
  const plane = await ControlPlane.start({
    dir,
    audit: AUDIT_RULES,
    collector: options.collector,
    onInstall: console.error,
    flags: {
      etcd: options.flags?.etcd,
      apiserver: { ...RECORDABLE, ...options.flags?.apiserver },
      'controller-manager': { ...UNTHROTTLED, ...options.flags?.['controller-manager'] },
      // With no streaming lists, a watch in the audit log shows that the collector has listed that kind.
      collector: { ...UNTHROTTLED, 'feature-gates': 'WatchListClient=false', ...options.flags?.collector },
    },
  });
  record(plane.state, plane.closed);
  await grantRights(plane);
  if (options.collector !== false) await hurryCollector(plane);
  return plane;
}

/**
 * The collector looks for new CRDs every 30 s, and when it starts. So it is restarted for tests that wait,
 * but never under a test that relies on it. A test connects to wait, writes once the collector knows its
 * kinds, and hangs up when it ends.
 */
async function hurryCollector(plane: ControlPlane): Promise<void> {
  const waiting = new Set<Socket>();
  const relying = new Set<Socket>();
  const changed$ = new Subject<void>();
  changed$
    .pipe(
      debounceTime(1_000),
      filter(() => waiting.size > 0 && relying.size === 0 && plane.isRunning('collector')),
      exhaustMap(() => {
        waiting.clear();
        return plane.restart('collector', 'SIGKILL');
      }),
    )
    .subscribe();
  const server = createServer((socket) => {
    const moveTo = (set?: Set<Socket>) => {
      waiting.delete(socket);
      relying.delete(socket);
      set?.add(socket);
      changed$.next();
    };
    moveTo(waiting);
    socket.on('data', () => moveTo(relying));
    socket.on('close', () => moveTo());
    socket.on('error', () => {});
  });
  const address = plane.state.path(COLLECTOR_SOCKET);
  await rm(address, { force: true });
  await once(server.listen(address).unref(), 'listening');
}
