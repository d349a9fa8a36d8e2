import type { Cache, Runtime, ServedApis, Watches } from '@leafward/core';

export type Context = Readonly<{
  runtime: Runtime;
  apis: ServedApis;
  watches: Watches;
  /** One cache for each kind of XRD that is served. */
  xrds: readonly Cache[];
  /** Only the CRDs that Leafward has generated or adopted. */
  crds: Cache;
}>;
