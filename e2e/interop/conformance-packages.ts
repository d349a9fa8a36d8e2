import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { IMAGE_CONFIG } from '@leafward/model/api';
import { startRegistry } from '../rig/registry.ts';
import type { Rig } from '../rig/rig.ts';

/** A registry on loopback, from which the cluster pulls whatever the conformance suite names. */
export async function mirrorFor(rig: Rig) {
  const registry = await startRegistry();
  rig.defer(() => registry.close());
  const { apiVersion, kind } = IMAGE_CONFIG;
  const matchImages = ['xpkg.crossplane.io/', 'index.docker.io/'].map((prefix) => ({ prefix }));
  const spec = { matchImages, rewriteImage: { prefix: `${registry.host}/` } };
  await rig.apply({ apiVersion, kind, metadata: { name: 'mirror' }, spec });
  return registry;
}

/** The files of a folder as one package.yaml. */
export async function packageFileOf(folder: string): Promise<string> {
  const files = await readdir(folder);
  return (await Promise.all(files.map((file) => readFile(join(folder, file), 'utf8')))).join('\n---\n');
}
