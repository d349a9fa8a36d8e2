import pMap from 'p-map';
import { eventually } from '../../rig/cluster.ts';

export const WITH_PROBE = { NODE_OPTIONS: `--import=${new URL('probe.js', import.meta.url)}` };

const CYCLES_AT_ONCE = 25;

/** The controller's heap in bytes, its pending timers, and the hours of the long ones. It needs `WITH_PROBE`. */
export async function probe({ controller }) {
  const reports = () => controller.log().match(/^probe .*$/gm) ?? [];
  const seen = reports().length;
  controller.daemon.signal('SIGUSR2');
  await eventually(() => reports().length > seen);
  return JSON.parse(reports().at(-1).slice('probe '.length));
}

/** Creates so many claims, each under a name of its own, and deletes each once it is Ready. */
export async function churn(lab, cycles) {
  const run = await lab.newRun();
  const cycle = async (_, index) => {
    const claim = await run.provision(run.claim('plain', {}, { name: String(index) }));
    await run.delete(claim);
    await run.gone(claim);
  };
  await pMap(Array.from({ length: cycles }), cycle, { concurrency: CYCLES_AT_ONCE });
  await run.clear();
  run.close();
}
