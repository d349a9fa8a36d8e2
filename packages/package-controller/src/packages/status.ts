import {
  type ConditionUpdate,
  conditionOf,
  digRecord,
  type JsonObject,
  type KubeObject,
  timestamp,
  withConditions,
} from '@leafward/model';
import { imageSettingsOf } from '@leafward/model/api';
import {
  ailmentOf,
  CHECKED,
  currentCondition,
  imageOf,
  inChargeOf,
  isActive,
  isManual,
  KEPT,
  stateOf,
} from '../state/revision.ts';
import type { Installed } from '../state/store.ts';
import { isGivenUp } from './decide.ts';

/** What a reconcile has found out, beside what the revisions say. */
export type Outcome = Installed &
  Readonly<{ wanted?: string; pullError?: string; imageConfigs: readonly KubeObject[] }>;

const installed = (status: ConditionUpdate['status'], reason: string, message?: string): ConditionUpdate => ({
  type: 'Installed',
  status,
  reason,
  message,
});

const HEALTH_REASONS = {
  True: 'HealthyPackageRevision',
  False: 'UnhealthyPackageRevision',
  Unknown: 'UnknownPackageRevisionHealth',
};

const healthy = (status: ConditionUpdate['status'], message?: string): ConditionUpdate => ({
  type: 'Healthy',
  status,
  reason: HEALTH_REASONS[status],
  message,
});

function healthOf(revision: KubeObject): ConditionUpdate {
  const ailment = ailmentOf(revision);
  if (ailment) return healthy(ailment.status, ailment.message);
  return stateOf(revision).fallback ? healthy('Unknown', 'waiting for the new revision') : healthy('True');
}

function conditionsFor(
  { pkg, revisions, pullError }: Outcome,
  wanted: KubeObject | undefined,
): ConditionUpdate[] {
  const running = inChargeOf(revisions);
  const meanwhile = running ? `. ${imageOf(running)} stays active` : '';
  if (!wanted) {
    const message = `cannot pull ${imageOf(pkg)}: ${pullError}${meanwhile}`;
    return [installed('False', 'UnpackingPackage', message), healthy('False', message)];
  }
  if (wanted === running) return [installed('True', 'ActivePackageRevision'), healthOf(wanted)];

  const inactive = (message: string) => installed('False', 'InactivePackageRevision', message);
  const { name } = wanted.metadata;
  const checked = currentCondition(wanted, CHECKED);
  if (isGivenUp(wanted, pkg)) {
    const message = `the upgrade to ${imageOf(wanted)} was rolled back, because ${stateOf(wanted).failure?.message}${meanwhile}. To try again, set spec.desiredState to Active on ${wanted.kind} ${name}`;
    return [inactive(message), healthy('False', message)];
  }
  const problem = checked?.status === 'False' ? checked.message : undefined;
  if (isManual(pkg) && !isActive(wanted)) {
    const message = `revisionActivationPolicy is Manual: set spec.desiredState to Active on ${wanted.kind} ${name}`;
    return [
      inactive(problem ? `${message}. So far, ${problem}` : message),
      running ? healthOf(running) : healthy('Unknown', message),
    ];
  }
  const message = problem
    ? `cannot upgrade to ${imageOf(wanted)}: ${problem}`
    : `checking ${imageOf(wanted)}`;
  return [inactive(message + meanwhile), healthy(problem ? 'False' : 'Unknown', message + meanwhile)];
}

const OPTIONAL_CONDITIONS = ['Synced', KEPT];

/** The package's status with these conditions. Those that are only there at times go unless they are given. */
export function statusWith(
  pkg: KubeObject,
  updates: readonly ConditionUpdate[],
  fields: JsonObject = {},
): JsonObject {
  const observedGeneration = pkg.metadata.generation;
  const stated = updates.map((update) => ({ ...update, observedGeneration }));
  const conditions = withConditions(pkg, stated, timestamp()).filter(
    ({ type }) => !OPTIONAL_CONDITIONS.includes(type) || updates.some((update) => update.type === type),
  );
  return { ...digRecord(pkg, 'status'), ...fields, conditions };
}

export function statusOf(outcome: Outcome): JsonObject {
  const { pkg, revisions, imageConfigs } = outcome;
  const wanted = revisions.find(({ metadata }) => metadata.name === outcome.wanted);
  const running = inChargeOf(revisions);
  const current = isManual(pkg) ? (wanted ?? running) : (running ?? wanted);
  const settings = current && imageSettingsOf(imageConfigs, imageOf(current));
  const kept = running && conditionOf(running, KEPT);
  return statusWith(pkg, [...conditionsFor(outcome, wanted), ...(kept ? [kept] : [])], {
    currentRevision: current?.metadata.name,
    currentIdentifier: current && imageOf(current),
    resolvedPackage: settings?.image,
    appliedImageConfigRefs: settings?.applied.length ? settings.applied : undefined,
  });
}

/** Of a Function for which nothing is pulled or run. */
export const servedStatusOf = (pkg: KubeObject, how: string): JsonObject =>
  statusWith(pkg, [installed('True', 'ActivePackageRevision', how), healthy('True', how)], {
    currentRevision: undefined,
    currentIdentifier: imageOf(pkg),
  });
