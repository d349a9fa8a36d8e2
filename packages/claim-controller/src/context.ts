import type { Definition } from '@leafward/core/api';
import type { KubeObject } from '@leafward/core/objects';
import type { Cache, Runtime, Turn } from '@leafward/core/runtime';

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
