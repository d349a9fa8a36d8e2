// What the server sends and the page reads. The page imports only these types from the server's side.
import type { HistoryDocument } from '@leafward/inspect/history/document';
import type { Command, SpelledFinding } from '@leafward/inspect/spell';
import type { StatusDocument } from '@leafward/inspect/status/document';
import type { ObjectRef } from '@leafward/model';
import type { RolloutState } from '@leafward/model/api';
import type { Branch, Edge, Plan } from '@leafward/teardown';

/** With both, the document is the last one that could be read. With neither, the first is on its way. */
export type Answer<Document> = Readonly<{ document?: Document; error?: string }>;

export type ClusterDocument = Readonly<{
  context: string;
  server: string;
  /** Absent for all of them. */
  namespace?: string;
  lost?: Readonly<{ message: string; since: string }>;
}>;

/** A branch of `tree`. What has left in a teardown keeps its place. */
export type Part = Omit<Branch, 'state' | 'children'> &
  Readonly<{ state: Branch['state'] | 'Gone'; children: readonly Part[] }>;

export type Picture = Readonly<{
  root: Part;
  edges: readonly (Edge & Readonly<{ inferred: boolean }>)[];
}>;

/** `needsPerson` is true of a root cause that will not end by itself. */
export type Why = Omit<SpelledFinding, 'causes'> & Readonly<{ needsPerson: boolean; causes: readonly Why[] }>;

/** The stages that `leafward delete` follows. `done` has the UID of each object that has gone or been released. */
export type Progress = Readonly<{
  stages: readonly Readonly<{ title: string; total: number; done: readonly string[] }>[];
  isOver: boolean;
}>;

export type ObjectDocument = Readonly<{
  tree: Picture;
  /** The object's owners, outermost first. */
  above: readonly ObjectRef[];
  /** Of the object or, once that has gone, of what it left behind. */
  why: readonly Why[];
  /** During a teardown, as it stood when that began. */
  plan: Omit<Plan, 'causes'> & Readonly<{ causes: readonly Why[] }>;
  teardown?: Progress;
  commands: readonly Command[];
  note?: string;
}>;

export type RolloutsDocument = readonly Readonly<{
  current: RolloutState;
  history: readonly RolloutState[];
  commands: readonly Command[];
}>[];

/** By the path beneath `api/`. */
export type Documents = Readonly<{
  cluster: ClusterDocument;
  status: StatusDocument;
  object: ObjectDocument;
  rollouts: RolloutsDocument;
  history: HistoryDocument;
}>;
