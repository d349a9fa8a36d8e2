import { hasCode } from '@leafward/core';
import { groupKindOf, type KubeObject, LABEL, once, sameJson, UserError } from '@leafward/model';
import { CLUSTER_DELETION_RECORD, DELETION_RECORD, type RecordedResource } from '@leafward/model/api';
import { indexBy } from '@leafward/teardown';
import { each } from '../each.ts';
import { follow } from '../read/follow.ts';
import { KindReader, within } from '../read/kind-reader.ts';
import { readOnce, type Source } from '../read/sources.ts';
import type { Cluster } from '../resolve.ts';
import type { HistoryDocument, HistoryQuery } from './document.ts';
import { isEnding, selectRecords, withRemaining } from './select.ts';

const NO_RECORDS = 'This cluster keeps no records. Leafward writes them, for what it runs itself.';

/** A list then brings no Secret's value, and little else. */
const metadataFrom = (source: Source): Source => ({
  ...source,
  many: (kind, filter) =>
    source.many(kind, { ...filter, selector: { ...filter.selector, metadataOnly: true } }),
});

async function readStored(source: Source, namespace: string | undefined): Promise<KubeObject[]> {
  const [own, outliving] = await Promise.all([
    source.many(DELETION_RECORD, within(namespace)).catch((error) => {
      if (!hasCode(error, 403)) throw error;
      const whose = namespace ? `the namespace ${namespace}` : 'every namespace';
      throw new UserError(`you may not read the history of ${whose}; that takes the role leafward:history`);
    }),
    source
      .many(CLUSTER_DELETION_RECORD, within(undefined, namespace && `${LABEL.claimNamespace}=${namespace}`))
      // A team has no rights on these, which are of earlier namespaces of that name.
      .catch((error) => (namespace && hasCode(error, 403) ? () => [] : Promise.reject(error))),
  ]);
  return [...own(), ...outliving()];
}

function historyReader(cluster: Cluster, query: HistoryQuery, source: Source) {
  const readers = new Map<string, KindReader>();

  /** The UIDs of those that the reader can still see. */
  async function stillThere(listed: readonly RecordedResource[]): Promise<Set<string>> {
    const found = await each(indexBy(listed, groupKindOf), async ([groupKind, refs]) => {
      const kind = refs[0] && cluster.catalog.find(refs[0]);
      if (!kind) return [];
      const reader = once(readers, groupKind, () => new KindReader(metadataFrom(source), kind));
      await reader.get(refs);
      return reader.objects;
    });
    return new Set(found.flat().map(({ metadata }) => metadata.uid));
  }

  return async (): Promise<HistoryDocument> => {
    if (!cluster.catalog.find(DELETION_RECORD)) return { records: [], notes: [NO_RECORDS] };
    const records = selectRecords(await readStored(source, query.namespace), query, Date.now());
    const ending = await stillThere(records.flatMap(({ resources }) => resources.filter(isEnding)));
    // Mere configuration is looked for only where a record is unfinished, which few are.
    const configuration = records
      .filter((record) => withRemaining(record, ending).unfinished)
      .flatMap(({ resources }) => resources.filter(({ fate }) => fate === 'removed'));
    const uids = new Set([...ending, ...(await stillThere(configuration))]);
    return { records: records.map((record) => withRemaining(record, uids)), notes: [] };
  };
}

export const readHistory = (cluster: Cluster, query: HistoryQuery): Promise<HistoryDocument> =>
  historyReader(cluster, query, readOnce(cluster.client))();

/** The history now, and whenever it changes. */
export async function* followHistory(
  cluster: Cluster,
  query: HistoryQuery,
  signal?: AbortSignal,
): AsyncGenerator<HistoryDocument> {
  const pace = { frameMs: 500, tickMs: 10_000, signal };
  let last: HistoryDocument | undefined;
  for await (const document of follow(cluster.client, pace, (it) => historyReader(cluster, query, it))) {
    if (!sameJson(document, last)) yield document;
    last = document;
  }
}
