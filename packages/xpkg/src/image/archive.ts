// Tar archives, as streams.
import { posix } from 'node:path';
import { type Duplex, pipeline, Readable, type Writable } from 'node:stream';
import zlib from 'node:zlib';
import { messageOf } from '@leafward/model';
import { extract, type Header, pack } from 'tar-stream';
import { notAPackage, PackageError } from '../errors.ts';
import { type Chunks, limited } from './blob.ts';
import { MAX_IMAGE_BYTES } from './limits.ts';

export type Entry = Readonly<{ path: string; header: Header; content: Chunks }>;

const MAGIC = { gzip: '1f8b', zstd: '28b52ffd' };
const CHUNK_BYTES = 256 * 1024;

export const compressionOf = (start: Uint8Array): string | undefined =>
  Object.entries(MAGIC).find(([, magic]) =>
    Buffer.from(start.subarray(0, 4)).toString('hex').startsWith(magic),
  )?.[0];

function zstd(): Duplex {
  const { createZstdDecompress } = zlib as { createZstdDecompress?(): Duplex };
  if (!createZstdDecompress) throw notAPackage('a layer is compressed with zstd, which needs Node.js 22.15');
  return createZstdDecompress();
}

/** Errors reach whoever reads the result. */
export const through = (chunks: Chunks, transform: Duplex): Chunks =>
  pipeline(Readable.from(chunks), transform, () => {});

/** Media types are often wrong about compression, so the content decides. */
export async function* decompressed(chunks: Chunks): Chunks {
  const iterator = chunks[Symbol.asyncIterator]();
  let start: Uint8Array = new Uint8Array();
  while (start.length < 4) {
    const { done, value } = await iterator.next();
    if (done) break;
    start = Buffer.concat([start, value]);
  }
  async function* all(): Chunks {
    yield start;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  const compression = compressionOf(start);
  if (!compression) return yield* all();
  yield* through(all(), compression === 'gzip' ? zlib.createGunzip({ chunkSize: CHUNK_BYTES }) : zstd());
}

/** A path in an image, without a leading or trailing slash. The root is the empty string. */
export function pathInImage(name: string): string {
  const path = posix.normalize(name.replace(/^\/+/, '')).replace(/\/$/, '');
  if (path === '..' || path.startsWith('../')) {
    const shown = JSON.stringify(name.slice(0, 200));
    throw new PackageError('UnsafePath', `the path ${shown} leaves the folder of its image`);
  }
  return path === '.' ? '' : path;
}

/** An entry's content must be read before the next entry is asked for, or not at all. */
export async function* entriesOf(archive: Chunks, limit = MAX_IMAGE_BYTES): AsyncGenerator<Entry> {
  const extractor = extract();
  const source = Readable.from(limited(decompressed(archive), 'the unpacked image', limit));
  source.on('error', (error) => extractor.destroy(error)).pipe(extractor as unknown as Writable);
  try {
    for await (const entry of extractor) {
      yield { path: pathInImage(entry.header.name), header: entry.header, content: entry as Chunks };
      entry.resume();
    }
  } finally {
    source.destroy();
  }
}

/** Whether it is the tar reader's. What has a `syscall` is about this machine, such as a full disk. */
export const isAboutArchive = (error: unknown): boolean =>
  !(error instanceof PackageError || 'syscall' in Object(error));

/**
 * Visits each entry of a layer, and then reads the layer to its very end, where its digest is checked. A
 * layer that is no archive is read to the end too, since a wrong digest is the better explanation.
 */
export async function visitLayer(
  layer: Chunks,
  visit: (entry: Entry) => Promise<void>,
  limit?: number,
): Promise<void> {
  const iterator = layer[Symbol.asyncIterator]();
  let failure: unknown;
  const next = () =>
    iterator.next().catch((error) => {
      failure ??= error;
      throw error;
    });
  let fault: unknown;
  try {
    for await (const entry of entriesOf({ [Symbol.asyncIterator]: () => ({ next }) }, limit))
      await visit(entry);
  } catch (error) {
    if (!isAboutArchive(error)) {
      void iterator.return?.().catch(() => {});
      throw error;
    }
    fault = notAPackage(`a layer is not a tar archive: ${messageOf(error)}`, error);
  }
  while (!(await next()).done);
  if (failure ?? fault) throw failure ?? fault;
}

export type NewEntry = Partial<Header> & Readonly<{ name: string; size: number; open(): Chunks }>;

/** The same entries always give the same bytes. */
export function archiveOf(entries: readonly NewEntry[]): Chunks {
  const packer = pack();
  async function fill() {
    for (const { open, ...header } of entries) {
      await new Promise<void>((resolve, reject) => {
        const sink = packer.entry({ mtime: new Date(0), ...header }, (error) =>
          error ? reject(error) : resolve(),
        );
        Readable.from(open())
          .on('error', reject)
          .pipe(sink.on('error', reject) as unknown as Writable);
      });
    }
    packer.finalize();
  }
  fill().catch((error) => packer.destroy(error));
  return packer as Chunks;
}
