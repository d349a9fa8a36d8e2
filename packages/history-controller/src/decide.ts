import {
  digArray,
  digString,
  FINALIZER,
  hasFinalizer,
  isDeleting,
  type KubeObject,
  LABEL,
  labelOf,
} from '@leafward/model';
import { indexBy } from '@leafward/teardown';

export type Retention = Readonly<{ historyDays: number; historyLimit: number }>;

const DAY_MS = 24 * 60 * 60_000;
/** The limit spares younger records. They may be of teardowns under way, which would be recorded again. */
const YOUNG_MS = 60 * 60_000;

/** The record's own time, which it keeps when it is moved or restored from a backup. */
const timeOf = (record: KubeObject): number => Date.parse(digString(record, 'spec', 'time') ?? '') || 0;

/** The records past the limit: the oldest of whichever namespace has most, so that no team can push out another's. */
export function surplusOf(records: readonly KubeObject[], limit: number, now: number): KubeObject[] {
  if (records.length <= limit) return [];
  const newestFirst = records.toSorted((a, b) => timeOf(b) - timeOf(a));
  const byHome = indexBy(
    newestFirst,
    (it) => it.metadata.namespace ?? labelOf(it, LABEL.claimNamespace) ?? '-',
  );
  return [...byHome.values()]
    .flatMap((own) => own.map((record, rank) => ({ record, rank })))
    .filter(({ record }) => now - timeOf(record) >= YOUNG_MS)
    .sort((a, b) => b.rank - a.rank || timeOf(a.record) - timeOf(b.record))
    .slice(0, records.length - limit)
    .map(({ record }) => record);
}

export type Observed = Readonly<{ record: KubeObject; isSurplus: boolean; historyDays: number; now: number }>;

export type Step =
  | 'keep'
  /** Puts back the finalizer that `uninstall` took off. */
  | 'hold'
  /** Copies it to the cluster-scoped kind, and lets it go. */
  | 'move'
  | 'drop';

export function decide({ record, isSurplus, historyDays, now }: Observed): Step {
  const isOld = now - timeOf(record) >= historyDays * DAY_MS;
  if (isOld || isSurplus || digArray(record, 'spec', 'resources').length === 0) return 'drop';
  if (!record.metadata.namespace) return 'keep';
  // Its namespace is going, or someone there would like to be rid of it.
  if (isDeleting(record)) return hasFinalizer(record, FINALIZER.record) ? 'move' : 'keep';
  return hasFinalizer(record, FINALIZER.record) ? 'keep' : 'hold';
}
