import { type Change, removeFinalizer, startController, triggerKeys, triggerSelf } from '@leafward/core';
import { conditionOf, isDeleting, isPaused, type KubeObject, keyOf, syncPaused } from '@leafward/model';
import { IMAGE_CONFIG, isPackage, REVISION_FINALIZER } from '@leafward/model/api';
import { auditTime, filter } from 'rxjs';
import type { Shared } from '../context.ts';
import { statusWith } from '../packages/status.ts';
import { triggerByBelongings } from '../state/belongings.ts';
import { CHECKED, KEPT, stateOf } from '../state/revision.ts';
import { packageKeyOf } from '../state/store.ts';
import { act } from './act.ts';
import { decide } from './decide/plan.ts';
import { observe } from './observe.ts';
import { status } from './status.ts';

const BATCH_MS = 25;

const looksAtOthers = (revision: KubeObject) =>
  !!stateOf(revision).dependencies?.length || conditionOf(revision, CHECKED)?.status === 'False';

/** Says that a revision is paused, and lets a deleted one go. What it has installed stays with its package. */
function startRetirement({ runtime, store }: Shared): void {
  startController(runtime, {
    name: 'package-revision-finalizers',
    triggers: [
      store.packageChanges$.pipe(
        filter(({ object }) => !isPackage(object) && (isDeleting(object) || isPaused(object))),
        triggerSelf(),
      ),
    ],
    observe: (key) => store.get(key),
    decide: (revision) => isDeleting(revision) && !isPaused(revision),
    act: async (goes, revision) => goes && removeFinalizer(runtime.client, revision, REVISION_FINALIZER),
    status: (_, object) =>
      isPaused(object) ? { object, status: statusWith(object, [syncPaused()]) } : undefined,
  });
}

/** Installs the objects of each revision in charge, and checks the candidate of an upgrade. */
export function startRevisionController(shared: Shared): void {
  const { runtime, store } = shared;
  const allRevisions = () => store.allInstalled().flatMap(({ revisions }) => revisions);
  const ownRevisions = ({ object }: Change) =>
    (store.installed(packageKeyOf(object))?.revisions ?? []).map(keyOf);

  const beingWritten = new Set<string>();

  startRetirement(shared);
  startController(runtime, {
    name: 'package-revisions',
    triggers: [
      store.packageChanges$.pipe(triggerKeys(ownRevisions)),
      store.packageChanges$.pipe(
        auditTime(BATCH_MS),
        triggerKeys(() => allRevisions().filter(looksAtOthers).map(keyOf)),
      ),
      store.changesOf(IMAGE_CONFIG).pipe(triggerKeys(() => allRevisions().map(keyOf))),
      triggerByBelongings(store, ({ revisions }) => revisions.map(keyOf)),
    ],
    observe: (key, turn) => observe(shared, key, turn),
    decide,
    act: (plan, observed) => act(shared, plan, observed, beingWritten),
    status,
    failureStatus(message, key) {
      const object = store.get(key);
      const failed = { type: CHECKED, status: 'False', reason: 'UnhealthyPackageRevision', message } as const;
      const kept = conditionOf(object, KEPT);
      return (
        object && {
          object,
          status: statusWith(object, kept ? [failed, kept] : [failed]),
          warning: { reason: 'SyncPackage', message },
        }
      );
    },
  });
}
