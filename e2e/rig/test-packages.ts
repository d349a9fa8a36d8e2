// Packages that the tests build.
import { readFile } from 'node:fs/promises';
import { toYaml } from '@leafward/model/yaml';
import { assemble, blobOf, fileEntry, type Image, layerOf, MEDIA_TYPES } from '@leafward/xpkg';
import { execa } from 'execa';

export type TestPackage = Readonly<{
  /** What package.yaml holds, or its text. Without it, the image has no package.yaml. */
  objects?: readonly unknown[] | string;
  /** The path of a program of this machine, which becomes the entrypoint. Its libraries come with it. */
  binary?: string;
  /** The arguments of `binary`, as part of the entrypoint. */
  args?: readonly string[];
  /** More files, by their path in the image. */
  files?: Readonly<Record<string, string | Uint8Array>>;
  /** Fields of the image's `config`, such as Env or WorkingDir. */
  config?: Readonly<Record<string, unknown>>;
  architecture?: string;
}>;

/** The object that says what a package is. `spec` may have `dependsOn`, `capabilities` and `crossplane`. */
export const meta = (kind: 'Provider' | 'Function' | 'Configuration', name: string, spec: object = {}) => ({
  apiVersion: 'meta.pkg.crossplane.io/v1',
  kind,
  metadata: { name },
  spec,
});

/** A large program is compressed once, and hardly. */
const programLayers = new Map<string, ReturnType<typeof layerOf>>();

async function programLayerOf(binary: string) {
  const { stdout } = await execa('ldd', [binary], { reject: false });
  const libraries = stdout.match(/(?<=\s)\/\S+(?= \()/g) ?? [];
  const sources = [['entrypoint', binary], ...libraries.map((path) => [path, path])] as const;
  const entries = sources.map(async ([name = '', path = '']) => fileEntry(name, await readFile(path), 0o755));
  return layerOf(await Promise.all(entries), 1);
}

export async function packageImage(contents: TestPackage): Promise<Image> {
  const { objects, binary, args = [], files, config, architecture } = contents;
  const layers = [];
  if (binary) {
    const layer = programLayers.get(binary) ?? programLayerOf(binary);
    programLayers.set(binary, layer);
    layers.push(await layer);
  }
  if (files) layers.push(await layerOf(Object.entries(files).map(([name, text]) => fileEntry(name, text))));
  const settings = {
    os: 'linux',
    architecture: architecture ?? (process.arch === 'x64' ? 'amd64' : process.arch),
    config: { ...(binary && { Entrypoint: ['/entrypoint', ...args] }), ...config },
  };
  const runtime = { config: blobOf(MEDIA_TYPES.config, Buffer.from(JSON.stringify(settings))), layers };
  if (objects === undefined) return runtime;
  const packageFile =
    typeof objects === 'string' ? objects : objects.map((it) => `---\n${toYaml(it)}`).join('');
  return assemble({ packageFile, runtime });
}
