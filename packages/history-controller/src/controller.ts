import {
  type Attempt,
  addFinalizer,
  type Client,
  isStale,
  type Runtime,
  removeFinalizer,
  startController,
  triggerKeys,
  triggerSelf,
} from '@leafward/core';
import { FINALIZER, isDeleting, type KubeObject, keyOf, LABEL, parseKey } from '@leafward/model';
import { CLUSTER_DELETION_RECORD, DELETION_RECORD } from '@leafward/model/api';
import { map, merge, timer } from 'rxjs';
import { decide, type Retention, type Step, surplusOf } from './decide.ts';

const COUNT_EVERY_MS = 10 * 60_000;
/** A timer cannot run for as long as a record is kept. */
const LONGEST_WAIT_MS = 24 * 60 * 60_000;

async function copyToCluster(client: Client, { metadata, spec }: KubeObject): Promise<void> {
  const { apiVersion, kind } = CLUSTER_DELETION_RECORD;
  const labels = { ...metadata.labels, [LABEL.claimNamespace]: metadata.namespace ?? '' };
  await client
    .create({ apiVersion, kind, metadata: { name: metadata.name, labels }, spec })
    .catch((error) => {
      // An earlier try has made it.
      if (!isStale(error)) throw error;
    });
}

async function act(client: Client, step: Step, record: KubeObject, attempt: Attempt): Promise<unknown> {
  switch (step.do) {
    case 'wait':
      return attempt.requeueAfter(Math.min(step.ms, LONGEST_WAIT_MS));
    case 'hold':
      return addFinalizer(client, record, FINALIZER.record);
    case 'move':
      await copyToCluster(client, record);
      return removeFinalizer(client, record, FINALIZER.record, { ifUnchanged: true });
    case 'drop':
      return client.delete(await removeFinalizer(client, record, FINALIZER.record));
  }
}

/** Keeps each record for its time, also past the end of its namespace, and no longer. */
export async function startHistoryController(runtime: Runtime, retention: Retention): Promise<void> {
  const watches = runtime.watches();
  const namespaced = await watches.synced(DELETION_RECORD);
  const clusterScoped = await watches.synced(CLUSTER_DELETION_RECORD);
  let surplus = new Set<string>();
  const countAgain = () => {
    const records = [...namespaced.list(), ...clusterScoped.list()];
    surplus = new Set(surplusOf(records, retention.historyLimit, Date.now()).map(keyOf));
    return surplus;
  };

  startController(runtime, {
    name: 'history',
    triggers: [
      merge(namespaced.changes$, clusterScoped.changes$).pipe(
        triggerSelf(({ object }) => (isDeleting(object) ? 'urgent' : 'background')),
      ),
      timer(0, COUNT_EVERY_MS).pipe(
        map(countAgain),
        triggerKeys((keys) => keys, 'background'),
      ),
    ],
    observe(key) {
      const { name, namespace } = parseKey(key);
      const record = (namespace ? namespaced : clusterScoped).get(name, namespace);
      return (
        record && { record, isSurplus: surplus.has(key), historyDays: retention.historyDays, now: Date.now() }
      );
    },
    decide,
    act: (step, { record }, attempt) => act(runtime.client, step, record, attempt),
  });
}
