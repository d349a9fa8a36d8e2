import {
  ApiError,
  deleteOnRecord,
  removeFinalizer,
  startController,
  triggerKeys,
  UnknownKindError,
} from '@leafward/core';
import {
  digRecord,
  FINALIZER,
  hasFinalizer,
  isDeleting,
  isRoutine,
  type KubeObject,
  keyOf,
  messageOf,
  refOf,
  timestamp,
  type Wait,
  waitingStatus,
  waitOn,
} from '@leafward/model';
import { PACKAGE_LABEL } from '@leafward/model/api';
import { cascadeFrom } from '@leafward/teardown';
import pMap from 'p-map';
import { auditTime, filter, merge } from 'rxjs';
import type { Shared } from '../context.ts';
import { belongingsOf, syncBelongings, triggerByBelongings } from '../state/belongings.ts';
import type { Census } from '../state/census.ts';
import { storedKindOf } from '../state/definitions.ts';
import { stateAnnotation, stateOf } from '../state/revision.ts';
import type { Installed } from '../state/store.ts';
import { usersOf } from '../state/users.ts';
import { decide, type Observed, type Plan } from './decide.ts';

const CONCURRENCY = 10;
const BATCH_MS = 50;
/** Each look lists the instances that remain. */
const INSTANCE_BATCH_MS = 250;
/** After a refusal or a failed list, whose end no watch announces. */
const RETRY_MS = 5_000;

const isLeaving = ({ pkg }: Installed) => isDeleting(pkg) && hasFinalizer(pkg, FINALIZER.package);
const keyIfLeaving = (installed: Installed) => (isLeaving(installed) ? [keyOf(installed.pkg)] : []);

/** Takes a deleted package apart. A key is that of a package. */
export function startRemovalController(shared: Shared, census: Census): void {
  const { runtime, store, callers } = shared;
  const { client } = runtime;

  async function list(crds: readonly KubeObject[]): Promise<Pick<Observed, 'instances' | 'unlisted'>> {
    const unlisted: Observed['unlisted'][number][] = [];
    const instancesOf = async (crd: KubeObject) => {
      const kind = storedKindOf(crd);
      try {
        const served = await client.discovery.resolveAnyVersion(kind);
        if (!served) throw new UnknownKindError(kind);
        return (await client.list(served)).objects;
      } catch (error) {
        client.discovery.forget(kind);
        unlisted.push({ crd, cause: messageOf(error) });
        return [];
      }
    };
    return { instances: (await pMap(crds, instancesOf, { concurrency: CONCURRENCY })).flat(), unlisted };
  }

  /** Deleting a CRD deletes its objects, so a watch that shows none is not proof enough. */
  async function findInstances(key: string, crds: readonly KubeObject[]) {
    const tallies = census.talliesOf(key, crds).filter(({ crd }) => !isDeleting(crd));
    const crdsThat = (seemEmpty: boolean) =>
      tallies.filter(({ hasInstances }) => (hasInstances === false) === seemEmpty).map(({ crd }) => crd);
    const found = await list(crdsThat(false));
    return found.instances.length + found.unlisted.length > 0 ? found : list(crdsThat(true));
  }

  async function observe(key: string): Promise<Observed | undefined> {
    const cached = store.installed(key);
    if (!cached || !isLeaving(cached)) return undefined;
    await syncBelongings(store, cached);
    // Live, since the cache may not show yet that an orphan delete has cut them loose.
    const labelSelector = `${PACKAGE_LABEL.package}=${cached.pkg.metadata.name}`;
    const installed = {
      ...cached,
      revisions: (await client.list(cached.type.revision, { labelSelector })).objects,
    };
    const belongings = belongingsOf(store, installed);
    return {
      ...installed,
      ...belongings,
      ...(await usersOf(shared, installed)),
      ...(await findInstances(key, belongings.crds)),
    };
  }

  /** Resolves to the deletes that were refused. */
  async function act(
    { marks = [], deletes = [], isDone }: Plan,
    { pkg, instances }: Observed,
  ): Promise<Wait[]> {
    const marked = new Map<KubeObject, KubeObject>();
    for (const revision of marks) {
      const annotations = stateAnnotation({ ...stateOf(revision), isRemoving: true });
      marked.set(revision, await client.mergePatch(revision, { metadata: { annotations } }));
    }
    const refusals: Wait[] = [];
    const remove = (object: KubeObject) =>
      (instances.length > 0
        ? deleteOnRecord(runtime, object, cascadeFrom(refOf(pkg)))
        : client.delete(marked.get(object) ?? object)
      ).catch((error) => {
        if (!(error instanceof ApiError)) throw error;
        refusals.push(waitOn(object, 'Refused', error.message));
      });
    for (const batch of deletes)
      if (refusals.length === 0) await pMap(batch, remove, { concurrency: CONCURRENCY });
    if (isDone) await removeFinalizer(client, pkg, FINALIZER.package);
    return refusals;
  }

  const allLeaving = () => store.allInstalled().flatMap(keyIfLeaving);

  startController(runtime, {
    name: 'package-removal',
    triggers: [
      merge(store.packageChanges$, callers.changes$).pipe(auditTime(BATCH_MS), triggerKeys(allLeaving)),
      census.changes$.pipe(
        filter(({ key }) => !!store.get(key)?.metadata.deletionTimestamp),
        auditTime(INSTANCE_BATCH_MS),
        triggerKeys(allLeaving),
      ),
      triggerByBelongings(store, keyIfLeaving),
    ],
    observe,
    decide,
    async act(plan, observed, turn) {
      const refusals = await act(plan, observed);
      if (refusals.length + observed.unlisted.length + observed.possibleCallers.length > 0)
        turn.requeueAfter(RETRY_MS);
      return refusals;
    },
    status(refusals, observed, { waits, isDone }) {
      const pkg = store.get(keyOf(observed.pkg));
      if (isDone || !pkg) return undefined;
      const all = [...refusals, ...waits];
      const status = { ...digRecord(pkg, 'status'), ...waitingStatus(pkg, [], all, timestamp()) };
      return { object: pkg, status, isProgress: all.every(isRoutine) };
    },
  });
}
