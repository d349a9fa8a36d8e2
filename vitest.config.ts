import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Vitest starts small files last. This one is small, but takes the longest, so it would end up running alone. */
class FaultsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isFaults = ({ moduleId }: TestSpecification) => Number(moduleId.endsWith('/faults.test.ts'));
    return (await super.sort(files)).toSorted((a, b) => isFaults(b) - isFaults(a));
  }
}

// Most of an end-to-end test is waiting, so more of them run at once than there are cores.
const onControlPlane = (groupOrder: number) => ({
  globalSetup: ['e2e/rig/build.ts', 'e2e/rig/global-setup.ts'],
  testTimeout: 300_000,
  hookTimeout: 300_000,
  maxWorkers: 3,
  // Loading the Kubernetes client and the rig anew for each file would take longer than most files' tests.
  isolate: false,
  maxConcurrency: 8,
  sequence: { groupOrder },
  setupFiles: 'e2e/rig/concurrent.ts',
});

const GIT_INSTALL = 'e2e/git-install.test.ts';

export default defineConfig({
  test: {
    sequence: { sequencer: FaultsFirst },
    projects: [
      {
        test: {
          name: 'unit',
          include: ['packages/*/src/**/*.test.ts', 'e2e/rig/**/*.test.ts'],
          testTimeout: 60_000,
          isolate: false,
        },
      },
      {
        test: {
          name: 'e2e',
          include: ['e2e/**/*.test.ts'],
          exclude: ['e2e/rig/**', 'e2e/interop/**', GIT_INSTALL, '**/node_modules/**'],
          ...onControlPlane(1),
        },
      },
      // It needs the npm registry, which the interop tests' own network does not reach.
      { test: { name: 'git-install', include: [GIT_INSTALL], ...onControlPlane(3) } },
      // Crossplane 1.x and the real functions all want port 8080, so the files take turns.
      {
        test: { name: 'interop', include: ['e2e/interop/**/*.test.ts'], ...onControlPlane(2), maxWorkers: 1 },
      },
    ],
  },
});
