import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readManifests } from '@leafward/authoring/files/manifests';
import { render } from '@leafward/authoring/render/render';
import { outlineOf } from '@leafward/functions';
import { sameKind } from '@leafward/model';
import { parseYaml } from '@leafward/model/yaml';
import { readPath, writePath } from '../../packages/functions/src/field-path.ts';
import { ROOT } from '../rig/paths.ts';

/** Other people's Compositions, which lie beside the repository where they are at hand. */
const CORPUS = join(ROOT, '../shared/corpus');
const hasCorpus = existsSync(CORPUS);

/** A small case of the project's own, in the corpus's layout, which each of these suites runs in any event. */
export const OWN_CASE = 'own/shop';

/** `hasCorpus`, for a suite that skips without it. The skip is printed, since a count alone is easily missed. */
export function needsCorpus(suite) {
  if (!hasCorpus) console.warn(`Skipped, since ${CORPUS} does not exist: ${suite}`);
  return hasCorpus;
}

const folders = (dir) =>
  existsSync(dir)
    ? readdirSync(dir, { withFileTypes: true })
        .filter((it) => it.isDirectory())
        .map((it) => it.name)
    : [];

export const objectsIn = (file) => (file ? readManifests(file).map(({ object }) => object) : []);

/** What two examples leave to their reader, without which Crossplane cannot compose them either. */
const COMPLETIONS = {
  'crossplane-contrib-function-sequencer/conditional': {
    example: (text) => text.replace('spec: {}', 'spec: { enableOptional: true }'),
  },
  'upbound-platform-ref-aws/irsa-environment': {
    extra: (example) => ({
      apiVersion: 'apiextensions.crossplane.io/v1alpha1',
      kind: 'EnvironmentConfig',
      metadata: {
        name: 'eks',
        labels: { clusterRef: example.spec.parameters.clusterRef.id },
      },
      data: { oidcArn: 'arn', oidcHost: 'host' },
    }),
  },
};

export function corpusCase(name) {
  const dir = join(name === OWN_CASE ? join(ROOT, 'e2e/composition') : CORPUS, name);
  const file = (base, parent = dir) => [join(parent, `${base}.yaml`)].find(existsSync);
  const { example: complete = (text) => text, extra } = COMPLETIONS[name] ?? {};
  const text = complete(readFileSync(file('example'), 'utf8').replace(/\$[A-Z][A-Z0-9_]+/g, 'example'));
  const example = parseYaml(text, name)
    .map(({ value }) => value)
    .find(({ kind }) => kind !== 'Secret');
  const [composition] = objectsIn(file('composition'));
  const nested = folders(join(dir, 'nested')).map((child) => join(dir, 'nested', child));
  const required = [...objectsIn(file('extra')), ...(extra ? [extra(example)] : [])];
  return {
    name,
    file,
    example,
    composition,
    required,
    xrds: [dir, ...nested].flatMap((parent) => objectsIn(file('xrd', parent))),
    compositions: [dir, ...nested].flatMap((parent) => objectsIn(file('composition', parent))),

    /** The documents that `leafward render` prints for it. */
    async render(tempDir, options = {}) {
      const [resource, requiredResources] = ['example', 'extra'].map((base) => join(tempDir, `${base}.json`));
      await writeFile(resource, JSON.stringify(example));
      await writeFile(requiredResources, JSON.stringify({ apiVersion: 'v1', kind: 'List', items: required }));
      const files = {
        composition: file('composition'),
        xrd: file('xrd'),
        observedResources: file('observed'),
      };
      const { output, warnings } = await render({ resource, requiredResources, ...files, ...options });
      return { documents: parseYaml(output, 'output').map(({ value }) => value), warnings };
    },
  };
}

export const corpusCases = () =>
  folders(CORPUS).flatMap((owner) =>
    folders(join(CORPUS, owner)).map((name) => corpusCase(`${owner}/${name}`)),
  );

function pretendedValue(field, kind) {
  if (/arn$/i.test(field) && /Queue$/.test(kind)) return 'arn:aws:sqs:us-east-1:123456789012:example';
  if (/^ips?$/.test(field)) return ['192.0.2.1', '192.0.2.2'];
  if (/arn$/i.test(field)) return 'arn:aws:iam::123456789012:role/example';
  return field === 'issuer' ? 'https://issuer.example.org' : `some-${field}`.toLowerCase();
}

/** Every field of the composite or of a base that the Composition's patches read or write. */
export const fieldUsesOf = (spec) =>
  outlineOf(spec).patches.flatMap(({ sources, target }) => [...sources, target].filter(({ of }) => of));

/** Gives the status that a provider would: something at every field that the Compositions read from a kind. */
export function statusPretender(compositions) {
  const reads = compositions
    .flatMap(({ spec }) => fieldUsesOf(spec))
    .filter(({ of, path }) => of !== 'composite' && path[0] === 'status' && path.length > 1)
    .sort((a, b) => b.path.length - a.path.length);
  return (object) => {
    const pretended = { status: {} };
    for (const { path } of reads.filter(({ of }) => sameKind(of, object))) {
      if (readPath(pretended, path) === undefined)
        writePath(pretended, path, pretendedValue(path.at(-1), object.kind));
    }
    return pretended.status;
  };
}
