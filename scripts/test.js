// The unit and end-to-end tests. They go on after the one crash that e2e/rig/kubernetes-crash.ts describes.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

function vitest(args, env) {
  const options = { stdio: 'inherit', env: { ...process.env, ...env } };
  const { status, error } = spawnSync('vitest', ['run', '--project=unit', '--project=e2e', ...args], options);
  if (error) throw error;
  process.exitCode = status ?? 1;
}

const args = process.argv.slice(2);
const dir = mkdtempSync(join(tmpdir(), 'leafward-run-'));
process.on('exit', () => rmSync(dir, { recursive: true }));
const list = join(dir, 'unfinished.json');

vitest(args, { LEAFWARD_UNFINISHED_LIST: list });
// Arguments choose tests in ways that a list of files cannot repeat.
if (args.length === 0 && existsSync(list)) {
  console.error('kube-apiserver died of a bug of its own. The files that have not passed run on a new one.');
  vitest(JSON.parse(readFileSync(list, 'utf8')));
}
