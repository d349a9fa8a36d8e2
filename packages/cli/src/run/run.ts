import { once } from 'node:events';
import { Client, createLogger, Runtime } from '@leafward/core/runtime';
import { startControllers } from './controllers.ts';
import type { Settings } from './settings.ts';

export async function run(settings: Settings): Promise<void> {
  const { logLevel: level, logFormat: format = process.stderr.isTTY ? 'text' : 'json' } = settings;
  const runtime = new Runtime(Client.connect(settings), createLogger({ level, format }));
  const interrupted = Promise.race(['SIGINT', 'SIGTERM'].map((signal) => once(process, signal)));
  try {
    const started = startControllers(runtime, settings).then(() => runtime.log.info('leafward is running'));
    await Promise.race([interrupted, started.then(() => interrupted)]);
  } finally {
    await runtime.stop();
  }
}
