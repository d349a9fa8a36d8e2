import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { UserError } from '@leafward/model';
import { MAX_BYTES } from '@leafward/model/yaml';

const CHUNK_BYTES = 64 * 1024;

export const hasYamlName = (file: string): boolean => /\.(ya?ml|json)$/i.test(file);

/** Turns the system's errors into ones that name the file. */
export function withFile<T>(file: string, work: () => T): T {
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

/** `-` is standard input. A pipe has no size to ask for, so reading stops at the limit. */
export const readText = (file: string): string =>
  withFile(file, () => {
    // Opening a named pipe waits for a writer, and one that a directory or a `*.yaml` brought in has none.
    if (hasYamlName(file) && !statSync(file).isFile())
      throw new UserError(`${file}: is not a regular file; to read from a pipe, give - as the path`);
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
  });
