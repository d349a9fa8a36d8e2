import { type KubeObject, keyOf } from '@leafward/model';
import { expect } from './expect.ts';
import type { Rig } from './rig.ts';

/** What a move must not change: every UID, and what each composed resource asks for. */
export const fingerprint = (objects: readonly KubeObject[]) =>
  Object.fromEntries(
    objects.map((object) => {
      const { uid, deletionTimestamp, generation } = object.metadata;
      const isComposed = object.kind === 'Thing' || object.kind === 'Secret';
      const content = isComposed ? { spec: object.spec, data: object.data, generation } : {};
      return [keyOf(object), { uid, deletionTimestamp, ...content }];
    }),
  );

/** Kills the command as it begins each step in turn, checks, and starts it again. Gives the last run's output. */
export async function killedAtEveryStep(rig: Rig, args: string, check: () => Promise<void>): Promise<string> {
  const killedAt = new Set<string>();
  for (;;) {
    const run = rig.leafward(`${args} --yes`);
    for await (const line of run) {
      const title = /^\[\d+\/\d+\] (.*)/.exec(String(line))?.[1];
      if (!title || killedAt.has(title)) continue;
      killedAt.add(title);
      run.kill('SIGKILL');
      break;
    }
    const { isTerminated, exitCode, stdout, stderr } = await run;
    await check();
    if (isTerminated) continue;
    expect(exitCode, String(stderr)).toBe(0);
    expect(killedAt.size).toBeGreaterThan(1);
    return String(stdout);
  }
}
