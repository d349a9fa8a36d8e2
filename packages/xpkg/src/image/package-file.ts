// Finds package.yaml in an image, as Crossplane's xpkg specification says.
import { posix } from 'node:path';
import { notAPackage, tooLarge } from '../errors.ts';
import { visitLayer } from './archive.ts';
import { collect } from './blob.ts';
import { type Image, LAYER_ROLE } from './image.ts';
import { MAX_PACKAGE_FILE_BYTES } from './limits.ts';

export const PACKAGE_FILE = 'package.yaml';

/** Only the base layer is fetched, if one is marked. A provider's program is in the others. */
export async function packageFileOf({ layers }: Image): Promise<string> {
  const base = layers.find((layer) => layer.annotations?.[LAYER_ROLE] === 'base');
  for (const layer of base ? [base] : layers.toReversed()) {
    let found: Buffer | undefined;
    await visitLayer(layer.open(), async ({ path, header, content }) => {
      if (found || header.type !== 'file' || posix.basename(path) !== PACKAGE_FILE) return;
      if (header.size > MAX_PACKAGE_FILE_BYTES) throw tooLarge(PACKAGE_FILE, MAX_PACKAGE_FILE_BYTES);
      found = await collect(content, PACKAGE_FILE, MAX_PACKAGE_FILE_BYTES);
    });
    if (found) return found.toString();
  }
  throw notAPackage(`no layer of the image has a ${PACKAGE_FILE}, so it is no Crossplane package`);
}
