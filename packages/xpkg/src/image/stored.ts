// Images in files: an OCI layout, or what `xpkg build` and `docker save` write.
import { createReadStream, createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { digString, messageOf } from '@leafward/model';
import * as z from 'zod';
import { writeWhole } from '../cache.ts';
import { notAPackage } from '../errors.ts';
import { archiveOf, compressionOf, entriesOf, isAboutArchive, pathInImage } from './archive.ts';
import { type Blob, blobOf, type Chunks, collect, measure } from './blob.ts';
import { configOf, type Image, imageOf, LAYER_ROLE, MEDIA_TYPES, parseAs, parseJson } from './image.ts';
import { MAX_DOCUMENT_BYTES } from './limits.ts';

type Files = Readonly<{ has(path: string): Promise<boolean>; open(path: string): Chunks }>;

const missing = (path: string) => notAPackage(`it has no ${path}, so it is no image`);

function filesInFolder(folder: string): Files {
  const has = (path: string) => stat(join(folder, path)).then(Boolean, () => false);
  return {
    has,
    async *open(path) {
      if (!(await has(path))) throw missing(path);
      yield* createReadStream(join(folder, path));
    },
  };
}

async function filesInArchive(file: string): Promise<Files> {
  const entries = () => entriesOf(createReadStream(file, { highWaterMark: 2 ** 20 }));
  const paths = new Set<string>();
  try {
    for await (const { path } of entries()) paths.add(path);
  } catch (error) {
    throw isAboutArchive(error) ? notAPackage(`it is not a tar archive: ${messageOf(error)}`, error) : error;
  }
  return {
    has: async (path) => paths.has(path),
    async *open(wanted) {
      for await (const { path, content } of entries()) if (path === wanted) return yield* content;
      throw missing(wanted);
    },
  };
}

const savedImages = z.tuple(
  [z.object({ Config: z.string().optional(), Layers: z.array(z.string()) })],
  z.unknown(),
);

async function blobIn(files: Files, name: string, type: string): Promise<Blob> {
  const open = () => files.open(pathInImage(name));
  let compression: string | undefined;
  for await (const start of open()) {
    compression = compressionOf(start);
    break;
  }
  return { mediaType: compression ? `${type}+${compression}` : type, ...(await measure(open())), open };
}

/** This format has no annotations, so a package keeps those of its layers in the labels of its configuration. */
export const roleLabelOf = (layer: Blob): string => `${LAYER_ROLE}:${layer.digest}`;

async function savedImage(files: Files, manifest: Buffer): Promise<Image> {
  const [{ Config, Layers }] = parseAs(savedImages, parseJson(manifest, 'manifest.json'), 'manifest.json');
  const config = Config
    ? await blobIn(files, Config, MEDIA_TYPES.config)
    : blobOf(MEDIA_TYPES.config, Buffer.from('{}'));
  const settings = await configOf({ config, layers: [] });
  const layers: Blob[] = [];
  for (const name of Layers) {
    const layer = await blobIn(files, name, MEDIA_TYPES.layer);
    const role = digString(settings, 'config', 'Labels', roleLabelOf(layer));
    layers.push(role ? { ...layer, annotations: { [LAYER_ROLE]: role } } : layer);
  }
  return { config, layers };
}

export async function openStored(name: string, architecture?: string): Promise<Image> {
  const files = (await stat(name)).isFile() ? await filesInArchive(name) : filesInFolder(name);
  const read = (path: string) => collect(files.open(path), path, MAX_DOCUMENT_BYTES);
  if (!(await files.has('index.json'))) return savedImage(files, await read('manifest.json'));
  const pathOf = (digest: string) => `blobs/${digest.replace(':', '/')}`;
  return imageOf(
    await read('index.json'),
    { manifest: (digest) => read(pathOf(digest)), blob: (digest) => files.open(pathOf(digest)) },
    architecture,
  );
}

/** Writes an .xpkg file, which Crossplane's CLI and `docker load` read too. */
export async function writeStored({ config, layers }: Image, file: string): Promise<void> {
  const nameOf = (layer: Blob) => `${layer.digest.replace('sha256:', '')}.tar.gz`;
  const manifest = [{ Config: config.digest, RepoTags: null, Layers: layers.map(nameOf) }];
  const blobs = new Map([
    ['manifest.json', blobOf('application/json', Buffer.from(JSON.stringify(manifest)))],
    [config.digest, config],
    ...layers.map((layer) => [nameOf(layer), layer] as const),
  ]);
  const entries = [...blobs].map(([name, { size, open }]) => ({ name, size, open }));
  await writeWhole(file, (partial) => pipeline(archiveOf(entries), createWriteStream(partial)));
}
