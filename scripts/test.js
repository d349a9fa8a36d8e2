// `vitest run`, which goes on after the one crash of Kubernetes' own that e2e/rig/kubernetes-crash.ts describes.
import { parseCLI, startVitest } from 'vitest/node';

const { filter, options } = parseCLI(['vitest', 'run', ...process.argv.slice(2)]);
await startVitest('test', filter, { ...options });
if (process.env.UNFINISHED_TEST_FILES) {
  console.error('kube-apiserver died of a bug of its own. The files that have not passed run on a new one.');
  process.exitCode = 0;
  await startVitest('test', process.env.UNFINISHED_TEST_FILES.split('\n'), options);
}
process.exit();
