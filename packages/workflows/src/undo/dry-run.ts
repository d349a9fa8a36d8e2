import { Rehearsal, type Rehearsed } from '@leafward/core';
import type { Cluster } from '@leafward/inspect/resolve';
import { readableExternalOf, TOMBSTONE } from '@leafward/managed';
import { claimRefOf, describe, describeRef, mergePatchBetween, sameJson, sameKind } from '@leafward/model';
import type { Reporter } from '../reporter.ts';
import { success, type UndoOutcome } from './outcomes.ts';

/** What a restore would do to one object, if that is anything that lasts. */
function effectOf({ before, after }: Rehearsed): string | undefined {
  if (!after || sameKind(after, TOMBSTONE)) return undefined;
  const thing = readableExternalOf(after);
  const takesUp = thing && `take up ${thing.name}, if that still exists`;
  const and = takesUp ? `, and ${takesUp}` : '';
  if (!before) return `would be made again${and}`;
  if (before.metadata.uid !== after.metadata.uid) return `would be replaced with a live copy${and}`;
  if (takesUp && !sameJson(thing, readableExternalOf(before))) return `would ${takesUp}`;
  const edits = mergePatchBetween(
    { ...before.metadata, resourceVersion: '' },
    { ...after.metadata, resourceVersion: '' },
  );
  const claim = claimRefOf(after);
  // One that the workflow pauses and resumes ends as it began.
  return edits && claim ? `would be kept for ${describeRef(claim)}` : edits && 'would be kept';
}

/** Runs the writing part of a restore on a client that stores nothing, and says what it would have done. */
export async function dryRun(
  cluster: Cluster,
  reporter: Reporter,
  work: (cluster: Cluster, reporter: Reporter) => Promise<unknown>,
): Promise<UndoOutcome[]> {
  const client = new Rehearsal(cluster.client);
  const confirm = async (question: string) => reporter.say(`It would ask: ${question}`);
  await work({ ...cluster, client }, { ...reporter, confirm }).finally(() => client.close());
  const effects = client.outcome.flatMap((rehearsed) => {
    const effect = effectOf(rehearsed);
    return effect && rehearsed.after ? `${describe(rehearsed.after)}: ${effect}` : [];
  });
  return [...effects, 'This was a dry run, and nothing was changed.'].map(success);
}
