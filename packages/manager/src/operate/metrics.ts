import type { Runtime } from '@leafward/core';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';

const SECONDS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60];

/** Metrics about the process. A standby has them too. */
export class Metrics {
  readonly registry = new Registry();
  readonly leading: Gauge;
  readonly functionCalls: Histogram<'function' | 'outcome'>;

  constructor(runtime: Runtime, shard = '') {
    const registers = [this.registry];
    this.registry.setDefaultLabels({ shard });
    collectDefaultMetrics({ register: this.registry });

    this.leading = new Gauge({
      name: 'leafward_leader',
      help: '1 while this process runs the controllers, 0 on standby.',
      registers,
    });
    this.functionCalls = new Histogram({
      name: 'leafward_function_call_seconds',
      help: 'Calls of composition functions, built in or not.',
      labelNames: ['function', 'outcome'],
      buckets: SECONDS,
      registers,
    });

    const reconciles = new Histogram({
      name: 'leafward_reconcile_seconds',
      help: 'Reconciles. One is stale when its object changed meanwhile, which is no fault.',
      labelNames: ['controller', 'outcome'],
      buckets: SECONDS,
      registers,
    });
    runtime.reconciled$.subscribe(({ seconds, ...labels }) => reconciles.observe(labels, seconds));

    const requests = new Counter({
      name: 'leafward_api_requests_total',
      help: 'Answered requests to the API server, those for the Lease aside.',
      labelNames: ['method', 'code'],
      registers,
    });
    runtime.client.transport.exchanges$.subscribe(({ method, watch, code }) =>
      requests.inc({ method: watch ? 'WATCH' : method, code }),
    );

    new Gauge({
      name: 'leafward_queue_depth',
      help: 'Objects that wait for a worker.',
      labelNames: ['controller'],
      registers,
      collect() {
        for (const [controller, { depth }] of runtime.queues) this.set({ controller }, depth);
      },
    });
    new Gauge({
      name: 'leafward_watches',
      help: 'Open watches.',
      registers,
      collect() {
        this.set(runtime.caches.watchCount);
      },
    });
  }
}
