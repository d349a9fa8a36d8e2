import { once } from 'node:events';
import { basename, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { UserError } from '@leafward/model';
import { watch } from 'chokidar';
import { hasYamlName } from '../files/read-text.ts';
import { findTests } from './find-tests.ts';
import { inputsOf } from './workbench.ts';

/** An editor saves a file in several steps. */
const SETTLE_MS = 50;

function watchedBy(paths: readonly string[]): string[] {
  try {
    return [...paths, ...findTests(paths).flatMap((test) => ('fault' in test ? [] : inputsOf(test)))];
  } catch (error) {
    // The run itself says what is wrong.
    if (error instanceof UserError) return [...paths];
    throw error;
  }
}

/** Runs at once, and again whenever a test or something that it reads changes, also during a run. It never returns. */
export async function watchTests(paths: readonly string[], run: () => Promise<void>): Promise<never> {
  for (;;) {
    const watched = [...new Set(watchedBy(paths))];
    const watcher = watch(watched, {
      ignoreInitial: true,
      ignored: (path, stats) =>
        !watched.some((it) => resolve(it) === resolve(path)) &&
        (stats?.isFile() ? !hasYamlName(path) : /^(node_modules|\.git|\.leafward)$/.test(basename(path))),
    });
    await once(watcher, 'ready');
    await Promise.all([once(watcher, 'all'), run()]);
    await setTimeout(SETTLE_MS);
    await watcher.close();
  }
}
