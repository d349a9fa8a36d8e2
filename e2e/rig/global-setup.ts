import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findProgram, isLocked, KUBECTL, lockOf, State } from '@leafward/local';
import { take } from 'rxjs';
import type { TestProject } from 'vitest/node';
import { Controller } from './controller.ts';
import { abandonRun, filesToRetry, observeCrash } from './kubernetes-crash.ts';
import { startPlane } from './plane.ts';

declare module 'vitest' {
  interface ProvidedContext {
    planeDir: string;
  }
}

/** One control plane and one controller for every test of the project. */
export async function setup(project: TestProject) {
  const kept = process.env.LEAFWARD_E2E_DIR;
  const dir = kept || (await mkdtemp(join(tmpdir(), 'leafward-e2e-')));
  await findProgram(KUBECTL, { onInstall: console.error });
  const plane = (await isLocked(lockOf(dir))) ? undefined : await startPlane(dir);
  const controller = new Controller(await State.read(dir), 'leafward');
  await controller.start().catch(async (error) => {
    await plane?.close('SIGKILL');
    throw error;
  });
  const crashes: Error[] = [];
  const report = (error: Error) => {
    crashes.push(error);
    console.error(error.message, controller.log().slice(-3_000));
  };
  controller.daemon?.onCrash(report);
  plane?.crashed$.subscribe(report);
  let unfinished: string[] | undefined;
  // Other servers may crash after the first.
  plane?.crashed$.pipe(take(1)).subscribe(() => {
    // A kept folder has the log and the objects of earlier runs.
    if (!kept && crashes.length === 1) {
      unfinished = filesToRetry(observeCrash(project.vitest, plane.state.path('logs', 'apiserver.log')));
    }
    abandonRun(project.vitest);
  });
  project.provide('planeDir', dir);

  return async () => {
    await controller.stop();
    // The process survives its own bugs, so only the log shows them.
    const bugs = controller.log().match(/^.*internal error: .*$/gm) ?? [];
    for (const line of bugs) report(new Error(line));
    await plane?.close('SIGKILL');
    const list = process.env.LEAFWARD_UNFINISHED_LIST;
    if (list && unfinished && bugs.length === 0) await writeFile(list, JSON.stringify(unfinished));
    if (crashes.length > 0) process.exitCode = 1;
    else if (!kept) await rm(dir, { recursive: true, force: true });
  };
}
