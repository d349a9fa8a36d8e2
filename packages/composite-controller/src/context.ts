import type { Attempt, Cache, Runtime, ServedApis } from '@leafward/core';
import type { Composer } from '@leafward/functions';
import type { KubeObject } from '@leafward/model';
import type { Definition } from '@leafward/model/api';
import type { Lookup } from './observe/lookup.ts';

/** Requests under way for one composite, so that a huge one leaves room for the others. */
export const REQUESTS_PER_COMPOSITE = 8;

export type CompositeOptions = Readonly<{
  composer: Composer;
  /** `always` prunes as Crossplane does, without asking. */
  prune: 'safe' | 'always';
}>;

export type SharedCaches = Readonly<{
  compositions: Cache;
  revisions: Cache;
  secrets: Cache;
  namespaces: Cache;
  functions: Cache;
  functionRevisions: Cache;
  usages: readonly Cache[];
}>;

/** What one reconcile of one composite works with. */
export type Context = CompositeOptions &
  SharedCaches &
  Readonly<{
    runtime: Runtime;
    apis: ServedApis;
    attempt: Attempt;
    definition: Definition<KubeObject>;
    lookup: Lookup;
  }>;
