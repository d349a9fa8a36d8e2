// Finds package.yaml in an image, as Crossplane's xpkg specification says.
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Readable } from 'node:stream';
import { digArray, digString, UserError } from '@leafward/model';
import { Parser } from 'tar/parse';

/** Crossplane's limit for package.yaml. */
export const MAX_FILE_BYTES = 200 * 2 ** 20;
const MAX_INDEX_DEPTH = 4;

export const digestOf = (bytes: Buffer): string =>
  `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

export const tooLarge = (what: string) =>
  new UserError(`${what} is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB`);

/** The first file of a tar archive that fits, read into memory. The archive may be compressed with gzip. */
export function fileIn(archive: Readable, fits: (path: string) => boolean): Promise<Buffer | undefined> {
  return new Promise<Buffer | undefined>((resolve, reject) => {
    const parser = new Parser({
      strict: true,
      filter: (path) => fits(path.replace(/^\.\//, '')),
      onReadEntry: (entry) =>
        entry.size > MAX_FILE_BYTES ? reject(tooLarge(entry.path)) : entry.concat().then(resolve, reject),
    });
    parser.on('error', reject).on('end', () => setImmediate(resolve, undefined));
    archive.on('error', reject).pipe(parser);
  }).finally(() => archive.destroy());
}

export type Blobs = (digest: string, type: 'manifests' | 'blobs') => Promise<Buffer>;

/** A digest becomes part of a path or a URL, and what it names must be what was asked for. */
export async function verified(
  blobs: Blobs,
  digest: string | undefined,
  type: Parameters<Blobs>[1],
): Promise<Buffer> {
  if (!digest || !/^sha256:[\da-f]{64}$/.test(digest))
    throw new UserError('a manifest has no valid sha256 digest');
  const bytes = await blobs(digest, type);
  if (digestOf(bytes) !== digest) throw new UserError(`the content of ${digest} has another digest`);
  return bytes;
}

/** The digests of the layers that may hold package.yaml, topmost first. */
export async function layersOf(
  manifestOrIndex: Buffer,
  blobs: Blobs,
  depth = 0,
): Promise<(string | undefined)[]> {
  const parsed: unknown = JSON.parse(manifestOrIndex.toString());
  const images = digArray(parsed, 'manifests');
  if (images.length > 0 && depth < MAX_INDEX_DEPTH) {
    const image = images.find((it) => digString(it, 'platform', 'architecture') === 'amd64') ?? images[0];
    return layersOf(await verified(blobs, digString(image, 'digest'), 'manifests'), blobs, depth + 1);
  }
  const layers = digArray(parsed, 'layers');
  const base = layers.find((layer) => digString(layer, 'annotations', 'io.crossplane.xpkg') === 'base');
  return (base ? [base] : layers.toReversed()).map((layer) => digString(layer, 'digest'));
}

export const isPackageFile = (path: string): boolean => basename(path) === 'package.yaml';
