import {
  ANNOTATION,
  annotationOf,
  applyMergePatch,
  deletingReport,
  describe,
  FINALIZER,
  finalizersOf,
  holdsOn,
  isDeleting,
  type KubeObject,
  notReady,
  type Report,
  synced,
  timestamp,
  type Wait,
  waitOn,
} from '@leafward/model';
import { formerUidOf, standsAlone } from '@leafward/model/api';
import { isEvicted } from '../eviction.ts';
import type { InGrace } from '../observed.ts';
import type { KeepPlan } from '../plan.ts';
import type { Prune } from '../prune/prune.ts';

/** Whether resources may still be on their way from this composite to the ReleasedComposite, or back. */
export const isHandingOver = (released: KubeObject, namesake: KubeObject | undefined): boolean =>
  !!namesake &&
  [formerUidOf(released), annotationOf(released, ANNOTATION.takenBy)].includes(namesake.metadata.uid);

/** A teardown with only some of the resources would not know their order. */
export const handingOverReport = (namesake: KubeObject): Report =>
  deletingReport([
    {
      kind: namesake.kind,
      name: namesake.metadata.name,
      reason: 'Deleting',
      message: 'is still handing its resources over, or taking them back',
    },
  ]);

/** The old resources may share external names with new ones. */
export function awaitingTeardownReport(released: KubeObject): Report {
  const message = `the grace of the earlier composite of this name has ended, and ${describe(released)} is tearing its resources down. To save what is left, run "leafward restore" on that`;
  const wait: Wait = { kind: released.kind, name: released.metadata.name, reason: 'Deleting', message };
  return { conditions: [synced(), notReady('Creating', message)], waits: [wait] };
}

/** Null for a grace without end, as which a bad value reads. */
function deadlineAfter(graceMs: number | undefined, now: number): string | null {
  const deadline = new Date(now + (graceMs ?? Number.NaN));
  return Number.isNaN(deadline.getTime()) ? null : timestamp(deadline);
}

/** Starts the grace once the composite's name is free, and ends it at the deadline. */
export function decideGrace(observed: InGrace): KeepPlan {
  const { composite: released, namesake, children, graceMs, now } = observed;
  const promised = annotationOf(released, ANNOTATION.deleteAfter);
  const isBusy = isHandingOver(released, namesake);
  const deadline = promised ?? (isBusy ? null : deadlineAfter(graceMs, now));
  // One that was applied in time keeps its claim to the resources, also while it is paused.
  const isAwaited = isBusy || (!!namesake && !isDeleting(namesake) && standsAlone(namesake));
  const msLeft = isAwaited ? Number.NaN : Date.parse(deadline ?? '') - now;
  const evicted = isBusy ? [] : children.owned.filter((it) => isEvicted({ ...observed, root: released }, it));
  const refusals =
    msLeft <= 0 ? holdsOn(released).map(({ reason, cause }) => waitOn(released, reason, cause)) : [];
  const until = deadline ? `until ${deadline}` : 'until this object is deleted';
  return {
    action: 'keep',
    composite: applyMergePatch(released, {
      metadata: {
        // A copy that `restore` has made comes without it. One that has handed everything back is rid of it.
        finalizers: isBusy ? undefined : [...new Set([...finalizersOf(released), FINALIZER.composite])],
        annotations: { [ANNOTATION.deleteAfter]: deadline, ...(!isBusy && { [ANNOTATION.takenBy]: null }) },
      },
    }),
    children: children.owned,
    prunes: evicted.map((object): Prune => ({ object, cause: 'NamespaceDeleted' })),
    results: [],
    hasExpired: msLeft <= 0 && refusals.length === 0,
    deadlineInMs: msLeft > 0 ? msLeft : undefined,
    report: isBusy
      ? undefined
      : {
          conditions: [
            synced(),
            {
              type: 'Ready',
              status: 'True',
              reason: 'Released',
              message: `The resources keep running ${until}, and go back to the composite if it is applied again`,
            },
          ],
          waits: refusals,
        },
  };
}
