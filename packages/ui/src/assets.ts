import { readdir, readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import type { Content } from './server.ts';

// From dist/, where this runs.
const PAGE = new URL('./page/', import.meta.url);

const TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

/** The built page, by file name. It is read up front, so that no request ever names a file on disk. */
export async function readAssets(): Promise<ReadonlyMap<string, Content>> {
  const read = async (name: string) => {
    const content = { type: TYPES[extname(name)] ?? 'text/plain', body: await readFile(new URL(name, PAGE)) };
    return [name === 'index.html' ? '' : name, content] as const;
  };
  return new Map(await Promise.all((await readdir(PAGE)).map(read)));
}
