// The cache of unpacked images.
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { digArray, digString } from '@leafward/model';
import { userCacheDir } from '@leafward/programs/cache';
import { writeWhole } from './cache.ts';
import { MIB, notAPackage, PackageError } from './errors.ts';
import { type Chunks, digestOf } from './image/blob.ts';
import { configOf, type Image, platformOf, sizeOf } from './image/image.ts';
import { unpack } from './image/unpack.ts';
import { sourceOf } from './reference.ts';
import type { Logins } from './registry/logins.ts';
import { type Registries, referenceOf } from './registry/registries.ts';

export type PulledImage = Readonly<{
  /** The folder with its files. */
  root: string;
  entrypoint: readonly string[];
  cmd: readonly string[];
  /** Each as `NAME=value`. */
  env: readonly string[];
  workingDir: string;
  /** Empty folders in which its program expects to write. */
  writable: readonly string[];
}>;

export type PullOptions = Readonly<{
  logins: Logins;
  /** Whether a tag is looked up. With `Always`, a registry that cannot be reached leaves the last answer. */
  policy: 'Always' | 'IfNotPresent' | 'Never';
  /** For whom the tag's digest is remembered. Nobody else's pull changes what this one runs. */
  user?: string;
  cacheDir?: string;
  onProgress?(message: string): void;
}>;

const ARCHITECTURE = process.arch === 'x64' ? 'amd64' : process.arch;
const PROGRESS_EVERY_MS = 2_000;
const DAY_MS = 86_400_000;

const mib = (bytes: number) => (bytes / MIB).toFixed(1);

/** Gives the image of a reference, which it fetches and unpacks if the cache does not have it. */
export async function pullImage(
  registries: Registries,
  name: string,
  options: PullOptions,
): Promise<PulledImage> {
  const { logins, policy, user = '', cacheDir = userCacheDir(), onProgress } = options;
  const images = join(cacheDir, 'images');
  const folderOf = (digest: string) => join(images, `${digest.replace(':', '-')}-${ARCHITECTURE}`);
  const tagFile = join(images, 'tags', digestOf(Buffer.from(`${user} ${name}`)).replace(':', '-'));
  const last = await readFile(tagFile, 'utf8').catch(() => undefined);
  const known = last && existsSync(folderOf(last)) ? last : undefined;
  if (!known && policy === 'Never')
    throw new PackageError('NotFound', 'the image is not in the cache, and its pull policy is Never');

  const digest =
    known && policy !== 'Always'
      ? known
      : await registries.resolve(name, logins).catch((error) => {
          if (!known || !(error instanceof PackageError && error.isTransient)) throw error;
          onProgress?.(`using ${name} from the cache: ${error.message}`);
          return known;
        });
  const folder = folderOf(digest);
  if (!existsSync(folder)) {
    const image = await registries.image(`${sourceOf(referenceOf(name))}@${digest}`, logins, ARCHITECTURE);
    // An image may be private.
    await mkdir(images, { recursive: true, mode: 0o700 });
    await removeAbandoned(images);
    await writeWhole(folder, (partial) => store(name, image, partial, onProgress)).catch((error) => {
      // Another process may have been faster.
      if (!existsSync(folder)) throw error;
    });
  }
  if (last !== digest) await writeWhole(tagFile, (partial) => writeFile(partial, digest));
  return { ...JSON.parse(await readFile(join(folder, 'image.json'), 'utf8')), root: join(folder, 'root') };
}

async function store(name: string, image: Image, folder: string, onProgress?: (message: string) => void) {
  const config = await configOf(image);
  const { os, architecture } = platformOf(config);
  if (os !== 'linux' || architecture !== ARCHITECTURE)
    throw notAPackage(`the image is for ${os}/${architecture}, and this machine is linux/${ARCHITECTURE}`);

  const total = mib(sizeOf(image.layers));
  let [received, reported] = [0, Date.now()];
  async function* counted(chunks: Chunks): Chunks {
    for await (const chunk of chunks) {
      received += chunk.length;
      if (Date.now() - reported >= PROGRESS_EVERY_MS) {
        reported = Date.now();
        onProgress?.(`pulling ${name}: ${mib(received)} of ${total} MiB`);
      }
      yield chunk;
    }
  }
  onProgress?.(`pulling ${name} (${total} MiB)`);
  const layers = image.layers.map((layer) => () => counted(layer.open()));
  const strings = (field: string) => digArray(config, 'config', field).map(String);
  const described: Omit<PulledImage, 'root'> = {
    entrypoint: strings('Entrypoint'),
    cmd: strings('Cmd'),
    env: strings('Env'),
    workingDir: digString(config, 'config', 'WorkingDir') || '/',
    writable: await unpack(layers, join(folder, 'root')),
  };
  await writeFile(join(folder, 'image.json'), JSON.stringify(described));
}

/** What an interrupted pull has left. */
async function removeAbandoned(images: string): Promise<void> {
  for (const name of (await readdir(images)).filter((it) => it.endsWith('.partial'))) {
    const stats = await stat(join(images, name)).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > DAY_MS)
      await rm(join(images, name), { recursive: true, force: true });
  }
}
