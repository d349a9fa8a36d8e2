// `tsx bench/render.ts [runs]`, after `pnpm build`: what `render` costs beside starting Node, and how
// composing grows with the number of templates.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { toYaml } from '@leafward/model/yaml';
import { corpusCases } from '../e2e/composition/corpus.ts';
import { LEAFWARD } from '../e2e/rig/paths.ts';
import { createComposer } from '../packages/functions/src/index.ts';
import {
  base,
  composite,
  live,
  pipeline,
  READY,
  surroundingsOf,
  templates,
} from '../packages/functions/test/compose.js';

const RUNS = Number(process.argv[2] ?? 31);
const SIZES = [50, 100, 250, 500];

/** The jobs take turns, so that a change in the machine's load reaches them all. */
async function medianMs(jobs, runs = RUNS) {
  const times = jobs.map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, job] of jobs.entries()) {
      const started = performance.now();
      await job();
      times[index].push(performance.now() - started);
    }
  }
  return times.map((list) => list.sort((a, b) => a - b)[runs >> 1]);
}

const node =
  (...args) =>
  () =>
    execFileSync(process.execPath, args, { stdio: 'ignore' });
const round = (number) => Number(number.toFixed(2));

const template = (_, index) => ({
  name: `r${index}`,
  base: base('Bucket', { spec: { forProvider: { acl: 'private', tags: { team: 'a' } } } }),
  patches: [
    {
      fromFieldPath: 'spec.region',
      toFieldPath: 'spec.forProvider.region',
      transforms: [{ type: 'map', map: { eu: 'eu-west-1' } }],
    },
    {
      fromFieldPath: 'metadata.name',
      toFieldPath: 'spec.forProvider.name',
      transforms: [{ type: 'string', string: { type: 'Format', fmt: `%s-${index}` } }],
    },
    {
      fromFieldPath: 'spec.tags',
      toFieldPath: 'spec.forProvider.tags',
      policy: { toFieldPath: 'MergeObjects' },
    },
    { type: 'ToCompositeFieldPath', fromFieldPath: 'status.id', toFieldPath: `status.ids.r${index}` },
  ],
});

const dir = mkdtempSync(join(tmpdir(), 'leafward-bench-'));
function file(name, object) {
  writeFileSync(join(dir, name), toYaml(object));
  return join(dir, name);
}

const xr = composite({ region: 'eu', tags: { cost: 'b' } });
const specs = SIZES.map((length) => pipeline(templates(Array.from({ length }, template))));
const commands = specs.map((spec, index) => {
  const composition = {
    apiVersion: 'apiextensions.crossplane.io/v1',
    kind: 'Composition',
    metadata: { name: 'b' },
    spec,
  };
  return [
    `${SIZES[index]} templates`,
    node(LEAFWARD, 'render', file('xr.yaml', xr), file(`${index}.yaml`, composition)),
  ];
});

const sizeOf = (given) => statSync(given.file('composition')).size;
const [largest] = corpusCases().sort((a, b) => sizeOf(b) - sizeOf(a));
if (largest) {
  const args = [LEAFWARD, 'render', largest.file('example'), largest.file('composition')];
  commands.unshift(
    [largest.name, node(...args)],
    ['the same with --xrd', node(...args, '--xrd', largest.file('xrd'))],
  );
}
const [bare, ...wall] = await medianMs([node('-e', ''), ...commands.map(([, job]) => job)]);
rmSync(dir, { recursive: true });
console.log(`leafward render, median of ${RUNS}; node alone starts in ${round(bare)} ms`);
console.table(
  commands.map(([input], index) => ({
    input,
    ms: round(wall[index]),
    'times node': round(wall[index] / bare),
  })),
);

const composer = await createComposer();
const observed = (object) => ({ object, connectionDetails: {} });
const passes = specs.map((composition, index) => {
  const resources = Array.from({ length: SIZES[index] }, (_, n) =>
    observed(live(`r${n}`, { status: { ...READY.status, id: n } })),
  );
  return async () => {
    const composed = await composer.compose(
      { composition, composite: observed(xr), resources },
      surroundingsOf(),
    );
    if (composed.resources?.size !== SIZES[index]) throw new Error(composed.message);
  };
});
const warm = await medianMs(passes, RUNS * 5);
console.log("one pass of the controller's composer, with every resource observed");
console.table(
  SIZES.map((size, index) => ({
    templates: size,
    ms: round(warm[index]),
    'per template, against 50': round(warm[index] / size / (warm[0] / SIZES[0])),
  })),
);
