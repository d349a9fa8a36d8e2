import {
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
import { decide, type Observed, type Retention, type Step, surplusOf } from './decide.ts';

/** One timer serves all records, of which there are many. */
const SWEEP_EVERY_MS = 10 * 60_000;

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

async function act(client: Client, step: Step, record: KubeObject): Promise<unknown> {
  switch (step) {
    case 'keep':
      return undefined;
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
  const observedOf = (record: KubeObject): Observed => ({
    record,
    isSurplus: surplus.has(record.metadata.uid),
    historyDays: retention.historyDays,
    now: Date.now(),
  });
  function sweep(): string[] {
    const records = [...namespaced.list(), ...clusterScoped.list()];
    surplus = new Set(
      surplusOf(records, retention.historyLimit, Date.now()).map(({ metadata }) => metadata.uid),
    );
    return records.filter((record) => decide(observedOf(record)) === 'drop').map(keyOf);
  }

  startController(runtime, {
    name: 'history',
    triggers: [
      merge(namespaced.changes$, clusterScoped.changes$).pipe(
        triggerSelf(({ object }) => (isDeleting(object) ? 'urgent' : 'background')),
      ),
      timer(0, SWEEP_EVERY_MS).pipe(
        map(sweep),
        triggerKeys((keys) => keys, 'background'),
      ),
    ],
    observe(key) {
      const { name, namespace } = parseKey(key);
      const record = (namespace ? namespaced : clusterScoped).get(name, namespace);
      return record && observedOf(record);
    },
    decide,
    act: (step, { record }) => act(runtime.client, step, record),
  });
}
