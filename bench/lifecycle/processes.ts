import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const TICKS_PER_SECOND = 100;

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

function cpuSecondsOf(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) / TICKS_PER_SECOND;
}

export const cpuSeconds = (pids: readonly number[]) => sum(pids.map(cpuSecondsOf));

/** Gives a function that tells how much CPU time these processes have used since. */
export function cpuSince(pids: readonly number[]): () => number {
  const before = cpuSeconds(pids);
  return () => cpuSeconds(pids) - before;
}

/** Whether these processes use under a tenth of a core in the next second. */
export async function areIdle(pids: readonly number[]): Promise<boolean> {
  const used = cpuSince(pids);
  await sleep(1000);
  return used() < 0.1;
}

const peakMegabytesOf = (pid: number) =>
  Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

export const peakMegabytes = (pids: readonly number[]) => sum(pids.map(peakMegabytesOf));

/** Sets their peak memory back to what they use now. */
export function forgetPeaks(pids: readonly number[]): void {
  for (const pid of pids) writeFileSync(`/proc/${pid}/clear_refs`, '5');
}
