import { readFileSync, statSync } from 'node:fs';
import type { Vitest } from 'vitest/node';

/**
 * Kubernetes 1.34 lists a new API group in its OpenAPI index a moment before it stores the group's schema
 * (`UpdateGroupVersionLazy` in kube-openapi). The API server reads that index itself every second, and dies if it
 * does so in between. No client can prevent that, and every test brings new groups.
 */
const OPENAPI_RACE =
  /^panic: .* nil pointer dereference\n.*\n\ngoroutine .*\nk8s\.io\/kube-openapi\/pkg\/cached\.\(\*Atomic\b/m;

/** A run, as it stands when one of its servers is found dead. */
type Crash = Readonly<{
  apiserverLog: string;
  diedAt: number;
  files: readonly string[];
  passed: readonly string[];
  /** When each failure came. The news of one that the crash caused can arrive before that of the crash. */
  failedAt: readonly number[];
  hasUnhandledErrors: boolean;
}>;

/** Undefined for any other crash, and after a failure of the run's own, which a second try must not make good. */
export function filesToRetry({ apiserverLog, diedAt, files, passed, failedAt, hasUnhandledErrors }: Crash) {
  const hadFailed = failedAt.some((at) => at < diedAt) || hasUnhandledErrors;
  return OPENAPI_RACE.test(apiserverLog) && !hadFailed
    ? files.filter((file) => !passed.includes(file))
    : undefined;
}

export function observeCrash({ state }: Vitest, apiserverLogFile: string): Crash {
  const modules = state.getTestModules();
  return {
    apiserverLog: readFileSync(apiserverLogFile, 'utf8'),
    diedAt: statSync(apiserverLogFile).mtimeMs,
    files: state.getPaths(),
    passed: modules.filter((file) => file.state() === 'passed').map(({ moduleId }) => moduleId),
    failedAt: modules.flatMap((file) => {
      const times = [...file.children.allTests('failed')].map((test) => {
        const { startTime = 0, duration = 0 } = test.diagnostic() ?? {};
        return startTime + duration;
      });
      // A hook's or an import's failure has no time, and so counts as early.
      return file.state() === 'failed' && times.length === 0 ? [0] : times;
    }),
    hasUnhandledErrors: state.getUnhandledErrors().length > 0,
  };
}

/** Without a server, each test would only wait for its time to run out. As with Ctrl-C, the second call ends those under way. */
export function abandonRun(vitest: Vitest): void {
  void vitest.cancelCurrentRun('test-failure');
  void vitest.cancelCurrentRun('test-failure');
}
