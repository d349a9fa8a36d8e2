import {
  type ConditionUpdate,
  digRecord,
  isConditionTrue,
  type JsonObject,
  syncFailed,
  withConditions,
} from '@leafward/model';
import type { Definition } from '@leafward/model/api';

export type Outcome =
  | Readonly<{ state: 'established'; problems: readonly string[] }>
  | Readonly<{ state: 'standby' }>
  | Readonly<{ state: 'failed'; message: string }>
  | Readonly<{ state: 'terminating'; message: string }>;

export const STANDBY_REASON = 'Standby';
const ON_STANDBY =
  'It is moving to or from Crossplane. Finish that with leafward takeover or leafward handback';

const ROLES = [
  { role: 'composite', type: 'Established', noun: 'CompositeResource', field: 'compositeResourceType' },
  { role: 'claim', type: 'Offered', noun: 'CompositeResourceClaim', field: 'compositeResourceClaimType' },
] as const;

/** `status.controllers` is what starts and keeps the other controllers, so a failure leaves it as it is. */
export function xrdStatus(definition: Definition, outcome: Outcome, now: string): JsonObject {
  const { xrd, spec } = definition;
  const controllers = { ...digRecord(xrd, 'status', 'controllers') };
  const updates: ConditionUpdate[] = [];
  for (const { role, type, noun, field } of ROLES) {
    const kind = definition[role]?.kind;
    if (!kind) continue;
    if (outcome.state === 'terminating') {
      updates.push({ type, status: 'False', reason: `Terminating${noun}`, message: outcome.message });
    } else if (outcome.state === 'standby') {
      updates.push({ type, status: 'False', reason: STANDBY_REASON, message: ON_STANDBY });
      controllers[field] = undefined;
    } else if (outcome.state === 'failed') {
      // After a broken edit the last good CRD is still served.
      if (!isConditionTrue(xrd, type)) {
        updates.push({ type, status: 'False', reason: 'InvalidDefinition', message: outcome.message });
      }
    } else {
      updates.push({ type, status: 'True', reason: `Watching${noun}` });
      const version = spec.versions.find(({ referenceable }) => referenceable)?.name;
      controllers[field] = { apiVersion: `${spec.group}/${version}`, kind };
    }
  }
  const failure =
    outcome.state === 'established'
      ? outcome.problems.join('; ')
      : outcome.state === 'failed' && outcome.message;
  if (failure) updates.push(syncFailed(failure));
  const conditions = withConditions(xrd, updates, now).filter(({ type }) => failure || type !== 'Synced');
  return { conditions, controllers };
}
