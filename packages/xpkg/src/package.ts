import { createReadStream, existsSync, statSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { digArray, messageOf, UserError } from '@leafward/model';
import envPaths from 'env-paths';
import { type Blobs, digestOf, fileIn, isPackageFile, layersOf, verified } from './image.ts';
import { parseReference, type Reference } from './reference.ts';

/** Gives a file of a directory or an archive, if it is there. */
type Files = (path: string) => Promise<Buffer | undefined>;

async function searchLayers<Layer>(
  layers: readonly Layer[],
  read: (layer: Layer) => Promise<Buffer>,
): Promise<string> {
  for (const layer of layers) {
    const found = await fileIn(Readable.from(await read(layer)), isPackageFile);
    if (found) return found.toString();
  }
  throw new UserError('no layer of the image has a package.yaml, so it is no Crossplane package');
}

const searchImage = async (manifest: Buffer, blobs: Blobs) =>
  searchLayers(await layersOf(manifest, blobs), (digest) => verified(blobs, digest, 'blobs'));

/** An OCI layout, or what `crossplane xpkg build` and `docker save` write. */
async function readStored(files: Files): Promise<string> {
  async function need(path: string) {
    const bytes = await files(path);
    if (!bytes) throw new UserError(`it has no ${path}, so it is no image`);
    return bytes;
  }
  const index = await files('index.json');
  if (index) return searchImage(index, (digest) => need(`blobs/${digest.replace(':', '/')}`));
  const [image] = [JSON.parse(String(await need('manifest.json')))].flat();
  return searchLayers(digArray(image, 'Layers').map(String).reverse(), need);
}

/** The cache is by digest, so a tag is looked up each time, and a digest needs no network once it is there. */
async function pull(reference: Reference): Promise<string> {
  const cache = process.env.LEAFWARD_CACHE_DIR || envPaths('leafward', { suffix: '' }).cache;
  const cached = (digest: string) => join(cache, 'packages', `${digest.replace(':', '-')}.yaml`);
  const { tagOrDigest } = reference;
  const isDigest = tagOrDigest.startsWith('sha256:');
  if (isDigest && existsSync(cached(tagOrDigest))) return readFile(cached(tagOrDigest), 'utf8');

  const blobs = (await import('./registry.ts')).registryBlobs(reference);
  const manifest = await (isDigest
    ? verified(blobs, tagOrDigest, 'manifests')
    : blobs(tagOrDigest, 'manifests'));
  const file = cached(digestOf(manifest));
  if (existsSync(file)) return readFile(file, 'utf8');
  const text = await searchImage(manifest, blobs);
  const partial = `${file}.${crypto.randomUUID()}`;
  await mkdir(dirname(file), { recursive: true });
  await writeFile(partial, text);
  await rename(partial, file);
  return text;
}

/** The package.yaml of an .xpkg file, an OCI layout or a reference to a registry. Nothing of it is unpacked or run. */
export async function readPackage(name: string): Promise<string> {
  try {
    const reference = !existsSync(name) && parseReference(name);
    if (reference) return await pull(reference);
    const stats = statSync(name);
    if (stats.isFile())
      return await readStored((path) => fileIn(createReadStream(name), (it) => it === path));
    return await readStored(async (path) =>
      existsSync(join(name, path)) ? readFile(join(name, path)) : undefined,
    );
  } catch (error) {
    throw new UserError(`${name}: cannot read the package: ${messageOf(error)}`, { cause: error });
  }
}
