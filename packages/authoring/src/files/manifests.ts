import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { fieldName } from '@leafward/functions';
import { digArray, digRecord, digString, isRecord, type Manifest, UserError } from '@leafward/model';
import { MAX_BYTES, type Path, parseYaml, type YamlDocument } from '@leafward/model/yaml';

/** An object from a file, which knows where its fields are written. */
export type Located = Readonly<{
  object: Manifest;
  /** `file:line` */
  where(path?: Path): string;
}>;

/** `file:line: field: cause` */
export const describeAt = ({ where }: Pick<Located, 'where'>, path: Path, cause: string): string =>
  [where(path), fieldName(path), cause].filter(Boolean).join(': ');

function withFile<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const { errno, code } = error as NodeJS.ErrnoException;
    const cause =
      code === 'ERR_ENCODING_INVALID_ENCODED_DATA'
        ? 'is not UTF-8 text'
        : errno && getSystemErrorMap().get(errno)?.[1];
    throw cause ? new UserError(`${file}: ${cause}`, { cause: error }) : error;
  }
}

const CHUNK_BYTES = 64 * 1024;

/** `-` is standard input. A pipe has no size to ask for, so reading stops at the limit. */
function readText(file: string): string {
  const descriptor = file === '-' ? 0 : openSync(file, 'r');
  const chunks: Buffer[] = [];
  let length = 0;
  try {
    for (let read = -1; read !== 0 && length <= MAX_BYTES; length += read) {
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      read = readSync(descriptor, chunk);
      chunks.push(chunk.subarray(0, read));
    }
  } finally {
    if (file !== '-') closeSync(descriptor);
  }
  if (length > MAX_BYTES) throw new UserError(`${file}: is larger than ${MAX_BYTES / 2 ** 20} MiB`);
  return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
}

export const readYaml = (file: string): YamlDocument[] =>
  parseYaml(
    withFile(file, () => readText(file)),
    file,
  );

/** The path itself or, for a directory, the YAML and JSON files beneath it that are not hidden. */
export function filesAt(path: string): string[] {
  if (path === '-' || !withFile(path, () => statSync(path).isDirectory())) return [path];
  return withFile(path, () => readdirSync(path, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .flatMap((entry) => {
      const child = join(path, entry.name);
      if (entry.isDirectory()) return filesAt(child);
      return /\.(ya?ml|json)$/i.test(entry.name) ? [child] : [];
    })
    .sort();
}

/** Also one that lacks the space after its colons, and so reads as text. */
export const isMeantAsManifest = ({ value }: YamlDocument): boolean =>
  !!(digString(value, 'apiVersion') || digString(value, 'kind')) ||
  /^(apiVersion|kind):/.test(digString(value) ?? '');

/** The objects in a file, or in the files of a directory. */
export const readManifests = (path: string): Located[] =>
  filesAt(path).flatMap((file) => readYaml(file).flatMap((document) => manifestsOf(document, file)));

/** One object, or the items of a List. */
export function manifestsOf(document: YamlDocument, file: string): Located[] {
  const locate = (value: unknown, prefix: Path): Located => {
    const where = (path: Path = []) => `${file}:${document.lineOf([...prefix, ...path])}`;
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
