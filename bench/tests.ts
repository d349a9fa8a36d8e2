// `tsx bench/tests.ts [runs]`, after `pnpm build`: how long `leafward test` takes for 200 tests, each in a file of its
// own, on the quickstart's nested composites. Each has another claim, a subset, an order and readiness to check.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { toYaml } from '@leafward/model/yaml';
import { LEAFWARD, ROOT } from '../e2e/rig/paths.ts';

const RUNS = Number(process.argv[2] ?? 7);
const TESTS = 200;

const dir = mkdtempSync(join(tmpdir(), 'leafward-bench-'));
cpSync(join(ROOT, 'examples/quickstart/platform.yaml'), join(dir, 'platform.yaml'));
for (let number = 1; number <= TESTS; number++) {
  const metadata = { name: `app-${number}` };
  const spec = {
    files: ['platform.yaml'],
    given: {
      apiVersion: 'example.org/v1',
      kind: 'App',
      metadata,
      spec: { image: 'shop', storageGB: number },
    },
    expect: {
      resources: { 'database/volume': { data: { size: `${number}Gi` } }, replica: null },
      deleteOrder: ['server', 'database/login', 'database/volume'],
      ready: true,
    },
  };
  writeFileSync(
    join(dir, `${number}.yaml`),
    toYaml({ apiVersion: 'leafward.dev/v1alpha1', kind: 'Test', metadata, spec }),
  );
}

/** The process reports its own CPU time, which a busy machine changes less than the time on the clock. */
const REPORT_CPU =
  'data:text/javascript,process.on("exit",()=>console.log(JSON.stringify(process.cpuUsage())))';

function measure(path: string) {
  const started = performance.now();
  const output = execFileSync(process.execPath, ['--import', REPORT_CPU, LEAFWARD, 'test', path], {
    encoding: 'utf8',
  });
  const { user, system } = JSON.parse(output.trimEnd().split('\n').at(-1));
  return { seconds: (performance.now() - started) / 1e3, cpu: (user + system) / 1e6 };
}

const median = (numbers: number[]) => Number(numbers.sort((a, b) => a - b)[numbers.length >> 1].toFixed(2));
const rows = Object.entries({ 1: join(dir, '1.yaml'), [TESTS]: dir }).map(([tests, path]) => {
  const runs = Array.from({ length: RUNS }, () => measure(path));
  return {
    tests: Number(tests),
    seconds: median(runs.map((it) => it.seconds)),
    'CPU seconds': median(runs.map((it) => it.cpu)),
  };
});
rmSync(dir, { recursive: true });
console.log(`leafward test, median of ${RUNS}`);
console.table(rows);
