import { createHash } from 'node:crypto';
import { PackageError, tooLarge } from '../errors.ts';

export type Chunks = AsyncIterable<Uint8Array>;

export type Descriptor = Readonly<{
  mediaType: string;
  digest: string;
  size: number;
  annotations?: Readonly<Record<string, string>>;
}>;

/** A layer or a configuration, wherever it lies. Layers are too large for memory, so they are streamed. */
export type Blob = Descriptor & Readonly<{ open(): Chunks }>;

export const digestOf = (bytes: Uint8Array): string =>
  `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

export const digestMismatch = (digest: string): PackageError =>
  new PackageError('DigestMismatch', `the content of ${digest} has another digest`);

export async function* chunksOf(bytes: Uint8Array): Chunks {
  yield bytes;
}

export const blobOf = (mediaType: string, bytes: Uint8Array): Blob => ({
  mediaType,
  digest: digestOf(bytes),
  size: bytes.length,
  open: () => chunksOf(bytes),
});

export async function measure(chunks: Chunks): Promise<Pick<Descriptor, 'digest' | 'size'>> {
  const hash = createHash('sha256');
  let size = 0;
  for await (const chunk of chunks) {
    hash.update(chunk);
    size += chunk.length;
  }
  return { digest: `sha256:${hash.digest('hex')}`, size };
}

/** Throws at the end if the content is another, so nothing that was read may be trusted before then. */
export async function* verified(chunks: Chunks, { digest, size }: Descriptor): Chunks {
  const hash = createHash('sha256');
  let length = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    if (length > size) throw digestMismatch(digest);
    hash.update(chunk);
    yield chunk;
  }
  if (`sha256:${hash.digest('hex')}` !== digest) throw digestMismatch(digest);
}

export async function* limited(chunks: Chunks, what: string, limit: number): Chunks {
  let length = 0;
  for await (const chunk of chunks) {
    length += chunk.length;
    if (length > limit) throw tooLarge(what, limit);
    yield chunk;
  }
}

export async function collect(chunks: Chunks, what: string, limit: number): Promise<Buffer> {
  const all: Uint8Array[] = [];
  for await (const chunk of limited(chunks, what, limit)) all.push(chunk);
  return Buffer.concat(all);
}
