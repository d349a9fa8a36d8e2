import type { Cache } from '@leafward/core';
import type { Composer } from '@leafward/functions';
import type { Cluster } from '@leafward/inspect/resolve';
import type { KubeObject, ObjectRef } from '@leafward/model';
import type { SharedCaches } from '@leafward/observation/composite/context';
import type { Listings } from '../cluster/listings.ts';
import type { World } from '../cluster/world.ts';
import type { Change, Skipped, TreeChanges } from '../document.ts';
import type { readConfiguration } from '../files/inputs.ts';
import type { Remarks } from '../remarks.ts';
import type { DryRuns } from '../writes/dry-runs.ts';
import type { PlannedWriter } from '../writes/writer.ts';
import type { Apis } from './apis.ts';
import type { Awaited } from './reports.ts';

/** What the simulations of one plan share. */
export type Setting = Readonly<{
  cluster: Cluster;
  listings: Listings;
  dryRuns: DryRuns;
  composer: Composer;
  prune: 'safe' | 'always';
  readConfiguration: typeof readConfiguration;
  onProgress?(done: number, total: number): void;
}>;

/** An object of a tree that the plan writes, or that reads differently afterwards. */
export type Member = Readonly<{
  /** Finds it again in another simulation, where its name may be another. */
  role: string;
  resource?: string;
  note?: string;
}>;

/** What the plan has found out about one claim or top-level composite. */
export type Tree = {
  readonly root: ObjectRef;
  engine: TreeChanges['engine'];
  /** By key. */
  readonly members: Map<string, Member>;
  /** By the key of a claim or composite: what its latest pass could not do. */
  readonly obstacles: Map<string, readonly Change[]>;
  /** Of its claims and composites. */
  readonly names: Set<string>;
  /** By the key of a composite: the resources that it wants, and does not render yet. */
  readonly unrendered: Map<string, readonly string[]>;
  readonly departures: Change[];
  /** By key: the resources whose providers may have something to report. */
  readonly awaited: Map<string, Omit<Awaited, 'object' | 'stored'> & Readonly<{ owner: string }>>;
  /** Each takes out of a text the secret values that a render has seen. */
  readonly redactors: ((text: string) => string)[];
  /** Secrets that the user may not read have a part in it. */
  hasHiddenSecrets?: boolean;
  /** Something in it may come out differently another time. */
  mayVary?: boolean;
  /** What follows the providers' reports could not be played through. */
  isOpenEnded?: boolean;
};

/** One run of the controllers on a copy of the cluster. */
export type Simulation = Readonly<{
  setting: Setting;
  world: World;
  writer: PlannedWriter;
  incomplete: Remarks;
  warnings: Remarks;
  /** By the name of each Composition that changes. */
  newestRevisions: Map<string, string>;
  /** By the key of the root. */
  trees: Map<string, Tree>;
  skipped: Map<string, Skipped>;
}>;

/** The simulation once the files are applied. */
export type Running = Simulation &
  Readonly<{
    apis: Apis;
    caches: SharedCaches;
    composedCaches: Set<Cache>;
    /** Set once the providers have reported: what stands in for their values. */
    standIn?: string;
    /** Gives a claim or composite another pass. */
    wake(instance: KubeObject): void;
    /** Gives a pass to those that may read this object. */
    announce(object: KubeObject): void;
  }>;

/** A claim or composite, and where it is in its tree. */
export type Place = Readonly<{
  instance: KubeObject;
  tree: Tree;
  /** The claim or composite that is directly above it. */
  parent?: KubeObject;
  /** Its composition resource name; `outer/inner` through a nested composite. */
  resource?: string;
  /** The names and UIDs of the instance and of all above it. */
  names: readonly string[];
}>;
