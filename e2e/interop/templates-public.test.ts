import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { test } from 'vitest';
import { builtInFor } from '../../packages/functions/src/built-ins/built-ins.ts';
import { READY, surroundingsOf } from '../../packages/functions/test/compose.js';
import { runStep } from '../../packages/functions/test/go-templating/run.js';
import { ROOT } from '../rig/paths.ts';
import { realFunction, summaryOf, tally } from './compare-functions.ts';
import { peer } from './peers.ts';
import { compositesFor, objectsUnder } from './public-compositions.ts';

const REAL = new Map(
  ['function-go-templating', 'function-extra-resources', 'function-cel-filter'].map((name) => [
    name,
    realFunction(name),
  ]),
);
const PASSES = 3;
/** Enough that a choice between two values shows both. */
const SAMPLES = 30;
const ENVIRONMENT = 'apiextensions.crossplane.io/environment';

/** What the real function draws at random, or reads off the clock, it gives differently when it is called again. */
function withoutUnsteady(value, samples) {
  if (samples.every((it) => isDeepStrictEqual(it, samples[0]))) return value;
  if (![value, ...samples].every((it) => it && typeof it === 'object')) return 'unsteady';
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      withoutUnsteady(
        item,
        samples.map((it) => it[key]),
      ),
    ]),
  );
}

async function compareStep(step, start, surroundings) {
  const { name, load } = builtInFor(step);
  const ours = await runStep(await load(), step, start, surroundings);
  const theirs = await runStep(REAL.get(name), step, start, surroundings);
  if (!ours.response || !theirs.response || isDeepStrictEqual(ours.outcome, theirs.outcome))
    return { ours, theirs };
  // A timestamp may count only whole seconds.
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const again = await Promise.all(
    Array.from({ length: SAMPLES }, () => runStep(REAL.get(name), step, start, surroundings)),
  );
  const samples = [theirs, ...again].map(({ outcome }) => outcome);
  const steady = (result) => ({
    ...result,
    outcome: withoutUnsteady(result.outcome, samples),
  });
  return { ours: steady(ours), theirs: steady(theirs), isUnsteady: true };
}

const observedAs = (name, { resource }) => ({
  resource: {
    ...resource,
    metadata: { name, ...resource.metadata },
    status: { ...READY.status, atProvider: { id: `${name}-id`, arn: `arn:${name}` } },
  },
  connectionDetails: { password: Buffer.from('pw'), username: Buffer.from('admin') },
});

/** Runs the steps of the three functions several times over, and between passes does what providers would. */
async function comparePasses(steps, composite, objects) {
  const surroundings = { ...surroundingsOf(objects), secret: async () => ({ token: Buffer.from('t') }) };
  const environment = Object.assign(
    {},
    ...objects.filter(({ kind }) => kind === 'EnvironmentConfig').map(({ data }) => data),
  );
  const results = [];
  let resources = new Map();
  for (let pass = 1; pass <= PASSES; pass++) {
    const observed = { composite: { resource: composite, connectionDetails: {} }, resources };
    let start = {
      observed,
      desired: { composite: { resource: {} }, resources: new Map() },
      context: { [ENVIRONMENT]: environment },
    };
    for (const step of steps) {
      const { ours, theirs, isUnsteady } = await compareStep(step, start, surroundings);
      const brief = ({ outcome, message }) => ({ outcome, message });
      results.push({ step: step.step, pass, ours: brief(ours), theirs: brief(theirs), isUnsteady });
      if (!theirs.response) return results;
      start = { observed, desired: theirs.response.desired, context: theirs.response.context };
    }
    resources = new Map(
      [...start.desired.resources].map(([name, wanted]) => [name, observedAs(name, wanted)]),
    );
  }
  return results;
}

async function compareRepository(dir) {
  const found = objectsUnder(dir);
  const objects = found.map(({ object }) => object);
  const results = [];
  for (const { file, object } of found.filter(
    (it) => it.object.kind === 'Composition' && it.object.spec?.compositeTypeRef,
  )) {
    const steps = (object.spec.pipeline ?? []).filter(
      (step) => step.functionRef && REAL.has(builtInFor(step)?.name),
    );
    for (const composite of steps.length > 0 ? compositesFor(object, objects) : [])
      results.push(...(await comparePasses(steps, composite, objects)).map((it) => ({ dir, file, ...it })));
  }
  return results;
}

test('public Compositions give what the real functions give', async ({ expect }) => {
  const root = peer('GO_TEMPLATE_REPOSITORIES');
  const results = [];
  for (const dir of [
    ...readdirSync(root).map((name) => join(root, name)),
    join(ROOT, '../shared/corpus'),
    join(ROOT, 'examples'),
  ]) {
    const compared = await compareRepository(dir);
    tally(`${dir}, ${new Set(compared.map(({ file }) => file)).size} files`, compared);
    results.push(...compared);
  }
  const having = tally(
    `all, ${results.filter((it) => it.isUnsteady).length} with random values or times`,
    results,
  );
  expect(summaryOf(having('differs', 'refused', 'fails only here', 'fails only there'))).toEqual([]);
  expect(new Set(having('same').map(({ dir }) => dir)).size).toBeGreaterThanOrEqual(12);
});
