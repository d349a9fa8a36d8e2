import { type Attempt, isStale } from '@leafward/core';
import { type KubeObject, messageOf, type Wait } from '@leafward/model';
import type { Observed } from '../provider.ts';
import type { Context } from './context.ts';
import type { Step } from './decide.ts';
import type { Observation } from './observe.ts';
import { recordFate } from './record.ts';
import { finalize, retire } from './remove.ts';
import { Run } from './run.ts';
import { evictSecret, sync } from './sync.ts';
import { leaveTombstone } from './tombstones.ts';

export type Ending =
  | Readonly<{ state: 'paused' }>
  | Readonly<{ state: 'waiting'; waits: readonly Wait[] }>
  | Readonly<{ state: 'synced'; seen: Observed }>
  | Readonly<{ state: 'failed'; message: string; isNameTaken?: boolean }>;

/** How a reconcile ended, and the object after its writes. One that let the object go has no ending. */
export type Result = Readonly<{ object: KubeObject; ending?: Ending }>;

async function perform(run: Run, step: Step): Promise<Ending | undefined> {
  switch (step.do) {
    case 'pause':
      return { state: 'paused' };
    case 'wait':
      return { state: 'waiting', waits: step.waits };
    case 'evictSecret':
      return void (await evictSecret(run));
    case 'sync': {
      const outcome = await sync(run, step.references);
      if ('seen' in outcome) return { state: 'synced', seen: outcome.seen };
      return { state: 'failed', message: outcome.refusal, isNameTaken: outcome.isNameTaken };
    }
    case 'retain':
      await recordFate(run, step.thing, 'retained');
      return void (await leaveTombstone(run, 'Retained', step.thing, step.mark));
    case 'retire':
      return void (await run.exclusively(step.thing, () => retire(run, step)));
    case 'finalize':
      return void (await finalize(run));
  }
}

export async function act(
  context: Context,
  steps: readonly Step[],
  observation: Observation,
  attempt: Attempt,
): Promise<Result> {
  const run = new Run(context, observation);
  let ending: Ending | undefined;
  try {
    for (const step of steps) ending = await perform(run, step);
  } catch (error) {
    if (isStale(error)) throw error;
    // Neither cause nor stack goes on to the log, since they hold the message as it was.
    ending = { state: 'failed', message: run.secrets.redact(messageOf(error)) };
  }
  if (ending && ending.state !== 'paused') {
    attempt.requeueAfter(context.pollInterval * (0.9 + Math.random() / 5));
  }
  return { object: run.object, ending };
}
