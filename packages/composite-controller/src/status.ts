import { failedReport, isCustomCondition, type Report } from '@leafward/core';
import { asStored, type Composed, type Failed } from '@leafward/functions';
import {
  available,
  blockersOf,
  type ConditionUpdate,
  conditionOf,
  conditionsOf,
  dig,
  digRecord,
  isDeleting,
  isPaused,
  type JsonObject,
  type KubeObject,
  listSome,
  notReady,
  providerErrorOf,
  SYSTEM_CONDITIONS,
  summarize,
  synced,
  syncFailed,
  versionOf,
  WAIT_CONDITIONS,
  type Wait,
  waitOn,
} from '@leafward/model';
import type { Definition } from '@leafward/model/api';
import { merged } from './record.ts';
import type { Written } from './write-targets.ts';

const RESERVED_CONDITIONS = [...SYSTEM_CONDITIONS, ...WAIT_CONDITIONS];

const customConditions = ({ conditions }: Composed | Failed) =>
  conditions.filter(({ type }) => !RESERVED_CONDITIONS.includes(type));

const asUpdate = ({ type, status, reason, message }: ConditionUpdate): ConditionUpdate => ({
  type,
  status,
  reason,
  message,
});

/** What a written resource waits for. A provider's own text is left out, since the claim will show this. */
function waitsOf({ target, live, fault }: Written): Wait[] {
  const wait = (reason: Wait['reason'], message?: string): Wait => ({
    ...waitOn(target.manifest, reason, message),
    resource: target.name,
  });
  if (fault) return [wait('Error', fault)];
  if (!live) return [];
  if (isDeleting(live)) return [wait('Deleting', 'being deleted, and will then be made again')];
  const below = blockersOf(live).map((blocker) => ({
    ...blocker,
    resource: blocker.resource ? `${target.name}/${blocker.resource}` : target.name,
  }));
  if (below.length > 0) return below;
  if (isPaused(live))
    return target.ready ? [] : [wait('Paused', 'paused by the annotation crossplane.io/paused')];
  if (conditionOf(live, 'Synced')?.status === 'False') return [wait('ProviderError', providerErrorOf(live))];
  return target.ready ? [] : [wait('NotReady', 'not ready yet')];
}

const missingKeysWait = (keys: readonly string[]): Wait => ({
  kind: 'Secret',
  reason: 'NotReady',
  message: `no resource gives the connection details ${listSome(keys)}`,
});

/** The status as the API server would store it. A field that it drops would be written again and again. */
function declared({ spec }: Definition, composite: KubeObject, status: JsonObject | undefined): JsonObject {
  const schema = spec.versions.find(({ name }) => name === versionOf(composite))?.schema?.openAPIV3Schema;
  const properties = { status: { properties: digRecord(schema, 'properties', 'status', 'properties') } };
  return digRecord(asStored({ ...composite, status }, { properties }).stored, 'status') ?? {};
}

export type Outcome = Readonly<{
  composite: KubeObject;
  composed: Composed;
  written: readonly Written[];
  /** Of resources that are being pruned, or kept from it. */
  pruneWaits: readonly Wait[];
  /** Faults of the composite itself that did not stop the pass. */
  problems: readonly string[];
  definition: Definition;
  publishedAt?: string;
  /** Keys that the XRD promises and no resource has given. */
  missingKeys: readonly string[];
}>;

export function composedReport(outcome: Outcome): Report {
  const { composite, composed, written, pruneWaits, problems, definition, publishedAt, missingKeys } =
    outcome;
  const skipped = [...composed.skipped].map(
    ([resource, { observed, message }]): Wait => ({
      resource,
      kind: observed?.kind ?? 'Resource',
      reason: 'NotReady',
      message,
    }),
  );
  const waits = [...written.flatMap(waitsOf), ...skipped];
  const faults = written.filter(({ fault }) => fault);
  const unready = [
    ...written
      .filter(({ target, live }) => !target.ready || !live || isDeleting(live))
      .map(({ target }) => target.name),
    ...composed.skipped.keys(),
  ];
  const isReady = composed.ready ?? unready.length === 0;
  const unsynced = `Unsynced resources: ${listSome(faults.map(({ target }) => target.name))}. ${summarize(faults.flatMap(waitsOf))}`;
  const failure = [...(faults.length > 0 ? [unsynced] : []), ...problems].join('; ');

  const custom = customConditions(composed);
  const forClaim = custom.filter((condition) => condition.forClaim).map(({ type }) => type);
  const rendered = digRecord(composed.composite, 'status') ?? {};
  // A pipeline states the whole status each time. Resources mode patches the one that is there.
  const own = merged(composed.write === 'merge' ? digRecord(composite, 'status') : {}, rendered);
  return {
    conditions: [
      ...conditionsOf({ status: rendered })
        .filter(({ type }) => !RESERVED_CONDITIONS.includes(type))
        .map(asUpdate),
      ...custom.map(asUpdate),
      failure ? syncFailed(failure) : synced(),
      isReady
        ? available()
        : notReady('Creating', unready.length > 0 ? `Unready resources: ${listSome(unready)}` : undefined),
    ],
    waits: [
      ...problems.flatMap((problem) => failedReport(composite, problem).waits),
      ...waits.filter(({ reason }) => !isReady || reason !== 'NotReady'),
      ...pruneWaits,
      ...(isReady && missingKeys.length > 0 ? [missingKeysWait(missingKeys)] : []),
    ],
    fields: {
      ...declared(definition, composite, own),
      ...(definition.spec.scope === 'LegacyCluster' && {
        connectionDetails: publishedAt
          ? { lastPublishedTime: publishedAt }
          : dig(composite, 'status', 'connectionDetails'),
        claimConditionTypes: forClaim.length > 0 ? [...new Set(forClaim)].sort() : undefined,
      }),
    },
  };
}

/** Readiness stays as it was. A custom condition that the failed pipeline did not repeat is now unknown. */
export function failedRenderReport(composite: KubeObject, failed: Failed): Report {
  const repeated = customConditions(failed);
  const unknown = conditionsOf(composite)
    .filter(({ type }) => isCustomCondition(composite, type) && !repeated.some((it) => it.type === type))
    .map(
      ({ type }): ConditionUpdate => ({
        type,
        status: 'Unknown',
        reason: 'FatalError',
        message: 'A fatal error occurred before the status of this condition could be determined.',
      }),
    );
  const report = failedReport(composite, failed.message);
  return { ...report, conditions: [...unknown, ...repeated.map(asUpdate), ...report.conditions] };
}
