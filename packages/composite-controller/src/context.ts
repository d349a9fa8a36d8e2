import type { Attempt, Runtime, ServedApis } from '@leafward/core';
import type { Context as Observing, StepStore } from '@leafward/observation/composite/context';

export {
  type CompositeOptions,
  REQUESTS_PER_COMPOSITE,
} from '@leafward/observation/composite/context';

/** What one reconcile of one composite works with. */
export type Context = Observing &
  Readonly<{ runtime: Runtime; apis: ServedApis; attempt: Attempt; stepStore: StepStore }>;
