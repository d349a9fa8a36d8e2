import type { Runtime } from '@leafward/core';
import { startHistoryController } from '@leafward/history-controller';

/**
 * For a provider that may run with no Leafward beside it, whose records would else keep their namespace from going.
 * How long they are kept is for `leafward run` to say.
 */
export const keepRecordsOutOfTheWay = (runtime: Runtime): Promise<void> =>
  startHistoryController(runtime, {
    historyDays: Number.POSITIVE_INFINITY,
    historyLimit: Number.POSITIVE_INFINITY,
  });
