import { retryOnConflict } from '@leafward/core';
import type { Cluster } from '@leafward/inspect/resolve';
import { describeRef, type ObjectRef } from '@leafward/model';
import { rolloutRecord } from '@leafward/model/api';
import type { Reporter } from '../reporter.ts';
import type { Steering } from './decide.ts';
import { readStaging } from './read.ts';
import type { Staging } from './standing.ts';

/** Stores a decision in the CompositionRollout. The Composition is never written, so Git sees no drift. */
export async function steer(
  cluster: Cluster,
  reporter: Reporter,
  ref: ObjectRef,
  decide: (staging: Staging) => Steering,
): Promise<void> {
  const { client } = cluster;
  const message = await retryOnConflict(async () => {
    const staging = await readStaging(cluster, ref);
    const { store, message } = decide(staging);
    if (store && staging.record)
      await client.mergePatch(staging.record, { spec: { ...store, paused: store.paused ?? null } });
    else if (store) await client.create(rolloutRecord(ref.name, store));
    return message;
  });
  reporter.say(`${describeRef(ref)} ${message}.`);
}
