import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { corpusCases } from '@leafward/e2e/composition/corpus';
import { Cluster } from '@leafward/e2e/rig/cluster';
import { LEAFWARD } from '@leafward/e2e/rig/paths';
import { execa } from 'execa';
import { times } from '../lifecycle/platform.ts';
import { quantile, secondsOf } from '../lifecycle/tally.ts';
import type { Case } from './trial.ts';

const leafward = (...args: string[]) => execa(process.execPath, [LEAFWARD, ...args]);

const inTempDir =
  (play: (dir: string, ...rest: Parameters<Case>) => Promise<void>): Case =>
  async (size, report) => {
    const dir = await mkdtemp(join(tmpdir(), 'leafward-bench-'));
    await play(dir, size, report).finally(() => rm(dir, { recursive: true, force: true }));
  };

/** So many copies of the corpus, each in API groups of its own. */
export const manyFiles = inTempDir(async (dir, size, report) => {
  const cases = corpusCases();
  for (const copy of times(size)) {
    for (const [index, { file, composition }] of cases.entries()) {
      const group = composition.spec.compositeTypeRef.apiVersion.split('/')[0];
      for (const part of ['xrd', 'composition', 'example'].filter((name) => file(name))) {
        const text = (await readFile(file(part), 'utf8')).replaceAll(group, `c${copy}-${index}.${group}`);
        await writeFile(join(dir, `${copy}-${index}-${part}.yaml`), text);
      }
    }
  }
  // Some of the corpus has errors to find.
  const ifFindings = (error) => error.stdout.includes('objects checked') || Promise.reject(error);
  report('`validate` (s)', await secondsOf(() => leafward('validate', dir).catch(ifFindings)));
  if (size > 1) return;
  const renders = [];
  for (const { file, example, required } of cases) {
    const [resource, extra] = ['example.json', 'extra.json'].map((name) => join(dir, name));
    await writeFile(resource, JSON.stringify(example));
    await writeFile(extra, JSON.stringify({ apiVersion: 'v1', kind: 'List', items: required }));
    const xrd = file('xrd') ? ['--xrd', file('xrd')] : [];
    renders.push(
      await secondsOf(() => leafward('render', resource, file('composition'), '-e', extra, ...xrd)),
    );
  }
  report('`render` of a case, median (s)', quantile(renders, 0.5));
  report('`render` of a case, slowest (s)', Math.max(...renders));
  report('`--help` (s)', await secondsOf(() => leafward('--help')));
});

export const firstStart = inTempDir(async (dir, _size, report) => {
  for (const [step, name] of [
    ['`up` in a new folder, until a claim is Ready (s)', 'first'],
    ['`up` in the same folder, until a new claim is Ready (s)', 'second'],
  ]) {
    const started = performance.now();
    const up = leafward('up', '--dir', dir, '--quickstart');
    await new Promise((resolve) => up.stdout.once('data', resolve));
    const cluster = new Cluster(join(dir, 'kubeconfig'), 'default');
    const { apiVersion, kind, spec } = JSON.parse(await cluster.kubectl('get app shop -o json'));
    await cluster.ready(
      await cluster.apply({
        apiVersion,
        kind,
        metadata: { name },
        spec: { ...spec, resourceRef: undefined },
      }),
    );
    report(step, (performance.now() - started) / 1000);
    await cluster.client.close();
    up.kill('SIGINT');
    await up;
  }
});
