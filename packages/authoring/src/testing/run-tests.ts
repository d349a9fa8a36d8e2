import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Kind, UserError } from '@leafward/model';
import type { Path } from '@leafward/model/yaml';
import { describeAt } from '../files/manifests.ts';
import { checkTree } from '../render/check-tree.ts';
import { descendantsOf, type Resource, settle } from '../render/settle.ts';
import { renderWarnings } from '../render/warnings.ts';
import { type SchemaOptions, schemaSources } from '../schemas/sources.ts';
import { missedExpectations } from './expectations.ts';
import { findTests } from './find-tests.ts';
import { snapshotDiff, snapshotOf, updateSnapshot } from './snapshot.ts';
import { besideTest, type Test } from './test-kind.ts';
import { type FunctionSettings, Workbench } from './workbench.ts';

export type TestOptions = SchemaOptions & FunctionSettings & Readonly<{ update?: boolean }>;

export type Problem = Readonly<{ text: string; diff?: readonly string[] }>;

type Verdict = Readonly<{
  /** The test passes if there are none. */
  problems: readonly Problem[];
  warnings?: readonly string[];
  /** What was composed of kinds that have no schema. */
  unchecked?: readonly Kind[];
  updatedSnapshot?: string;
}>;

export type TestResult = Verdict & Readonly<{ file: string; name: string; seconds: number }>;

/** Renders the test's claim. The failures are what a cluster would refuse or fail on, the first cause first. */
async function renderGiven(test: Test, workbench: Workbench) {
  const { given, world, catalog } = await workbench.setUp(test);
  const refusals = ((await catalog.check(given.object)) ?? []).filter(({ type }) => type !== 'unchecked');
  if (refusals.length > 0)
    return { failures: refusals.map(({ path, cause }) => describeAt(given, path, cause)) };
  const root = await settle(given.object, world);
  const { violations, unchecked } = await checkTree(root, catalog);
  const textsOf = (isUnchecked: boolean) =>
    violations.filter(({ type }) => (type === 'unchecked') === isUnchecked).map(({ text }) => text);
  const all = [root, ...descendantsOf(root)];
  return {
    root,
    unchecked,
    failures: [...textsOf(false), ...all.flatMap(({ failure }) => failure?.message ?? [])],
    warnings: [
      ...textsOf(true),
      ...all.flatMap(({ pass }) => (pass ? renderWarnings(pass.composition, pass.composed) : [])),
    ],
  };
}

const problemAt = (test: Test, path: Path, cause: string, diff?: readonly string[]): Problem => ({
  text: describeAt(test, ['spec', ...path], cause),
  diff,
});

function checkSnapshot(test: Test, file: string, root: Resource, update: boolean | undefined): Verdict {
  if (update)
    return { problems: [], updatedSnapshot: updateSnapshot(file, snapshotOf(root)) ? file : undefined };
  const path = ['expect', 'snapshot'];
  if (!existsSync(file))
    return { problems: [problemAt(test, path, `${file} does not exist; --update writes it`)] };
  const diff = snapshotDiff(file, snapshotOf(root));
  return {
    problems:
      diff.length > 0 ? [problemAt(test, path, `${file} differs; --update accepts the change`, diff)] : [],
  };
}

async function runTest(test: Test, workbench: Workbench, update: boolean | undefined): Promise<Verdict> {
  const { root, failures, ...remarks } = await renderGiven(test, workbench);
  const { failure, ...expected } = test.spec.expect;
  if (failure && !failures.some((text) => text.includes(failure))) {
    const cause = failures.length > 0 ? `it fails in another way: ${failures.join('; ')}` : 'nothing fails';
    return { ...remarks, problems: [problemAt(test, ['expect', 'failure'], cause)] };
  }
  if (!failure && failures.length > 0) return { ...remarks, problems: failures.map((text) => ({ text })) };
  if (!root)
    return {
      problems: Object.keys(expected).map((field) =>
        problemAt(test, ['expect', field], 'cannot hold, since the given object is refused'),
      ),
    };
  const missed = missedExpectations(test.spec, root).map(({ path, cause, diff }) =>
    problemAt(test, path, cause, diff),
  );
  const snapshot = expected.snapshot
    ? checkSnapshot(test, besideTest(test, expected.snapshot), root, update)
    : undefined;
  return { ...remarks, ...snapshot, problems: [...missed, ...(snapshot?.problems ?? [])] };
}

/** With `--update`, each of two tests would overwrite what the other wrote. */
function claimSnapshot(test: Test, owners: Map<string, Test>): void {
  const { snapshot } = test.spec.expect;
  if (!snapshot) return;
  const file = resolve(besideTest(test, snapshot));
  const owner = owners.get(file);
  if (owner)
    throw new UserError(
      problemAt(test, ['expect', 'snapshot'], `is also the snapshot of the test at ${owner.where()}`).text,
    );
  owners.set(file, test);
}

/** One bad test or file never stops the others. */
export async function* runTests(paths: readonly string[], options: TestOptions): AsyncGenerator<TestResult> {
  const tests = findTests(paths);
  if (tests.length === 0) throw new UserError(`found no Test in ${paths.join(', ')}`);
  const workbench = new Workbench(await schemaSources(options), options);
  const snapshotOwners = new Map<string, Test>();
  try {
    for (const test of tests) {
      const started = performance.now();
      let verdict: Verdict;
      try {
        if ('fault' in test) throw new UserError(test.fault);
        claimSnapshot(test, snapshotOwners);
        verdict = await runTest(test, workbench, options.update);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        verdict = { problems: error.message.split('\n').map((text) => ({ text })) };
      }
      const name = 'fault' in test ? test.name : test.object.metadata.name;
      yield { ...verdict, file: test.file, name, seconds: (performance.now() - started) / 1000 };
    }
  } finally {
    await workbench.close();
  }
}
