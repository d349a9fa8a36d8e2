import type { Runtime } from '@leafward/core';
import type { Cascade } from './deletes/cascade.ts';
import type { Holds } from './marks/holds.ts';
import type { Lineage } from './observe/lineage.ts';
import type { Observer } from './observe/observer.ts';

/** What the controllers of this package share. */
export type Context = Readonly<{
  runtime: Runtime;
  observer: Observer;
  lineage: Lineage;
  holds: Holds;
  cascade: Cascade;
}>;
