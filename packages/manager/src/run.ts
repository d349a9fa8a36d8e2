import { setFlagsFromString } from 'node:v8';
import { Client, createLogger, loadEndpoint, Runtime } from '@leafward/core';
import { startControllers } from './controllers.ts';
import { interruption } from './interruption.ts';
import { xrdKindsIn } from './mode.ts';
import { serveEndpoints } from './operate/endpoints.ts';
import { FencedTransport } from './operate/fence.ts';
import { Election } from './operate/lease.ts';
import { Metrics } from './operate/metrics.ts';
import { measureObjects } from './operate/object-metrics.ts';
import { measureRollouts } from './operate/rollout-metrics.ts';
import { standBy } from './operate/standby.ts';
import type { Settings } from './settings.ts';

/** Runs until it is interrupted, or until `alongside`, which starts once the controllers run, rejects. */
export async function run(
  settings: Settings,
  alongside?: (runtime: Runtime) => Promise<void>,
): Promise<void> {
  const {
    logLevel: level,
    logFormat: format = process.stderr.isTTY ? 'text' : 'json',
    shard,
    port,
  } = settings;
  // Most of the heap is caches, which live on. Left alone, V8 lets it grow to four times that between collections.
  setFlagsFromString('--heap-growing-percent=25');
  const log = createLogger({ level, format });
  const endpoint = loadEndpoint(settings);
  const namespace = settings.leaseNamespace ?? endpoint.namespace;
  const election = settings.leaderElect
    ? new Election(endpoint, log, { namespace, shard, seconds: settings.leaseSeconds })
    : undefined;
  election?.lost$.subscribe((error) => {
    log.error(error.message);
    // With no shutdown, since that would let work under way go on.
    process.exit(1);
  });
  const transport = new FencedTransport(endpoint, () => election?.isLeading ?? true);
  const runtime = new Runtime(new Client(transport), log);
  // A bug that one object brings out must not stop the others.
  runtime.logSubscriberErrors();
  process.on('unhandledRejection', (error) => runtime.logInternalError(error));
  // Node.js would print these as plain text, into a log of JSON lines.
  process.removeAllListeners('warning').on('warning', ({ name, message }) => log.warn(`${name}: ${message}`));
  const metrics = new Metrics(runtime, shard);
  // A standby is ready, or a rolling update would wait for ever on the old leader.
  let isReady = false;

  async function start(): Promise<void> {
    if (port !== undefined) {
      const options = {
        host: settings.bindAddress,
        port,
        registry: metrics.registry,
        isReady: () => isReady,
      };
      const server = await serveEndpoints(options);
      runtime.onStop(() => server.close().closeAllConnections());
    }
    let takeOver: (() => Promise<void>) | undefined;
    await election?.win((leader) => {
      takeOver ??= standBy(runtime, { xrdKinds: xrdKindsIn(settings.mode), shard });
      isReady = true;
      log.info('standing by', { leader });
    });
    const apis = await startControllers(runtime, settings, {
      onCall: ({ name, outcome, seconds }) =>
        metrics.functionCalls.observe({ function: name, outcome }, seconds),
      cachesAreCurrent: takeOver?.(),
    });
    if (port !== undefined) measureObjects(metrics.registry, runtime, apis);
    measureRollouts(metrics.registry, runtime, apis);
    metrics.leading.set(1);
    isReady = true;
    log.info('leafward is running', { context: endpoint.context });
    await alongside?.(runtime);
  }

  const interrupted = interruption();
  try {
    await Promise.race([interrupted, start().then(() => interrupted)]);
  } finally {
    await runtime.stop();
    await election?.resign();
  }
}
