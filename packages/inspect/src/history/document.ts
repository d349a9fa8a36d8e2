import type { ObjectRef } from '@leafward/model';
import type { RecordSpec } from '@leafward/model/api';

export type HistoryQuery = Readonly<{
  /** Absent for all namespaces, and what belongs to none. */
  namespace?: string;
  /** Only what concerns this claim, composite or resource. Its kind need not be served any more. */
  object?: Pick<ObjectRef, 'kind' | 'name'> & Partial<ObjectRef>;
  /** How far to look back, in milliseconds. */
  since?: number;
}>;

/** One teardown, prune, delete or release. */
export type HistoryRecord = RecordSpec &
  Readonly<{
    /** Of the stored object, and unique in a document. */
    name: string;
    /** Whose history it is part of. */
    namespace?: string;
    /** A record is written first. This says that some of what it lists was seen to be still there. */
    unfinished?: true;
    /** The UIDs of those resources. */
    remaining?: readonly string[];
  }>;

/** What `leafward history -o json` prints. */
export type HistoryDocument = Readonly<{
  /** Newest first. */
  records: readonly HistoryRecord[];
  /** What the reader should know about the answer, such as that the cluster keeps no records. */
  notes: readonly string[];
}>;
