import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '@leafward/model';
import {
  assemble,
  dockerLogins,
  type Image,
  openStored,
  packageFileOf,
  withRegistries,
  writeStored,
} from '@leafward/xpkg';
import { isDigest, parseReference } from '@leafward/xpkg/reference';
import { hasYamlName, withFile } from '../files/read-text.ts';
import { contentsOf, type FolderOptions } from './contents.ts';

export type BuildOptions = FolderOptions &
  Readonly<{ packageFile?: string; embedRuntimeImage?: string; embedRuntimeImageTarball?: string }>;

const about = (subject: string) => (cause: unknown) => {
  throw new UserError(`${subject}: ${messageOf(cause)}`, { cause });
};

/** The result replaces what is there, which must not be the user's work. */
function checkTarget(file: string): void {
  if (hasYamlName(file)) throw new UserError(`-o ${file}: a package is not YAML or JSON; name it NAME.xpkg`);
  if (withFile(file, () => statSync(file, { throwIfNoEntry: false }))?.isDirectory())
    throw new UserError(`-o ${file}: is a folder; name a file in it, such as NAME.xpkg`);
}

async function openFile(path: string): Promise<Image> {
  withFile(path, () => statSync(path));
  return openStored(path).catch(about(path));
}

/** The same files always give the same package. */
export async function buildPackage(options: BuildOptions): Promise<{ file: string; warnings: string[] }> {
  const { packageRoot, embedRuntimeImage: image, embedRuntimeImageTarball: tarball } = options;
  if (options.packageFile) checkTarget(options.packageFile);
  const { kind, name, warnings, ...contents } = await contentsOf(options);
  if (image && !parseReference(image))
    throw new UserError(
      `--embed-runtime-image ${image} is not of the form HOST/REPOSITORY:TAG; for an image that only Docker has, give what docker save writes to --embed-runtime-image-tarball`,
    );
  return withRegistries(async (registries) => {
    let runtime: Image | undefined;
    if (image) runtime = await registries.image(image, dockerLogins()).catch(about(image));
    else if (tarball) runtime = await openFile(tarball);
    const built = await assemble({ ...contents, runtime });
    const hash = built.config.digest.replace('sha256:', '').slice(0, 12);
    const file = options.packageFile ?? join(packageRoot, `${name.replace(/[^\w.-]/g, '-')}-${hash}.xpkg`);
    await writeStored(built, file).catch(about(file));
    const lacksProgram = kind !== 'Configuration' && !runtime;
    return {
      file,
      warnings: warnings.concat(
        lacksProgram ? `the ${kind} has no program, since no image was embedded` : [],
      ),
    };
  });
}

function onlyPackageHere(): string {
  const [file, ...others] = readdirSync('.').filter((name) => name.endsWith('.xpkg'));
  if (file && others.length === 0) return file;
  throw new UserError(`this folder has ${file ? 'several .xpkg files' : 'no .xpkg file'}; name one with -f`);
}

/** Several files are one package for several platforms. Gives the digest. */
export async function pushPackage(name: string, files?: readonly string[]): Promise<string> {
  const tag = parseReference(name)?.tagOrDigest;
  if (!tag || isDigest(tag))
    throw new UserError(
      `${JSON.stringify(name)} is not of the form HOST/REPOSITORY:TAG, such as registry.example.org/team/name:v1.0.0`,
    );
  const images = await Promise.all((files ?? [onlyPackageHere()]).map(openPackage));
  return withRegistries((registries) => registries.push(name, images, dockerLogins())).catch(about(name));
}

/** An image that is no package would be found out only by whoever installs it. */
async function openPackage(file: string): Promise<Image> {
  const image = await openFile(file);
  await packageFileOf(image).catch(about(file));
  return image;
}
