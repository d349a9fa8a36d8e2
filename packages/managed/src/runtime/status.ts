import type { StatusUpdate } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  available,
  type ConditionUpdate,
  conditionOf,
  digRecord,
  isDeleting,
  type KubeObject,
  NAME_TAKEN,
  NAME_TAKEN_MESSAGE,
  notReady,
  summarize,
  synced,
  syncFailed,
  syncPaused,
  timestamp,
  UserError,
  type Wait,
  waitingStatus,
} from '@leafward/model';
import { settingProblems } from '@leafward/model/api';
import type { ManagedKind } from '../provider.ts';
import type { Ending } from './act.ts';

/** A thing that was ready stays so while Leafward cannot look at it. */
function unready(object: KubeObject, message?: string): ConditionUpdate[] {
  if (isDeleting(object)) return [notReady('Deleting', message)];
  const reason = conditionOf(object, 'Ready')?.reason ?? 'Creating';
  return reason === 'Creating' || reason === NAME_TAKEN ? [notReady('Creating', message)] : [];
}

function reportOf(object: KubeObject, ending: Ending): [ConditionUpdate[], readonly Wait[]] {
  const self = { kind: object.kind, name: object.metadata.name };
  switch (ending.state) {
    case 'paused':
      return [[syncPaused()], [{ ...self, reason: 'Paused' }]];
    case 'waiting':
      return [[synced(), ...unready(object, summarize(ending.waits))], ending.waits];
    case 'synced': {
      const problems = settingProblems(object).join('; ');
      const ready = ending.seen.archived ? notReady('Unavailable', 'it is archived') : available();
      return [[problems ? syncFailed(problems) : synced(), ready], []];
    }
    case 'failed': {
      const ready = ending.isNameTaken ? [notReady(NAME_TAKEN)] : unready(object);
      const message = ending.isNameTaken ? NAME_TAKEN_MESSAGE : undefined;
      return [[syncFailed(ending.message), ...ready], [{ ...self, reason: 'ProviderError', message }]];
    }
  }
}

export function statusOf(kind: ManagedKind, object: KubeObject, ending: Ending): StatusUpdate {
  const status = {
    ...waitingStatus(object, ...reportOf(object, ending), timestamp()),
    observedGeneration: object.metadata.generation,
    // Present from the first sync on, which tells this object from one that a backup brought back.
    atProvider:
      ending.state === 'synced' ? (ending.seen.atProvider ?? {}) : digRecord(object, 'status', 'atProvider'),
    canArchive: kind.operations.archive !== undefined,
    lastRetry: annotationOf(object, ANNOTATION.retry),
  };
  if (ending.state !== 'failed') return { object, status };
  const { message } = ending;
  const reason = isDeleting(object) ? 'CannotDeleteExternalResource' : 'CannotSyncExternalResource';
  return { object, status, warning: { reason, message }, failure: new UserError(message) };
}
