import { leafward } from '../lifecycle/controllers.ts';
import { cpuSeconds, cpuSince, peakMegabytes } from '../lifecycle/processes.ts';
import { openStage, type Stage } from '../lifecycle/stage.ts';
import type { System } from '../lifecycle/system.ts';
import { secondsOf } from '../lifecycle/tally.ts';

export type Report = (step: string, value: number) => void;
export type Case = (size: number, report: Report) => Promise<void>;

export type Trial = Stage &
  Readonly<{
    system: System;
    /** Times a step, and then waits until the controller is quiet. Gives its requests. */
    time(step: string, work: () => Promise<unknown>): Promise<unknown[]>;
    /** The same, and says whose work it was. */
    timeInParts(step: string, work: () => Promise<unknown>): Promise<void>;
    /** Times the real command, which has to succeed, or else to fail with `complaint`. */
    command(name: string, args: string, options?: { subject?: string; complaint?: string }): Promise<void>;
    /** Times a start, until `work` is done. */
    restart(step: string, work: () => Promise<unknown>): Promise<void>;
  }>;

/** A case that has `leafward run` on a control plane of its own. */
export const onCluster =
  (play: (trial: Trial, size: number, report: Report) => Promise<void>, startSystem = leafward): Case =>
  async (size, report) => {
    const stage = await openStage();
    const system = await startSystem(stage);
    let [cpu, peak] = [0, 0];
    function meterBeforeStop() {
      cpu += cpuSeconds(system.pids());
      peak = Math.max(peak, peakMegabytes(system.pids()));
    }
    async function time(step: string, work: () => Promise<unknown>) {
      stage.requests();
      report(`${step} (s)`, await secondsOf(work));
      return stage.settle();
    }
    async function timeInParts(step: string, work: () => Promise<unknown>) {
      const [own, server] = [cpuSince(system.pids()), cpuSince(stage.serverPids)];
      report(`${step}: requests`, (await time(step, work)).length);
      report(`${step}: controller CPU (s)`, own());
      report(`${step}: API server and etcd CPU (s)`, server());
    }
    async function command(name: string, args: string, { subject, complaint } = {}) {
      const ifExpected = (error) => (complaint && error.stderr.includes(complaint)) || Promise.reject(error);
      const run = () => stage.cluster.leafward(args, { reject: true }).catch(ifExpected);
      report(`\`${name}\`${subject ? `, on ${subject}` : ''} (s)`, await secondsOf(run));
    }
    async function restart(step: string, work: () => Promise<unknown>) {
      meterBeforeStop();
      const start = await system.halt();
      await time(step, () => Promise.all([start(), work()]));
    }
    const serverCpu = cpuSince(stage.serverPids);
    try {
      await play({ ...stage, system, time, timeInParts, command, restart }, size, report);
      meterBeforeStop();
      report('Controller CPU (s)', cpu);
      report('API server and etcd CPU (s)', serverCpu());
      report('Peak memory (MB)', peak);
    } finally {
      await system.stop();
      await stage.close();
    }
  };
