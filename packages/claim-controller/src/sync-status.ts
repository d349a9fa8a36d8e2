import type { Report } from '@leafward/core';
import {
  available,
  blockersOf,
  conditionOf,
  dig,
  digArray,
  digRecord,
  filterEntries,
  isConditionTrue,
  type KubeObject,
  notReady,
  summarize,
  synced,
  type Wait,
  waitOn,
} from '@leafward/model';

const OWN_FIELDS = [
  'conditions',
  'connectionDetails',
  'claimConditionTypes',
  'blockers',
  'observedGeneration',
];

export const isCaughtUp = (composite: KubeObject): boolean =>
  dig(composite, 'status', 'observedGeneration') === composite.metadata.generation;

/** The claim's status, as it follows from its composite's. */
export function boundReport(claim: KubeObject, composite: KubeObject, lastPublishedTime?: string): Report {
  const ready = isConditionTrue(composite, 'Ready')
    ? available()
    : notReady('Waiting', 'Claim is waiting for composite resource to become Ready');
  const passedUp = digArray(composite, 'status', 'claimConditionTypes').flatMap((type) => {
    const condition = conditionOf(composite, String(type));
    return condition ? [{ ...condition, observedGeneration: undefined }] : [];
  });
  return {
    conditions: [...passedUp, synced(), ready],
    waits: blockersOf(composite),
    fields: {
      ...filterEntries(digRecord(composite, 'status'), (field) => !OWN_FIELDS.includes(field)),
      connectionDetails: lastPublishedTime
        ? { lastPublishedTime }
        : dig(claim, 'status', 'connectionDetails'),
    },
    behind: !isCaughtUp(composite),
  };
}

/** What a composite that is being deleted waits for, down to its leaves. */
export function teardownWaits(composite: KubeObject): Wait[] {
  const waits = isCaughtUp(composite) ? blockersOf(composite) : [];
  const since = composite.metadata.deletionTimestamp;
  return waits.length > 0 ? waits : [{ ...waitOn(composite, 'Deleting', 'being deleted'), since }];
}

export function awaitingTeardownReport(composite: KubeObject): Report {
  const waits = teardownWaits(composite);
  const message = `Waiting until the earlier composite ${composite.metadata.name} is gone: ${summarize(waits)}`;
  return { conditions: [synced(), notReady('Waiting', message)], waits };
}
