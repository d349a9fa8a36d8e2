import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseFieldPath } from '@leafward/composition';
import type { JsonObject, Manifest } from '@leafward/core/objects';
import { readManifests } from '../../packages/cli/src/files/manifests.ts';
import { ROOT } from '../rig/paths.ts';

export const CORPUS = join(ROOT, '../shared/corpus');
export const hasCorpus = existsSync(CORPUS);

const yamlFilesIn = (dir: string) =>
  readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.yaml'))
    .sort();

/** Each as `repository/case`. */
export const caseNames = (): string[] =>
  yamlFilesIn(CORPUS).flatMap((file) => /^([^/]+\/[^/]+)\/example\.yaml$/.exec(file)?.[1] ?? []);

/** The XRDs and Compositions, the outermost first, and what else the case brings. */
export function readCase(name: string) {
  const dir = join(CORPUS, name);
  const read = (file: string): Manifest[] =>
    yamlFilesIn(dir)
      .filter((path) => path === file || path.endsWith(`/${file}`))
      .sort((a, b) => a.length - b.length)
      .flatMap((path) => readManifests(join(dir, path)).map(({ object }) => object));
  const example = read('example.yaml').find(({ kind }) => kind !== 'Secret') as Manifest;
  return {
    xrds: read('xrd.yaml'),
    compositions: read('composition.yaml'),
    extra: read('extra.yaml'),
    example,
  };
}

/** A value for every field of `status.atProvider` that the Compositions read, on whichever kind. */
export function atProviderOf(object: Manifest, id: string, compositions: readonly Manifest[]): JsonObject {
  const arn = `arn:aws:iam::123456789012:${object.kind.toLowerCase()}/${id}`;
  const paths = new Set(JSON.stringify(compositions).match(/(?<="status\.atProvider\.)[\w.[\]]+/g));
  const made = [...paths].map((path) =>
    parseFieldPath(path).reduceRight<unknown>(
      (value, segment) => (typeof segment === 'number' ? [value] : { [segment]: value }),
      /arn$/i.test(path) ? `${arn}/${path}` : `https://${id}.example.org/${path}`,
    ),
  );
  return Object.assign({}, ...made, { id, arn });
}
