import {
  ANNOTATION,
  annotationOf,
  available,
  conditionOf,
  describe,
  describeRef,
  FINALIZER,
  finalizersOf,
  hasFinalizer,
  isOwned,
  type JsonObject,
  type KubeObject,
  notReady,
  type ObjectRef,
  refOf,
} from '@leafward/model';
import { type UsageEnd, usageOf } from '@leafward/model/api';
import { currentReason, endsOf, isUsageInForce } from '@leafward/teardown';
import { letGo, type Plan, type Step } from '../holders/plan.ts';
import type { Want } from '../marks/wants.ts';
import { isBulky } from '../observe/bulky.ts';

/** One end of a Usage. `ref` is undefined until its selector is resolved, and `match` would resolve it. */
export type End = Readonly<{ ref?: ObjectRef; exists?: boolean; match?: JsonObject }>;

export type LiveUsage = Readonly<{
  usage: KubeObject;
  of: End;
  by?: End;
  /** It is beneath or inside something that is being deleted. */
  isLeaving: boolean;
}>;

export type DeletedUsage = Readonly<{
  usage: KubeObject;
  /** Its user, if that still exists. */
  user?: ObjectRef;
  /** The user, or something that has to go before it, is being deleted too. */
  isUserLeaving?: boolean;
  /** It is part of its user, or of a ring of deleted Usages, so to wait for the user would be a deadlock. */
  isAwaitedByUser?: boolean;
  msUntilAlone: number;
}>;

/** Every hold follows from the Usage alone, so that after a restart none waits for a reconcile. */
export function usageWants(usage: KubeObject, isUserGone?: boolean): Want[] {
  const { of, by } = endsOf(usage);
  const kinds = [refOf(usage)];
  const tracked: Want[] = by && isBulky(by) ? [{ target: by, mark: 'tracked', kinds }] : [];
  if (!of || !isUsageInForce(usage, isUserGone)) return tracked;
  const cause = by
    ? `${describeRef(by)} uses it, says ${describe(usage)}. Delete that user first`
    : `${describe(usage)} holds it with reason ${JSON.stringify(usageOf(usage).reason ?? '')}. Delete that ${usage.kind} first`;
  return [{ target: of, mark: 'inUse', kinds, cause }, ...tracked];
}

const want = (usage: KubeObject, isUserGone: boolean): Step => ({
  action: 'want',
  wants: usageWants(usage, isUserGone),
});

function detailsOf(usage: KubeObject): string | undefined {
  const { of, by, reason } = usageOf(usage);
  const name = (end: UsageEnd) => `${end.kind}/${end.name}`;
  return reason ?? (by?.name && of.name ? `${name(by)} uses ${name(of)}` : undefined);
}

/** Stores the finalizer, the description and the selectors' matches, if any of them is missing. */
function prepare({ usage, of, by }: LiveUsage): Step[] {
  const details = detailsOf(usage);
  const isDescribed = details === undefined || details === annotationOf(usage, ANNOTATION.usageDetails);
  if (!of.match && !by?.match && isDescribed && hasFinalizer(usage, FINALIZER.usage)) return [];
  const metadata = {
    finalizers: [...new Set([...finalizersOf(usage), FINALIZER.usage])],
    annotations: { [ANNOTATION.usageDetails]: details },
  };
  return [{ action: 'patch', patch: { metadata, spec: { of: of.match, by: by?.match } } }];
}

function decideLive(observed: LiveUsage): Plan {
  const { usage, of, by, isLeaving } = observed;
  const steps = prepare(observed);
  // The patch brings the next reconcile, which finds the ends by their names.
  if (of.match || by?.match) return { steps };
  if (!of.ref || (by && !by.ref))
    return {
      steps,
      ready: notReady('Unresolved', `spec.${of.ref ? 'by' : 'of'}.resourceSelector matches nothing yet`),
    };

  const reason = currentReason(usage);
  // A user that was there and is not has gone. One that never was may be yet to come.
  if (by?.ref && !by.exists && (reason === 'Available' || reason === 'UserGone')) {
    // A composite would make its Usage again.
    if (!isOwned(usage)) return { steps: [...steps, { action: 'delete' }] };
    return {
      // A live composite may just have named another user, which only the status write would find out.
      steps: [want(usage, isLeaving || reason === 'UserGone'), ...steps],
      ready: notReady('UserGone', `${describeRef(by.ref)} is gone, so nothing is held`),
      // In a teardown the Usage's delete is on the way, and a status write would make that fail.
      isProgress: isLeaving,
    };
  }
  const missing = [of, by].find((end) => end && !end.exists)?.ref;
  return {
    steps: [
      want(usage, false),
      ...steps,
      ...(of.exists ? [{ action: 'awaitMarks', target: of.ref } as const] : []),
    ],
    ready: missing ? notReady('Waiting', `${describeRef(missing)} does not exist`) : available(),
  };
}

/** A Usage that is deleted together with its user has to outlast it. */
function decideDeleted({ usage, user, isUserLeaving, isAwaitedByUser, msUntilAlone }: DeletedUsage): Plan {
  if (!hasFinalizer(usage, FINALIZER.usage)) return { steps: [{ action: 'want', wants: [] }] };
  const hasOutlastedDelete = conditionOf(usage, 'Ready')?.reason === 'UserRemains';
  if (user && !isAwaitedByUser && (isUserLeaving || hasOutlastedDelete)) {
    const message = `It lasts until ${describeRef(user)} is gone. To end it sooner, replace spec.by with spec.reason`;
    return { steps: [want(usage, false)], ready: notReady('UserRemains', message) };
  }
  if (user && msUntilAlone > 0) return { steps: [want(usage, false)], requeueAfterMs: msUntilAlone };
  return { steps: letGo(endsOf(usage).of, FINALIZER.usage) };
}

export const decideUsage = (observed: LiveUsage | DeletedUsage): Plan =>
  'of' in observed ? decideLive(observed) : decideDeleted(observed);
