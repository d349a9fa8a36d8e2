import { isStale } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  available,
  type ConditionUpdate,
  conditionOf,
  digRecord,
  isDeleting,
  isManagementPaused,
  type JsonObject,
  messageOf,
  notReady,
  synced,
  syncFailed,
  syncPaused,
  timestamp,
  UserError,
  type Wait,
  waitingStatus,
} from '@leafward/model';
import { annotationProblems } from '@leafward/model/api';
import { remove } from './remove.ts';
import { type Run, Waiting } from './run.ts';
import { evictSecret, sync } from './sync.ts';

type Report = Readonly<{
  synced: ConditionUpdate;
  ready?: ConditionUpdate;
  waits?: readonly Wait[];
  atProvider?: JsonObject;
}>;

export type Result = 'synced' | 'waiting' | 'done';

/** Rejects after it has reported a failure, so that the queue tries again. */
export async function reconcile(run: Run): Promise<Result> {
  const deleting = isDeleting(run.object);
  const self = { kind: run.object.kind, name: run.object.metadata.name };
  if (deleting && !run.hasFinalizer) return 'done';
  if (isManagementPaused(run.object)) {
    await report(run, { synced: syncPaused(), waits: [{ ...self, reason: 'Paused' }] });
    return 'done';
  }
  try {
    if (deleting) {
      await remove(run);
      return 'done';
    }
    await evictSecret(run);
    const { archived, atProvider } = await sync(run);
    const problems = annotationProblems(run.object).join('; ');
    await report(run, {
      synced: problems ? syncFailed(problems) : synced(),
      ready: archived ? notReady('Unavailable', 'it is archived') : available(),
      atProvider,
    });
    return 'synced';
  } catch (error) {
    if (isStale(error)) throw error;
    if (error instanceof Waiting) {
      await report(run, { synced: synced(), ready: unready(run, error.message), waits: error.waits });
      return 'waiting';
    }
    const message = run.secrets.redact(messageOf(error));
    const reason = deleting ? 'CannotDeleteExternalResource' : 'CannotSyncExternalResource';
    run.runtime.events.record(run.object, 'Warning', reason, message);
    const waits: Wait[] = [{ ...self, reason: 'ProviderError' }];
    await report(run, { synced: syncFailed(message), ready: unready(run), waits });
    // Neither cause nor stack goes on to the log, since they hold the message as it was.
    throw new UserError(message);
  }
}

/** A thing that was ready stays so while Leafward cannot look at it. */
function unready({ object }: Run, message?: string): ConditionUpdate | undefined {
  if (isDeleting(object)) return notReady('Deleting', message);
  const ready = conditionOf(object, 'Ready');
  return !ready || ready.reason === 'Creating' ? notReady('Creating', message) : undefined;
}

async function report({ object, kind, runtime }: Run, { synced, ready, waits = [], atProvider }: Report) {
  await runtime.writer.status(object, {
    ...waitingStatus(object, ready ? [synced, ready] : [synced], waits, timestamp()),
    observedGeneration: object.metadata.generation,
    atProvider: atProvider ?? digRecord(object, 'status', 'atProvider'),
    canArchive: kind.operations.archive !== undefined,
    lastRetry: annotationOf(object, ANNOTATION.retry),
  });
}
