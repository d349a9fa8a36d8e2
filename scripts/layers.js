// Imports point one way. Biome refuses an import that a package.json does not declare, and this refuses a
// declaration that does not point to a lower layer.
import { existsSync, readdirSync, readFileSync } from 'node:fs';

/** From the bottom up. biome.json says which of them are pure. */
const LAYERS = [
  ['model'],
  ['definition', 'functions', 'programs'],
  ['teardown'],
  ['binding', 'composition'],
  ['core'],
  ['observation', 'xpkg'],
  [
    'claim-controller',
    'composite-controller',
    'definition-controller',
    'history-controller',
    'hold-controller',
    'managed',
    'package-controller',
  ],
  ['inspect', 'sandbox'],
  ['authoring', 'workflows'],
  ['planning'],
  ['manager', 'ui'],
  ['local', 'sdk'],
  ['cli'],
];

const layerOf = (name) => LAYERS.findIndex((layer) => layer.includes(name));
const packages = new URL('../packages/', import.meta.url);

function problemsOf(name) {
  const manifest = new URL(`${name}/package.json`, packages);
  if (!existsSync(manifest)) return [];
  if (layerOf(name) < 0) return [`packages/${name} has no layer in scripts/layers.js`];
  return Object.keys(JSON.parse(readFileSync(manifest, 'utf8')).dependencies ?? {})
    .flatMap((dependency) => /^@leafward\/(.*)/.exec(dependency)?.[1] ?? [])
    .flatMap((used) => {
      if (layerOf(used) >= layerOf(name)) return `packages/${name} imports ${used}, which is not beneath it`;
      const isMisplaced = used.endsWith('-controller') && name !== 'manager';
      return isMisplaced ? `packages/${name} imports ${used}, which only the manager may` : [];
    });
}

for (const problem of readdirSync(packages).flatMap(problemsOf)) {
  console.error(problem);
  process.exitCode = 1;
}
