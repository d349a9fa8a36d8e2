import type { Composer } from '@leafward/composition';
import type { Definition } from '@leafward/core/api';
import type { KubeObject } from '@leafward/core/objects';
import type { Cache, Runtime, ServedApis, Turn } from '@leafward/core/runtime';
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
