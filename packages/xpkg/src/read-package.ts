import { existsSync } from 'node:fs';
import { messageOf, UserError } from '@leafward/model';
import { userCacheDir } from '@leafward/programs/cache';
import { packageFileOf } from './image/package-file.ts';
import { openStored } from './image/stored.ts';
import { parseReference } from './reference.ts';
import { dockerLogins } from './registry/logins.ts';
import { Registries } from './registry/registries.ts';

/** The client for a command: it has the user's cache, and is closed afterwards. */
export async function withRegistries<T>(use: (registries: Registries) => Promise<T>): Promise<T> {
  const plainHttp = process.env.LEAFWARD_PLAIN_HTTP_REGISTRY?.split(',');
  const registries = new Registries({ cacheDir: userCacheDir(), plainHttp });
  return use(registries).finally(() => registries.close());
}

export const isInRegistry = (name: string): boolean => !existsSync(name) && !!parseReference(name);

/** The package.yaml of an .xpkg file, an OCI layout or a reference to a registry. Nothing of it is unpacked or run. */
export async function readPackage(name: string): Promise<string> {
  try {
    if (!isInRegistry(name)) return await packageFileOf(await openStored(name));
    return (await withRegistries((registries) => registries.read(name, dockerLogins()))).text;
  } catch (error) {
    throw new UserError(`${name}: cannot read the package: ${messageOf(error)}`, { cause: error });
  }
}
