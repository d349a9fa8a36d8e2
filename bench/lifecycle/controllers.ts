import { Crossplane, startFunctionAlone } from '@leafward/e2e/interop/crossplane';
import { LEAFWARD } from '@leafward/e2e/rig/paths';
import { Daemon } from '@leafward/local';
import { DEFAULT_FUNCTION, FUNCTIONS, withSecret, xrds } from './platform.ts';
import type { Stage } from './stage.ts';
import type { System } from './system.ts';

/** What a user does, which is the same for both controllers. */
const userOf = (
  { cluster, secrets }: Stage,
  { app, chain },
): Pick<System, 'install' | 'create' | 'edit' | 'remove'> => ({
  async install() {
    await cluster.apply([secrets ? withSecret(app(0)) : app(0), chain]);
    for (const xrd of await cluster.apply(xrds)) await cluster.condition(xrd, 'Offered');
  },
  create: (claim) => cluster.client.create(claim),
  edit: (edition) => cluster.apply(secrets ? withSecret(app(edition)) : app(edition)),
  remove: (claim) => cluster.delete(claim),
});

export async function crossplane(stage: Stage, { using = DEFAULT_FUNCTION } = {}): Promise<System> {
  const peer = await Crossplane.start(stage.plane.state, { webhooks: true, function: `function-${using}` });
  return {
    ...userOf(stage, FUNCTIONS[using]),
    pids: () => peer.pids,
    async halt() {
      await peer.stopCore();
      return () => peer.startCore();
    },
    stop: () => peer.stop(),
  };
}

export async function leafward(
  stage: Stage,
  { overGrpc = false, args = [], using = DEFAULT_FUNCTION } = {},
): Promise<System> {
  const { state } = stage.plane;
  const kubeconfig = await stage.kubeconfigOf('leafward');
  const remote = overGrpc ? await startFunctionAlone(state, `function-${using}`) : undefined;
  const functionFlags = remote
    ? ['--function', `function-${using}=${remote.address}`, '--tls-dir', remote.certs]
    : [];
  let replicas = 0;
  async function spawn(readyLine: string) {
    const daemon = new Daemon({
      command: process.execPath,
      args: [
        ...(process.env.LEAFWARD_BENCH_NODE_FLAGS?.split(' ') ?? []),
        LEAFWARD,
        'run',
        '--kubeconfig',
        kubeconfig,
        ...functionFlags,
        ...args,
      ],
      logFile: state.path('logs', `leafward-${replicas++}.log`),
    });
    await daemon.ready(() => daemon.log().includes(readyLine));
    return daemon;
  }
  let daemon: Daemon;
  async function start() {
    daemon = await spawn('leafward is running');
  }
  await start();
  return {
    ...userOf(stage, FUNCTIONS[using]),
    pids: () => [daemon, remote?.daemon].flatMap((it) => (it?.isRunning ? it.pid : [])),
    async halt() {
      await daemon.stop();
      return start;
    },
    async standBy() {
      const standby = await spawn('standing by');
      return {
        pid: standby.pid,
        async failOver() {
          await daemon.stop();
          daemon = standby;
        },
      };
    },
    stop: () => Promise.all([daemon.stop(), remote?.daemon.stop('SIGKILL')]),
  };
}
