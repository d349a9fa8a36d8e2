// Makes the image of a package, as `crossplane xpkg build` does.
import { createGzip } from 'node:zlib';
import { digArray, digRecord } from '@leafward/model';
import { archiveOf, decompressed, type NewEntry, through } from './archive.ts';
import { type Blob, blobOf, type Chunks, chunksOf, collect, measure } from './blob.ts';
import { configOf, type Image, LAYER_ROLE, MEDIA_TYPES } from './image.ts';
import { MAX_IMAGE_BYTES } from './limits.ts';
import { PACKAGE_FILE } from './package-file.ts';
import { roleLabelOf } from './stored.ts';

const GZIPPED = `${MEDIA_TYPES.layer}+gzip`;

export function fileEntry(name: string, content: string | Uint8Array, mode = 0o644): NewEntry {
  const bytes = Buffer.from(content);
  return { name, mode, size: bytes.length, open: () => chunksOf(bytes) };
}

export async function layerOf(entries: readonly NewEntry[], level?: number): Promise<Blob> {
  const bytes = through(archiveOf(entries), createGzip({ level }));
  return blobOf(GZIPPED, await collect(bytes, 'a layer', MAX_IMAGE_BYTES));
}

/** `docker save` writes its layers uncompressed. Compressing twice spares holding one in memory. */
async function compressed(layer: Blob): Promise<Blob> {
  if (/gzip$|zstd$/.test(layer.mediaType)) return layer;
  const open = (): Chunks => through(layer.open(), createGzip());
  return { mediaType: GZIPPED, ...(await measure(open())), open };
}

export type Contents = Readonly<{
  packageFile: string;
  examples?: string;
  /** The image of a provider's or a function's program. */
  runtime?: Image;
}>;

/** The same contents always give the same digest. */
export async function assemble({ packageFile, examples, runtime }: Contents): Promise<Image> {
  const marked = async (role: string, name: string, text: string) => ({
    ...(await layerOf([fileEntry(name, text)])),
    annotations: { [LAYER_ROLE]: role },
  });
  const added = [await marked('base', PACKAGE_FILE, packageFile)];
  if (examples) added.push(await marked('upbound', '.up/examples.yaml', examples));
  // A runtime that is itself a package must not bring a second base layer.
  const beneath = await Promise.all(
    (runtime?.layers ?? []).map(({ annotations: _, ...layer }) => compressed(layer)),
  );
  const layers = [...beneath, ...added];

  const before = runtime ? await configOf(runtime) : {};
  const labels = [
    ...Object.entries(digRecord(before, 'config', 'Labels') ?? {}).filter(
      ([key]) => !key.startsWith(`${LAYER_ROLE}:`),
    ),
    ...added.map((layer) => [roleLabelOf(layer), layer.annotations[LAYER_ROLE]]),
  ];
  const history = digArray(before, 'history');
  const diffIds = await Promise.all(
    layers.map(async (it) => (await measure(decompressed(it.open()))).digest),
  );
  const config = {
    architecture: 'amd64',
    os: 'linux',
    ...digRecord(before),
    config: { ...digRecord(before, 'config'), Labels: Object.fromEntries(labels) },
    rootfs: { type: 'layers', diff_ids: diffIds },
    history:
      history.length > 0 ? [...history, ...added.map(() => ({ created_by: 'xpkg build' }))] : undefined,
  };
  return { config: blobOf(MEDIA_TYPES.config, Buffer.from(JSON.stringify(config))), layers };
}
