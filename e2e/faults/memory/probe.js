// Loaded into the controller with --import. It reports what the process holds, once garbage is collected.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

process.on('SIGUSR2', () => {
  collect();
  const timers = process.getActiveResourcesInfo().filter((type) => type === 'Timeout').length;
  console.log(`probe ${JSON.stringify({ heap: process.memoryUsage().heapUsed, timers })}`);
});
