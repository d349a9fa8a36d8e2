import type { Cache, Runtime, Turn } from '@leafward/core';
import type { KubeObject } from '@leafward/model';
import type { Definition } from '@leafward/model/api';

/** What one reconcile of one claim works with. */
export type Context = Readonly<{
  runtime: Runtime;
  turn: Turn;
  definition: Definition<KubeObject>;
  claims: Cache;
  composites: Cache;
  anchors: Cache;
  secrets: Cache;
  namespaces: Cache;
  /** UIDs of claims. Once the anchor has gone, the collector may erase a foreground request before a run sees it. */
  seenForeground: ReadonlySet<string>;
}>;
