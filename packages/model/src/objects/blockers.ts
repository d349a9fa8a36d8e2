import { type Condition, type ConditionUpdate, conditionOf, withConditions } from './conditions.ts';
import { externalFinalizers } from './finalizers.ts';
import { holdsOn } from './holds.ts';
import { digArray, digString } from './json.ts';
import { ANNOTATION } from './keys.ts';
import { annotationOf, type Manifest } from './object.ts';

export type BlockerReason =
  | 'BeforeDelete'
  | 'BeforeDeleteFailed'
  | 'Cycle'
  | 'Deleting'
  | 'DependentsRemain'
  | 'Error'
  | 'ExternalFinalizer'
  | 'InUse'
  | 'NotComposed'
  | 'NotReady'
  | 'Paused'
  | 'Protected'
  | 'ProviderError'
  | 'PruneWithheld'
  | 'Refused'
  | 'SelectionIgnored';

/** One cause of a wait. Claims show these to their authors, so `message` never holds a provider's text. */
export type Wait = Readonly<{
  /** The composition resource name; `outer/inner` through a nested composite; absent for the object itself. */
  resource?: string;
  kind: string;
  name?: string;
  reason: BlockerReason;
  message?: string;
  since?: string;
}>;
export type Blocker = Wait & Readonly<{ since: string }>;

/** Keeps a status small however many resources a composite has. */
export const MAX_BLOCKERS = 20;

export const waitOn = (object: Manifest, reason: BlockerReason, message?: string): Wait => ({
  resource: annotationOf(object, ANNOTATION.resourceName),
  kind: object.kind,
  name: object.metadata.name,
  reason,
  message,
});

export const finalizerWait = (object: Manifest, finalizers: readonly string[]): Wait => ({
  kind: object.kind,
  name: object.metadata.name,
  reason: 'ExternalFinalizer',
  message: `waiting for finalizer ${finalizers.join(', ')}`,
  since: object.metadata.deletionTimestamp,
});

/** What must end before the holder of finalizer `own` runs any delete logic for the object. */
export function waitsBeforeDelete(object: Manifest, own: string): Wait[] {
  const external = externalFinalizers(object, own);
  return [
    ...(external.length > 0 ? [finalizerWait(object, external)] : []),
    ...protectionWaits(object).map((wait) => ({ ...wait, resource: undefined })),
  ];
}

export const protectionWaits = (object: Manifest): Wait[] =>
  holdsOn(object).flatMap(({ reason, cause }) =>
    reason === 'Protected' ? [waitOn(object, reason, cause)] : [],
  );

/** The reason of a managed resource's `Ready` condition while its external name is someone else's. */
export const NAME_TAKEN = 'NameTaken';
export const NAME_TAKEN_MESSAGE =
  'its name is already taken in the service by something that is not part of this claim; choose another name';

/** What a claim's author is told of a failing resource. Its own message may name another tenant. */
export const providerErrorOf = (resource: Manifest): string =>
  conditionOf(resource, 'Ready')?.reason === NAME_TAKEN
    ? NAME_TAKEN_MESSAGE
    : 'its provider reports an error';

export const blockersOf = (object: unknown): Blocker[] =>
  digArray(object, 'status', 'blockers').filter((item): item is Blocker => !!digString(item, 'reason'));

/** A wait that ends by itself, as opposed to one that a person may have to end. */
export const isRoutine = ({ reason }: Wait): boolean =>
  ['NotReady', 'BeforeDelete', 'Deleting', 'DependentsRemain'].includes(reason);

const identity = ({ resource, kind, name, reason }: Wait) => [resource, kind, name, reason].join('\n');

// Root causes come first, so that the cut never drops one in favour of its consequence.
const rank = (wait: Wait) => (wait.reason === 'DependentsRemain' ? 2 : Number(isRoutine(wait)));

export const rootCausesFirst = (waits: readonly Wait[]): Wait[] =>
  waits.toSorted((a, b) => rank(a) - rank(b) || (identity(a) < identity(b) ? -1 : 1));

/** The next `status.blockers` of the object. A wait that it already lists keeps its start. */
export function withBlockers(object: unknown, waits: readonly Wait[], now: string): Blocker[] | undefined {
  if (waits.length === 0) return undefined;
  const started = new Map(blockersOf(object).map((blocker) => [identity(blocker), blocker.since]));
  return rootCausesFirst(waits)
    .slice(0, MAX_BLOCKERS)
    .map((wait) => ({ ...wait, since: wait.since ?? started.get(identity(wait)) ?? now }));
}

export function describeWait({ resource, kind, name, reason, message }: Wait): string {
  const subject = resource ? `${resource} (${kind})` : [kind, name].filter(Boolean).join(' ');
  return `${subject}: ${message ?? reason}`;
}

/** One line for a condition's message. */
export function summarize(blockers: readonly Wait[]): string | undefined {
  const more = blockers.length > 3 ? ['and more in status.blockers'] : [];
  return [...blockers.slice(0, 3).map(describeWait), ...more].join('; ') || undefined;
}

/** Says what the object waits for, and is absent when it waits for nothing but its own work. */
function blockedCondition(blockers: readonly Wait[]): ConditionUpdate | undefined {
  const causes = blockers.filter((blocker) => !isRoutine(blocker));
  return (
    causes[0] && { type: 'Blocked', status: 'True', reason: causes[0].reason, message: summarize(causes) }
  );
}

/** To kstatus, and so to Flux and Helm, an object is done unless it has this condition or says Ready=False. */
function reconcilingCondition(blockers: readonly Wait[], ready?: Condition): ConditionUpdate | undefined {
  const isFailure = ({ reason }: Wait) => reason === 'Error' || reason === 'ProviderError';
  const unseen = ready ? blockers.filter((wait) => ready.status === 'True' && isFailure(wait)) : blockers;
  return (
    unseen[0] && { type: 'Reconciling', status: 'True', reason: unseen[0].reason, message: summarize(unseen) }
  );
}

/** Conditions that follow from the waits, and are absent without them. */
export const WAIT_CONDITIONS: readonly string[] = ['Blocked', 'Reconciling'];

/** The object's conditions and blockers after a reconcile. */
export function waitingStatus(
  object: Manifest,
  updates: readonly ConditionUpdate[],
  waits: readonly Wait[],
  now: string,
) {
  const blockers = withBlockers(object, waits, now);
  const ready = withConditions(object, updates, now).find(({ type }) => type === 'Ready');
  const derived = [blockedCondition(blockers ?? []), reconcilingCondition(blockers ?? [], ready)].flatMap(
    (condition) => condition ?? [],
  );
  const conditions = withConditions(object, [...updates, ...derived], now).filter(
    ({ type }) => !WAIT_CONDITIONS.includes(type) || derived.some((condition) => condition.type === type),
  );
  return { blockers, conditions };
}
