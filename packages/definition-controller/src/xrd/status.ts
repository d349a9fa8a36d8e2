import type { StatusUpdate } from '@leafward/core';
import { STANDBY_REASON } from '@leafward/definition';
import {
  type ConditionUpdate,
  conditionOf,
  digRecord,
  isConditionTrue,
  isDeleting,
  type JsonObject,
  type KubeObject,
  syncFailed,
  timestamp,
  UserError,
  withConditions,
} from '@leafward/model';
import { crdNamesOf, type Definition, settingProblems } from '@leafward/model/api';
import type { State } from './decide.ts';

const ON_STANDBY =
  'It is moving to or from Crossplane. Finish that with leafward takeover or leafward handback';

const ROLES = [
  { role: 'composite', type: 'Established', noun: 'CompositeResource', field: 'compositeResourceType' },
  { role: 'claim', type: 'Offered', noun: 'CompositeResourceClaim', field: 'compositeResourceClaimType' },
] as const;

/** `status.controllers` is what starts and keeps the other controllers, so a failure leaves it as it is. */
function xrdStatus(definition: Definition, state: State): JsonObject {
  const { xrd, spec } = definition;
  const controllers = { ...digRecord(xrd, 'status', 'controllers') };
  const updates: ConditionUpdate[] = [];
  for (const { role, type, noun, field } of ROLES) {
    const kind = definition[role]?.kind;
    if (!kind) continue;
    if (state.is === 'terminating') {
      updates.push({ type, status: 'False', reason: `Terminating${noun}`, message: state.message });
    } else if (state.is === 'standby') {
      updates.push({ type, status: 'False', reason: STANDBY_REASON, message: ON_STANDBY });
      controllers[field] = undefined;
    } else if (state.is === 'failed') {
      // After a broken edit the last good CRD is still served.
      if (!isConditionTrue(xrd, type)) {
        updates.push({ type, status: 'False', reason: 'InvalidDefinition', message: state.message });
      }
    } else {
      updates.push({ type, status: 'True', reason: `Watching${noun}` });
      const version = spec.versions.find(({ referenceable }) => referenceable)?.name;
      controllers[field] = { apiVersion: `${spec.group}/${version}`, kind };
    }
  }
  const failure =
    state.is === 'serving' ? settingProblems(xrd).join('; ') : state.is === 'failed' && state.message;
  if (failure) updates.push(syncFailed(failure));
  const conditions = withConditions(xrd, updates, timestamp()).filter(
    ({ type }) => failure || type !== 'Synced',
  );
  return { conditions, controllers };
}

export function failureStatus(definition: Definition<KubeObject>, message: string): StatusUpdate {
  const { xrd } = definition;
  return {
    object: xrd,
    status: xrdStatus(definition, { is: 'failed', message }),
    warning: { reason: isDeleting(xrd) ? 'TerminateComposite' : 'RenderCRD', message },
    // What is in the way, such as another's CRD, is not watched.
    failure: new UserError(message),
  };
}

export function status(
  definition: Definition<KubeObject>,
  state: State,
  crds: readonly KubeObject[],
): StatusUpdate | undefined {
  if (state.is === 'failed') return failureStatus(definition, state.message);
  const clash = crds
    .map((crd) => conditionOf(crd, 'NamesAccepted'))
    .find((names) => names?.status === 'False');
  if (clash) return failureStatus(definition, `spec.names: ${clash.message}`);
  const established = crds.filter((crd) => isConditionTrue(crd, 'Established'));
  const isPending = state.is === 'serving' && established.length < crdNamesOf(definition.spec).length;
  if (isPending || state.is === 'finished') return undefined;
  return {
    object: definition.xrd,
    status: xrdStatus(definition, state),
    isProgress: state.is === 'terminating',
  };
}
