import { hasCode, type Runtime } from '@leafward/core';
import { startHistoryController } from '@leafward/history-controller';
import { RECORD_KINDS } from '@leafward/model/api';
import { defer, retry } from 'rxjs';
import { install } from './install.ts';

const RETRY_MS = 30_000;

/**
 * For a provider that may run with no Leafward beside it, whose records would else keep their namespace from going.
 * How long they are kept is for `leafward run` to say. Without the rights on them, only its deletes have to wait.
 */
export async function keepRecordsOutOfTheWay(runtime: Runtime): Promise<void> {
  async function start() {
    await install(runtime, RECORD_KINDS, []);
    await runtime.records.load();
    await startHistoryController(runtime, {
      historyDays: Number.POSITIVE_INFINITY,
      historyLimit: Number.POSITIVE_INFINITY,
    });
  }
  try {
    await start();
  } catch (error) {
    if (!hasCode(error, 403)) throw error;
    runtime.log.warn(
      'deletes wait until this provider has the rights on deletionrecords and clusterdeletionrecords in leafward.dev, and on their CRDs',
      { cause: error.message },
    );
    const retrying = defer(start)
      .pipe(retry({ delay: RETRY_MS }))
      .subscribe();
    runtime.onStop(() => retrying.unsubscribe());
  }
}
