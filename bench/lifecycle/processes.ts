import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const TICKS_PER_SECOND = 100;

const sum = (values: Iterable<number>) => [...values].reduce((total, value) => total + value, 0);

function cpuSecondsOf(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) / TICKS_PER_SECOND;
}

const peakMegabytesOf = (pid: number) =>
  Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

/** Gives a function that tells how much CPU time these processes have used since. */
export function cpuSince(pids: readonly number[]): () => number {
  const before = sum(pids.map(cpuSecondsOf));
  return () => sum(pids.map(cpuSecondsOf)) - before;
}

/** Waits for a second in which these processes use under a tenth of a core, but for at most `maxSeconds`. */
export async function untilIdle(pids: readonly number[], maxSeconds = 30): Promise<void> {
  for (let second = 0; second < maxSeconds; second++) {
    const used = cpuSince(pids);
    await sleep(1000);
    if (used() < 0.1) return;
  }
}

/** CPU and memory of a system's processes, from /proc. Sample before one of them ends. */
export class ProcessMeter {
  readonly #seconds = new Map<number, number>();
  peakMegabytes = 0;

  get cpuSeconds(): number {
    return sum(this.#seconds.values());
  }

  sample(pids: readonly number[]): void {
    for (const pid of pids) this.#seconds.set(pid, cpuSecondsOf(pid));
    this.peakMegabytes = Math.max(this.peakMegabytes, sum(pids.map(peakMegabytesOf)));
  }
}
