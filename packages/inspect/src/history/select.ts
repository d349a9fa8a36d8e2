import { groupOf, type KubeObject, LABEL, labelOf, type ObjectRef } from '@leafward/model';
import { DELETION_RECORD, type RecordedResource } from '@leafward/model/api';
import type { HistoryQuery, HistoryRecord } from './document.ts';

type Wanted = NonNullable<HistoryQuery['object']>;

/** A kind may have gone with its objects, so it is compared as a word. */
const isWanted = ({ kind, name, apiVersion, namespace }: Wanted, ref: ObjectRef | undefined) =>
  ref?.name === name &&
  ref.kind.toLowerCase() === kind.toLowerCase() &&
  (apiVersion === undefined || groupOf(ref) === groupOf({ apiVersion })) &&
  (namespace === undefined || ref.namespace === undefined || ref.namespace === namespace);

/** All of a record if the object is its claim or its subject, and else only what it says of the object. */
function about(wanted: Wanted, record: HistoryRecord): HistoryRecord[] {
  if ([record.claim, record.subject, record.cause.object].some((ref) => isWanted(wanted, ref)))
    return [record];
  const resources = record.resources.filter((resource) => isWanted(wanted, resource));
  return resources.length > 0 ? [{ ...record, resources }] : [];
}

const recordOf = (object: KubeObject): HistoryRecord => ({
  name: object.metadata.name,
  namespace: object.metadata.namespace ?? labelOf(object, LABEL.claimNamespace),
  ...DELETION_RECORD.parse(object).spec,
});

/** The stored records that answer a query, newest first. One that is being moved is stored twice, and given once. */
export function selectRecords(
  stored: readonly KubeObject[],
  query: HistoryQuery,
  now: number,
): HistoryRecord[] {
  const { object, since = Number.POSITIVE_INFINITY } = query;
  return [...new Map(stored.map((it) => [it.metadata.name, it])).values()]
    .map(recordOf)
    .filter(({ time, resources }) => resources.length > 0 && now - Date.parse(time) <= since)
    .flatMap((record) => (object ? about(object, record) : record))
    .sort((a, b) => Date.parse(b.time) - Date.parse(a.time) || (a.name < b.name ? -1 : 1));
}

/** The record says that the object goes, and that more than configuration depends on that. */
export const isEnding = ({ fate }: RecordedResource): boolean => fate !== 'released' && fate !== 'removed';

/** Marks what a record foresees and has not happened yet, given the UIDs of objects that exist. */
export function withRemaining(record: HistoryRecord, existing: ReadonlySet<string>): HistoryRecord {
  const left = record.resources.filter(({ fate, uid }) => fate !== 'released' && existing.has(uid));
  return left.some(isEnding)
    ? { ...record, unfinished: true, remaining: left.map(({ uid }) => uid) }
    : record;
}
