import { readFileSync } from 'node:fs';

const TICKS_PER_SECOND = 100;

/** CPU and memory of a system's processes, from /proc. Sample before one of them ends. */
export class ProcessMeter {
  readonly #seconds = new Map<number, number>();
  peakMegabytes = 0;

  get cpuSeconds(): number {
    return [...this.#seconds.values()].reduce((sum, seconds) => sum + seconds, 0);
  }

  sample(pids: readonly number[]): void {
    let megabytes = 0;
    for (const pid of pids) {
      const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8')
        .split(') ')[1]
        .split(' ')
        .slice(11, 13);
      this.#seconds.set(pid, (Number(user) + Number(system)) / TICKS_PER_SECOND);
      megabytes += Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
    }
    this.peakMegabytes = Math.max(this.peakMegabytes, megabytes);
  }
}
