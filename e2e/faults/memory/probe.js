// Loaded into the controller with --import. It reports what the process holds, once garbage is collected.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

const HOUR_MS = 3_600_000;
const longTimers = new Set();
const { setTimeout: start, clearTimeout: clear } = globalThis;
globalThis.setTimeout = (callback, ms, ...rest) => {
  const timer = start(callback, ms, ...rest);
  if (ms > HOUR_MS) longTimers.add(Object.assign(timer, { hours: Math.ceil(ms / HOUR_MS) }));
  return timer;
};
globalThis.clearTimeout = (timer) => {
  longTimers.delete(timer);
  clear(timer);
};

process.on('SIGUSR2', () => {
  collect();
  const timers = process.getActiveResourcesInfo().filter((type) => type === 'Timeout').length;
  const hours = [...longTimers].map((timer) => timer.hours);
  console.log(`probe ${JSON.stringify({ heap: process.memoryUsage().heapUsed, timers, hours })}`);
});
