import { asStored, type Composed, type Failed } from '@leafward/functions';
import {
  applyMergePatch,
  available,
  blockersOf,
  type ConditionUpdate,
  conditionOf,
  conditionsOf,
  dig,
  digRecord,
  failedReport,
  isDeleting,
  isPaused,
  type JsonObject,
  type KubeObject,
  listSome,
  notReady,
  providerErrorOf,
  type Report,
  SYSTEM_CONDITIONS,
  summarize,
  synced,
  syncFailed,
  versionOf,
  WAIT_CONDITIONS,
  type Wait,
  waitOn,
} from '@leafward/model';
import type { Rendered, RenderFailed } from './observed.ts';
import type { ComposePlan, Write } from './plan.ts';

const isReserved = ({ type }: ConditionUpdate) =>
  SYSTEM_CONDITIONS.includes(type) || WAIT_CONDITIONS.includes(type);

const customConditions = ({ conditions }: Composed | Failed) => conditions.filter((it) => !isReserved(it));

const asUpdate = ({ type, status, reason, message }: ConditionUpdate): ConditionUpdate => ({
  type,
  status,
  reason,
  message,
});

type Findings = Readonly<{
  /** Faults of the composite itself that do not stop the pass. */
  problems: readonly string[];
  waits: readonly Wait[];
  /** Connection details that the XRD promises and no resource has given. */
  missingKeys: readonly string[];
}>;

/** The composite's status, as far as it is known before anything is written. */
export type PlannedStatus = Findings &
  Readonly<{
    conditions: readonly ConditionUpdate[];
    fields: JsonObject;
    /** Of resources that are wanted, and not rendered yet. */
    skipped: readonly (Wait & Readonly<{ resource: string }>)[];
    /** Set when a function overrides the composite's readiness. */
    ready?: boolean;
  }>;

/** The status as the API server would store it. A field that it drops would be written again and again. */
function declared({ definition, composite }: Rendered, status: JsonObject | undefined): JsonObject {
  const schema = definition.spec.versions.find(({ name }) => name === versionOf(composite))?.schema
    ?.openAPIV3Schema;
  const properties = { status: { properties: digRecord(schema, 'properties', 'status', 'properties') } };
  return digRecord(asStored({ ...composite, status }, { properties }).stored, 'status') ?? {};
}

export function plannedStatus(observed: Rendered, findings: Findings): PlannedStatus {
  const { composite, composed, definition } = observed;
  const custom = customConditions(composed);
  const forClaim = custom.filter((condition) => condition.forClaim).map(({ type }) => type);
  const rendered = digRecord(composed.composite, 'status') ?? {};
  // A pipeline states the whole status each time. Resources mode patches the one that is there.
  const own = applyMergePatch(composed.write === 'merge' ? digRecord(composite, 'status') : {}, rendered);
  return {
    ...findings,
    ready: composed.ready,
    conditions: [...conditionsOf({ status: rendered }).filter((it) => !isReserved(it)), ...custom].map(
      asUpdate,
    ),
    skipped: [...composed.skipped].map(([resource, { observed: live, message }]) => ({
      resource,
      kind: live?.kind ?? 'Resource',
      reason: 'NotReady',
      message,
    })),
    fields: {
      ...declared(observed, own),
      ...(definition.spec.scope === 'LegacyCluster' && {
        connectionDetails: dig(composite, 'status', 'connectionDetails'),
        claimConditionTypes: forClaim.length > 0 ? [...new Set(forClaim)].sort() : undefined,
      }),
    },
  };
}

/** What came of carrying out a plan. */
export type ComposeResult = Readonly<{
  /** The plan's writes, each with its object as it now is. A refusal has become its `obstacle`. */
  written: readonly Write[];
  /** Why each child that must go is still there. */
  removalWaits?: readonly Wait[];
  secret?: Readonly<{ publishedAt?: string; problem?: string }>;
  /** Why the forms of its `before-delete` resources could not be stored. */
  stepsProblem?: string;
}>;

/** What a written resource waits for. A provider's own text is left out, since the claim will show this. */
function waitsOf({ name, manifest, live, ready, obstacle }: Write): Wait[] {
  const wait = (reason: Wait['reason'], message?: string): Wait => ({
    ...waitOn(manifest, reason, message),
    resource: name,
  });
  if (obstacle) return [wait('Error', obstacle)];
  if (!live) return [];
  if (isDeleting(live)) return [wait('Deleting', 'being deleted, and will then be made again')];
  const below = blockersOf(live).map((blocker) => ({
    ...blocker,
    resource: blocker.resource ? `${name}/${blocker.resource}` : name,
  }));
  if (below.length > 0) return below;
  if (isPaused(live)) return ready ? [] : [wait('Paused', 'paused by the annotation crossplane.io/paused')];
  if (conditionOf(live, 'Synced')?.status === 'False') return [wait('ProviderError', providerErrorOf(live))];
  return ready ? [] : [wait('NotReady', 'not ready yet')];
}

const missingKeysWait = (keys: readonly string[]): Wait => ({
  kind: 'Secret',
  reason: 'NotReady',
  message: `no resource gives the connection details ${listSome(keys)}`,
});

const isReady = ({ ready, live }: Readonly<{ ready: boolean; live?: KubeObject }>) =>
  ready && live && !isDeleting(live);

/** Completes a plan's status. Given the plan's own writes, it predicts the status before any of them. */
export function composedReport(
  { composite, status }: ComposePlan,
  { written, removalWaits = [], secret, stepsProblem }: ComposeResult,
): Report {
  const problems = [...status.problems, secret?.problem ?? [], stepsProblem ?? []].flat();
  const refused = written.filter(({ obstacle }) => obstacle);
  const unsynced = `Unsynced resources: ${listSome(refused.map(({ name }) => name))}. ${summarize(refused.flatMap(waitsOf))}`;
  const failure = [...(refused.length > 0 ? [unsynced] : []), ...problems].join('; ');
  const unready = [
    ...written.filter((it) => !isReady(it)).map(({ name }) => name),
    ...status.skipped.map(({ resource }) => resource),
  ];
  const ready = status.ready ?? unready.length === 0;
  const lacksKeys = ready && !secret?.problem && status.missingKeys.length > 0;
  return {
    conditions: [
      ...status.conditions,
      failure ? syncFailed(failure) : synced(),
      ready
        ? available()
        : notReady('Creating', unready.length > 0 ? `Unready resources: ${listSome(unready)}` : undefined),
    ],
    waits: [
      ...problems.flatMap((problem) => failedReport(composite, problem).waits),
      ...[...written.flatMap(waitsOf), ...status.skipped].filter(
        ({ reason }) => !ready || reason !== 'NotReady',
      ),
      ...status.waits,
      ...removalWaits,
      ...(lacksKeys ? [missingKeysWait(status.missingKeys)] : []),
    ],
    fields: {
      ...status.fields,
      ...(secret?.publishedAt && { connectionDetails: { lastPublishedTime: secret.publishedAt } }),
    },
  };
}

/** Readiness stays as it was. A custom condition that the failed pipeline did not repeat is now unknown. */
export function failedRenderReport({ composite, failed, customConditions: earlier }: RenderFailed): Report {
  const repeated = customConditions(failed);
  const message = 'A fatal error occurred before the status of this condition could be determined.';
  const unknown = earlier
    .filter((type) => !repeated.some((it) => it.type === type))
    .map((type): ConditionUpdate => ({ type, status: 'Unknown', reason: 'FatalError', message }));
  const report = failedReport(composite, failed.message);
  return { ...report, conditions: [...unknown, ...repeated.map(asUpdate), ...report.conditions] };
}
