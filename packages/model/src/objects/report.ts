import { rootCausesFirst, summarize, type Wait } from './blockers.ts';
import { type ConditionUpdate, notReady, synced, syncFailed, syncPaused } from './conditions.ts';
import type { JsonObject } from './json.ts';
import type { KubeObject } from './object.ts';

/** What one reconcile of a claim or composite has to say. */
export type Report = Readonly<{
  conditions: readonly ConditionUpdate[];
  waits: readonly Wait[];
  /** The other status fields, if they are to be replaced. A custom condition that is not stated then goes too. */
  fields?: JsonObject;
  /** The outcome does not reflect the current spec yet. */
  behind?: boolean;
}>;

const ownWait = ({ kind, metadata }: KubeObject, reason: Wait['reason'], message: string): Wait => ({
  kind,
  name: metadata.name,
  reason,
  message,
});

export const pausedReport = (object: KubeObject): Report => ({
  conditions: [syncPaused()],
  waits: [ownWait(object, 'Paused', 'paused by the annotation crossplane.io/paused')],
});

export const failedReport = (object: KubeObject, message: string): Report => ({
  conditions: [syncFailed(message)],
  waits: [ownWait(object, 'Error', message)],
});

export const deletingReport = (waits: readonly Wait[]): Report => ({
  conditions: [synced(), notReady('Deleting', summarize(rootCausesFirst(waits)))],
  waits,
});
