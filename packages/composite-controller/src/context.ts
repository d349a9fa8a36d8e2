import type { Cache, Runtime, ServedApis, Turn } from '@leafward/core';
import type { Composer } from '@leafward/functions';
import type { KubeObject } from '@leafward/model';
import type { Definition } from '@leafward/model/api';
import type { Lookup } from './lookup.ts';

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
    turn: Turn;
    definition: Definition<KubeObject>;
    lookup: Lookup;
  }>;
