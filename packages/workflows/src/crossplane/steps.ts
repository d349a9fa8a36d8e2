import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs, type Client, describeEndpoint } from '@leafward/core';
import { messageOf, type ObjectRef, UserError } from '@leafward/model';
import type { Reporter } from '../reporter.ts';

export type MoveOptions = Readonly<{ dryRun?: boolean; timeout: number }>;

/** A step looks at the cluster, and not at what ran before, so a move that was cut short is simply run again. */
export type Step = Readonly<{
  title: string;
  /** Gives what it still waits for, or nothing once it is done. It is called until then. */
  advance(): Promise<string | undefined>;
}>;

export type Move = Readonly<{
  question: string;
  steps: readonly Step[];
  warnings?: readonly string[];
  /** What is left for the operator, such as the change that Git needs. */
  afterwards: string;
}>;

async function complete({ title, advance }: Step, timeoutMs: number): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  for (let attempt = 0; ; attempt++) {
    const wait = await advance().catch((error) => {
      if (error instanceof UserError) return messageOf(error);
      throw error;
    });
    if (wait === undefined) return;
    if (Date.now() > deadline) {
      throw new UserError(`stopped at "${title}": ${wait}. Nothing is lost; run the command again to go on`);
    }
    await sleep(backoffMs(attempt, 1_000));
  }
}

export async function carryOut(
  client: Client,
  { question, steps, warnings = [], afterwards }: Move,
  options: MoveOptions,
  reporter: Reporter,
) {
  const lines = steps.map(({ title }, index) => `[${index + 1}/${steps.length}] ${title}`);
  for (const warning of warnings) reporter.warn(warning);
  reporter.say(`In ${describeEndpoint(client.transport.endpoint)}:`);
  if (options.dryRun) return reporter.say(`${lines.join('\n')}\n\n${afterwards}`);
  await reporter.confirm(question);
  for (const [index, step] of steps.entries()) {
    reporter.say(lines[index] ?? '');
    await complete(step, options.timeout);
  }
  reporter.say(`\n${afterwards}`);
}

export function refuse(problems: readonly string[]): void {
  if (problems.length > 0) throw new UserError(`nothing was changed: ${problems.join('; ')}`);
}

export async function deleteAll(client: Client, refs: readonly ObjectRef[]): Promise<void> {
  for (const ref of refs) {
    const live = await client.get(ref);
    if (live) await client.delete(live);
  }
}
