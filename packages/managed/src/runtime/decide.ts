import {
  ANNOTATION,
  externalFinalizers,
  FINALIZER,
  finalizerWait,
  hasFinalizer,
  isDeleting,
  isManagementPaused,
  type Wait,
  waitOn,
} from '@leafward/model';
import { describePlace, type External, externalOf } from '../api/external.ts';
import {
  isOurs,
  markFor,
  parseMark,
  type TakeoverFacts,
  takeoverRefusal,
  wantedMarkIn,
} from '../api/ownership.ts';
import { fateOf } from '../api/policy.ts';
import type { Action } from '../api/schema.ts';
import type { Observed } from '../provider.ts';
import type { Observation } from './observe.ts';
import { type Resolved, resolveReferences } from './references.ts';

export type Retirement = Readonly<{ fate: 'archived' | 'destroyed'; thing: External; mark: string }>;

export type Step =
  | Readonly<{ do: 'pause' }>
  | Readonly<{ do: 'wait'; waits: readonly Wait[] }>
  /** Deletes the connection Secret if its namespace is being deleted. */
  | Readonly<{ do: 'evictSecret' }>
  | Readonly<{ do: 'sync'; references: Resolved }>
  | Readonly<{ do: 'retain'; thing: External; mark: string }>
  | (Readonly<{ do: 'retire' }> & Retirement)
  /** Deletes the connection Secret and removes the finalizer. */
  | Readonly<{ do: 'finalize' }>;

/** What to do, by what the cluster says. `sync` and `retire` then go by `decideSync` and `decideRemoval`. */
export function decide(observation: Observation): Step[] {
  const { kind, object, candidates } = observation;
  if (isDeleting(object) && !hasFinalizer(object, FINALIZER.managed)) return [];
  if (isManagementPaused(object)) return [{ do: 'pause' }];
  if (isDeleting(object)) return decideDelete(observation);
  const { waits, ...references } = resolveReferences(kind, object, candidates);
  return [{ do: 'evictSecret' }, waits.length > 0 ? { do: 'wait', waits } : { do: 'sync', references }];
}

function decideDelete(observation: Observation): Step[] {
  const { kind, object, provenance, rival } = observation;
  const waits = waitsBeforeDelete(observation);
  if (waits.length > 0) return [{ do: 'wait', waits }];
  const thing = externalOf(object);
  if (!thing || rival) return [{ do: 'finalize' }];
  const fate = fateOf(kind, object);
  // Retain needs no ProviderConfig, so the cluster's name is the one that was recorded.
  const mark = markFor(object, provenance, thing, parseMark(wantedMarkIn(thing)).clusterName);
  return [
    fate === 'retained' ? { do: 'retain', thing, mark } : { do: 'retire', fate, thing, mark },
    { do: 'finalize' },
  ];
}

function waitsBeforeDelete({ kind, object, isGuarded, referrers }: Observation): Wait[] {
  const hint = `protected; set the annotation ${ANNOTATION.protected} to "false" to allow the delete`;
  if (isGuarded) return [waitOn(object, 'Protected', hint)];
  const finalizers = externalFinalizers(object, FINALIZER.managed);
  if (finalizers.length > 0) return [finalizerWait(object, finalizers)];
  if (fateOf(kind, object) === 'retained') return [];
  return referrers.map((referrer) => ({
    ...waitOn(referrer, 'InUse', `refers to ${object.kind} ${object.metadata.name}, and has to go first`),
    resource: undefined,
  }));
}

export type SyncFacts = TakeoverFacts &
  Readonly<{ seen: Observed | undefined; canUnarchive: boolean; allows(action: Action): boolean }>;

export type Refusal = Readonly<{ refusal: string; isNameTaken?: boolean }>;

/** The next call to the service for a live object. */
export function decideSync(facts: SyncFacts): 'create' | 'unarchive' | 'update' | 'settled' | Refusal {
  const { wanted, seen, allows } = facts;
  if (!allows('Observe'))
    return { refusal: 'spec.managementPolicies: a list with entries must have Observe' };
  if (!seen) {
    if (allows('Create')) return 'create';
    return {
      refusal: `${describePlace(wanted)} does not exist, and spec.managementPolicies does not allow Create`,
    };
  }
  const refusal = takeoverRefusal(seen, facts);
  if (refusal) return { refusal, isNameTaken: true };
  if (!allows('Update')) return 'settled';
  if (seen.archived && facts.canUnarchive) return 'unarchive';
  return seen.upToDate ? 'settled' : 'update';
}

/** The next call to the service for an object that is being deleted. */
export function decideRemoval(
  { fate, thing, mark }: Retirement,
  seen: Observed | undefined,
): 'confirmAbsent' | 'leave' | 'archive' | 'archived' | 'delete' {
  if (!seen) return 'confirmAbsent';
  if (!isOurs(seen, mark, thing)) return 'leave';
  if (fate === 'destroyed') return 'delete';
  return seen.archived ? 'archived' : 'archive';
}
