// Lays an image's layers over each other in a folder, as the OCI image specification describes.
// Every path goes through `resolveInRoot`, and what is at its end is replaced, never written through.
import {
  closeSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { notAPackage, PackageError, tooLarge } from '../errors.ts';
import { type Entry, pathInImage, visitLayer } from './archive.ts';
import type { Chunks } from './blob.ts';
import { MAX_FILES, MAX_IMAGE_BYTES } from './limits.ts';
import { makeFolder, resolveInRoot, statOf } from './root.ts';

const WHITEOUT = '.wh.';
const OPAQUE = '.wh..wh..opq';
const WRITABLE_BY_ALL = 0o002;

const remove = (place: string) => rmSync(place, { recursive: true, force: true });

class Unpacking {
  /** The folders that the image leaves to others than root. */
  readonly writable = new Set<string>();
  /** What the present layer has brought, which its own whiteouts do not hide. */
  #fresh = new Set<string>();
  /** The folder of the last entry. Most entries share it with the next. */
  #last?: Readonly<{ path: string; place: string }>;
  #files = 0;
  #bytes = 0;

  constructor(private readonly root: string) {}

  async add(layer: Chunks): Promise<void> {
    this.#fresh = new Set();
    await visitLayer(layer, (entry) => this.#visit(entry));
  }

  async #visit({ path, header, content }: Entry): Promise<void> {
    this.#bytes += header.size;
    if (this.#bytes > MAX_IMAGE_BYTES) throw tooLarge('the unpacked image', MAX_IMAGE_BYTES);
    if (++this.#files > MAX_FILES)
      throw new PackageError('TooLarge', `the image has more than ${MAX_FILES} files`);
    if (!path) return;
    const [folder, name] = [this.#folderAt(dirname(path)), basename(path)];
    if (name.startsWith(WHITEOUT)) return this.#whiteOut(folder, name);

    const place = join(folder, name);
    const present = statOf(place);
    if (present && !(present.isDirectory() && header.type === 'directory')) {
      remove(place);
      this.#last = undefined;
    }
    for (let it = place; it !== this.root && !this.#fresh.has(it); it = dirname(it)) this.#fresh.add(it);

    if (header.type === 'directory') {
      mkdirSync(place, { recursive: true });
      if (header.uid !== 0 || header.mode & WRITABLE_BY_ALL) this.writable.add(place);
    } else if (header.type === 'symlink') {
      symlinkSync(header.linkname, place);
      this.#last = undefined;
    } else if (header.type === 'link') {
      linkSync(this.#linkedBy(path, header.linkname), place);
      this.#last = undefined;
    } else if (header.type === 'file' || header.type === 'contiguous-file') {
      // Of the mode only "executable" is kept, so nothing is setuid. Devices and pipes are left out.
      const file = openSync(place, 'wx', header.mode & 0o111 ? 0o755 : 0o644);
      try {
        for await (const chunk of content) writeFileSync(file, chunk);
      } finally {
        closeSync(file);
      }
    }
  }

  #folderAt(path: string): string {
    if (this.#last?.path !== path)
      this.#last = { path, place: makeFolder(this.root, resolveInRoot(this.root, path)) };
    return this.#last.place;
  }

  #linkedBy(path: string, linkname: string): string {
    const target = pathInImage(linkname);
    const place = join(this.root, resolveInRoot(this.root, dirname(target)), basename(target));
    if (statOf(place)?.isDirectory() === false) return place;
    throw notAPackage(`${JSON.stringify(path)} is a link to a file that the image does not have`);
  }

  #whiteOut(folder: string, name: string): void {
    this.#last = undefined;
    const hidden = name === OPAQUE ? readdirSync(folder) : [name.slice(WHITEOUT.length)];
    for (const child of hidden) {
      if (['', '.', '..'].includes(child))
        throw new PackageError('UnsafePath', `the whiteout ${JSON.stringify(name)} leaves its folder`);
      const place = join(folder, child);
      if (!this.#fresh.has(place)) remove(place);
      else if (statOf(place)?.isDirectory()) this.#whiteOut(place, OPAQUE);
    }
  }
}

/** Gives the paths in the image of the empty folders that it has made for its program to write in. */
export async function unpack(layers: readonly (() => Chunks)[], folder: string): Promise<string[]> {
  const root = join(folder, '.');
  mkdirSync(root, { recursive: true });
  const unpacking = new Unpacking(root);
  for (const open of layers) await unpacking.add(open());
  return [...unpacking.writable]
    .map((place) => resolveInRoot(root, place.slice(root.length)))
    .filter((path) => statOf(join(root, path))?.isDirectory() && readdirSync(join(root, path)).length === 0);
}
