import type { Attempt, Runtime } from '@leafward/core';
import { rolloutRecord } from '@leafward/model/api';
import type { Plan } from './decide.ts';
import type { Observed } from './observed.ts';

export async function act(
  { client, events, log }: Runtime,
  { store, remove, annotate, announce, lookAgainAt }: Plan,
  { composition, record }: Observed,
  attempt: Attempt,
): Promise<void> {
  if (remove && record) await client.delete(record);
  if (!composition) return;
  const { name } = composition.metadata;
  if (store && record) await client.mergePatch(record, { spec: { rollouts: store.rollouts } });
  else if (store) await client.create(rolloutRecord(name, store));
  for (const { phase, summary } of announce) {
    const isHalted = phase === 'Halted';
    events.record(composition, isHalted ? 'Warning' : 'Normal', `Rollout${phase}`, summary);
    log.log(isHalted ? 'warn' : 'info', `Composition ${name}: ${summary}`);
  }
  if (annotate) await client.mergePatch(composition, { metadata: { annotations: annotate } });
  if (lookAgainAt !== undefined) attempt.requeueAfter(Math.max(lookAgainAt - Date.now(), 1));
}
