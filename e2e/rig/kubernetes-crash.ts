import { dig } from '@leafward/model';
import type { Vitest } from 'vitest/node';

/**
 * Kubernetes 1.34 lists a new API group in its OpenAPI index a moment before it stores the group's schema
 * (`UpdateGroupVersionLazy` in kube-openapi). The API server reads that index itself every second, and dies if it
 * does so in between. No client can prevent that, and every test brings new groups.
 */
export const diedOfOpenApiRace = (log: string): boolean =>
  /^panic: .* nil pointer dereference\n.*\n\ngoroutine .*\nk8s\.io\/kube-openapi\/pkg\/cached\.\(\*Atomic\b/m.test(
    log,
  );

/** The files of the run that have not passed so far, or have left an unhandled error. */
export function unfinishedFiles({ state }: Vitest): string[] {
  const erring = state.getUnhandledErrors().map((error) => dig(error, 'VITEST_TEST_PATH'));
  const passed = state
    .getTestModules()
    .filter((file) => file.state() === 'passed' && !erring.includes(file.moduleId))
    .map(({ moduleId }) => moduleId);
  return state.getPaths().filter((path) => !passed.includes(path));
}

/** Without a server, each test would only wait for its time to run out. As with Ctrl-C, the second call ends those under way. */
export function abandonRun(vitest: Vitest): void {
  void vitest.cancelCurrentRun('test-failure');
  void vitest.cancelCurrentRun('test-failure');
}
