// Paths in an unpacked image. Its links mean what they would mean inside a container, never on this machine.
import { lstatSync, mkdirSync, readlinkSync, rmSync, type Stats, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { notAPackage, PackageError } from '../errors.ts';

/** Linux's own limit. */
const MAX_LINKS = 40;
/** The sticky bit marks what was made as a mount point. Nothing that is unpacked has it. */
const MOUNT_POINT = 0o1000;

export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Follows every link of a path with `root` as `/`. The result has no link and no `..`, and need not exist. */
export function resolveInRoot(root: string, path: string): string {
  const resolved: string[] = [];
  const rest = path.split('/');
  for (let links = 0, name = rest.shift(); name !== undefined; name = rest.shift()) {
    if (name === '..') resolved.pop();
    if (['', '.', '..'].includes(name)) continue;
    const here = join(root, ...resolved, name);
    if (!statOf(here)?.isSymbolicLink()) {
      resolved.push(name);
      continue;
    }
    if (++links > MAX_LINKS)
      throw new PackageError('UnsafePath', `the path ${JSON.stringify(path)} is a loop of links`);
    const target = readlinkSync(here);
    if (target.startsWith('/')) resolved.length = 0;
    rest.unshift(...target.split('/'));
  }
  return `/${resolved.join('/')}`;
}

/** Makes the folder at a path that `resolveInRoot` gave. */
export function makeFolder(root: string, resolved: string, mode?: number): string {
  const place = join(root, resolved.slice(1));
  try {
    mkdirSync(place, { recursive: true, mode });
    return place;
  } catch (error) {
    if (!['EEXIST', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    throw notAPackage(
      `the folder ${JSON.stringify(resolved)} of the image is a file, or lies beneath a file`,
    );
  }
}

/** The root is read-only once it is mounted, so what is mounted in it needs its place first. Gives that place. */
export function makeMountPoint(root: string, path: string, type: 'file' | 'folder'): string {
  const resolved = resolveInRoot(root, path);
  const place = join(root, resolved);
  // The image is cached, and an earlier run may have mounted a file where this one needs a folder, or the reverse.
  for (let it = resolved; it !== '/'; it = dirname(it)) {
    const stats = statOf(join(root, it));
    if (stats && stats.mode & MOUNT_POINT && stats.isFile() !== (type === 'file' && it === resolved))
      rmSync(join(root, it), { recursive: true, force: true });
  }
  makeFolder(root, type === 'folder' ? resolved : dirname(resolved), MOUNT_POINT | 0o755);
  if (type === 'file' && !statOf(place)) writeFileSync(place, '', { mode: MOUNT_POINT | 0o644 });
  return resolved;
}
