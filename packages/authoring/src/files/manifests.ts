import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fieldName } from '@leafward/functions';
import { digArray, digRecord, digString, isRecord, type Manifest, once, UserError } from '@leafward/model';
import type { Path, YamlDocument } from '@leafward/model/yaml';
import { parseTypedYaml } from './pasted.ts';
import { hasYamlName, readText, withFile } from './read-text.ts';

/** An object from a file, which knows where its fields are written. */
export type Located = Readonly<{
  object: Manifest;
  /** `file:line` */
  where(path?: Path, lineInText?: number): string;
}>;

/** `file:line: field: cause` */
export const describeAt = ({ where }: Pick<Located, 'where'>, path: Path, cause: string): string =>
  [where(path), fieldName(path), cause].filter(Boolean).join(': ');

/** The first line of what `leafward test --update` writes. */
export const SNAPSHOT_HEADER = '# Written by leafward test --update\n';

export const isSnapshot = (text: string): boolean => text.startsWith(SNAPSHOT_HEADER.trimEnd());

export const readYaml = (file: string): YamlDocument[] => parseTypedYaml(readText(file), file);

/** The path itself or, for a directory, the YAML and JSON files beneath it that are not hidden. */
export function filesAt(path: string): string[] {
  if (path === '-' || !withFile(path, () => statSync(path).isDirectory())) return [path];
  return withFile(path, () => readdirSync(path, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .flatMap((entry) => {
      const child = join(path, entry.name);
      if (entry.isDirectory()) return filesAt(child);
      return hasYamlName(entry.name) ? [child] : [];
    })
    .sort();
}

/** Also one that lacks the space after its colons, and so reads as text. */
const isMeantAsManifest = ({ value }: YamlDocument): boolean =>
  !!(digString(value, 'apiVersion') || digString(value, 'kind')) ||
  /^(apiVersion|kind):/.test(digString(value) ?? '');

/** A directory also holds snapshots, and files with no Kubernetes object, such as a chart's values. */
export function documentsToApply(file: string, isInDirectory: boolean): YamlDocument[] {
  const text = readText(file);
  const documents = isInDirectory && isSnapshot(text) ? [] : parseTypedYaml(text, file);
  return !isInDirectory || documents.some(isMeantAsManifest) ? documents : [];
}

/** The objects in a file, or in the files of a directory. */
export const readManifests = (path: string): Located[] =>
  filesAt(path).flatMap((file) =>
    documentsToApply(file, file !== path).flatMap((document) => manifestsOf(document, file)),
  );

/** The objects of `-f PATH…`. Finding none is a mistake, as it is to kubectl. */
export function readAll(paths: readonly string[]): Located[] {
  const manifests = paths.flatMap((path) => readManifests(path));
  if (manifests.length === 0) throw new UserError(`${paths.join(', ')}: holds no objects`);
  return manifests;
}

/** Reads each path once, so that a pipe can serve as two inputs. */
export function manifestReader(): (path: string | undefined) => Located[] {
  const read = new Map<string, Located[]>();
  return (path) => (path ? once(read, path, () => readManifests(path)) : []);
}

/** One object, or the items of a List. */
export function manifestsOf(document: Pick<YamlDocument, 'value' | 'lineOf'>, file: string): Located[] {
  const locate = (value: unknown, prefix: Path): Located => {
    const where = (path: Path = [], lineInText?: number) =>
      `${file}:${document.lineOf([...prefix, ...path], lineInText)}`;
    const refuse = (path: Path, cause: string) => new UserError(describeAt({ where }, path, cause));
    if (!isRecord(value)) throw refuse([], 'expected an object with apiVersion and kind');
    const [apiVersion, kind] = ['apiVersion', 'kind'].map((field) => digString(value, field));
    if (!apiVersion || !kind) throw refuse([apiVersion ? 'kind' : 'apiVersion'], 'is required');
    const metadata = digRecord(value, 'metadata') ?? {};
    const texts: [Path, unknown][] = ['name', 'namespace'].map((field) => [[field], metadata[field]]);
    for (const field of ['labels', 'annotations']) {
      for (const [key, text] of Object.entries(digRecord(metadata, field) ?? {}))
        texts.push([[field, key], text]);
    }
    const [badPath] = texts.find(([, text]) => typeof (text ?? '') !== 'string') ?? [];
    if (badPath) throw refuse(['metadata', ...badPath], 'must be a string: put it in quotes');
    const name = digString(metadata, 'name') ?? '';
    return { object: { ...value, apiVersion, kind, metadata: { ...metadata, name } }, where };
  };
  const within = (value: unknown, prefix: Path): Located[] =>
    digString(value, 'kind')?.endsWith('List') && isRecord(value) && 'items' in value
      ? digArray(value, 'items').flatMap((item, index) => within(item, [...prefix, 'items', index]))
      : [locate(value, prefix)];
  return within(document.value, []);
}
