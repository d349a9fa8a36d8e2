// What goes into a package, from a folder that is laid out as for `crossplane xpkg build`.
import { existsSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { describe, digRecord, groupOf, messageOf, UserError } from '@leafward/model';
import { toYaml } from '@leafward/model/yaml';
import { type Content, INSTALLABLE, META_GROUP, parseContent } from '@leafward/xpkg/content';
import { isConstraint, malformed } from '@leafward/xpkg/dependency';
import picomatch from 'picomatch';
import { describeAt, documentsToApply, filesAt, type Located, manifestsOf } from '../files/manifests.ts';
import { readText, withFile } from '../files/read-text.ts';
import { Platform } from '../render/platform.ts';
import { isTest } from '../testing/test-kind.ts';

export type FolderOptions = Readonly<{
  packageRoot: string;
  examplesRoot?: string;
  /** Globs, relative to the root. One that matches a folder leaves out all that is in it. */
  ignore?: readonly string[];
}>;

export type Contents = Readonly<{
  kind: string;
  name: string;
  packageFile: string;
  examples: string;
  warnings: readonly string[];
}>;

const META_FILE = 'crossplane.yaml';

/** Providers for Crossplane 1 have a `controller`. */
const META_FIELDS = ['dependsOn', 'crossplane', 'capabilities', 'controller'];

const asStream = (texts: readonly string[]) => texts.map((text) => `---\n${text.trimEnd()}\n`).join('');

/** Tests are left out, since they usually lie beside what they test. */
function objectsIn({ packageRoot, ignore = [] }: FolderOptions, examples: readonly string[]): Located[] {
  const globs = ignore.filter(Boolean).map((glob) => glob.replace(/\/+$/, ''));
  const isIgnored = picomatch([...globs, ...globs.map((glob) => `${glob}/**`)]);
  const pathOf = (file: string) => relative(packageRoot, file).replaceAll(sep, '/');
  const examplePaths = new Set(examples.map(pathOf));
  return filesAt(packageRoot)
    .filter((file) => !examplePaths.has(pathOf(file)) && !isIgnored(pathOf(file)))
    .flatMap((file) => documentsToApply(file, true).flatMap((document) => manifestsOf(document, file)))
    .filter(({ object }) => !isTest(object));
}

function checkNeeds(meta: Located, { dependencies, crossplaneVersion }: Content): void {
  for (const [index, dependency] of dependencies.entries()) {
    const problem = malformed(dependency);
    if (problem) throw new UserError(describeAt(meta, ['spec', 'dependsOn', index], problem));
  }
  if (crossplaneVersion && !isConstraint(crossplaneVersion))
    throw new UserError(
      describeAt(meta, ['spec', 'crossplane', 'version'], `"${crossplaneVersion}" is no constraint`),
    );
}

/** Published packages have such fields, so they are no error. But a misspelt `dependsOn` installs nothing. */
const unknownFieldsOf = (meta: Located): string[] =>
  Object.keys(digRecord(meta.object, 'spec') ?? {})
    .filter((field) => !META_FIELDS.includes(field))
    .map((field) =>
      describeAt(
        meta,
        ['spec', field],
        'has no effect; a package has dependsOn, crossplane and capabilities',
      ),
    );

/** Refuses what a cluster would refuse or leave out, while the file and line can still be named. */
export async function contentsOf(options: FolderOptions): Promise<Contents> {
  const { packageRoot, examplesRoot = [join(packageRoot, 'examples')].find(existsSync) } = options;
  // The file alone would make a package that installs nothing.
  if (!withFile(packageRoot, () => statSync(packageRoot).isDirectory()))
    throw new UserError(`${packageRoot}: is a file; give -f the folder that holds ${META_FILE}`);
  const examples = examplesRoot ? filesAt(examplesRoot) : [];
  const all = objectsIn(options, examples);
  const [meta, second] = all.filter(({ object }) => groupOf(object) === META_GROUP);
  if (!meta)
    throw new UserError(
      `${packageRoot}: has no ${META_FILE} with a Configuration, Provider or Function of ${META_GROUP}`,
    );
  if (second) throw new UserError(`${second.where()}: a second package, after that at ${meta.where()}`);

  const ordered = [meta, ...all.filter((it) => it !== meta)];
  const seen = new Map<string, Located>();
  for (const at of ordered) {
    if (!at.object.metadata.name) throw new UserError(describeAt(at, ['metadata', 'name'], 'is required'));
    const first = seen.get(describe(at.object));
    if (first && groupOf(first.object) === groupOf(at.object))
      throw new UserError(`${at.where()}: ${describe(at.object)} is also at ${first.where()}`);
    seen.set(describe(at.object), at);
  }
  const packageFile = asStream(ordered.map(({ object }) => toYaml(object)));
  const content = await parseContent(packageFile).catch((cause) => {
    throw new UserError(
      messageOf(cause).replace(/^package\.yaml(:\d+)?/, () => meta.where()),
      { cause },
    );
  });
  checkNeeds(meta, content);
  const { kind, leftOut } = content;
  const stray = seen.get(leftOut[0] ?? '');
  if (stray) {
    const kinds = [...new Set(INSTALLABLE[kind].map((it) => it.kind))].join(', ') || 'nothing';
    const advice = 'move it to examples/, or leave it out with --ignore';
    throw new UserError(`${stray.where()}: a ${kind} installs ${kinds}, and not ${leftOut[0]}; ${advice}`);
  }
  // Parses each XRD and Composition.
  Platform.of(ordered);
  return {
    kind,
    name: meta.object.metadata.name,
    packageFile,
    examples: asStream(examples.map(readText)),
    warnings: unknownFieldsOf(meta),
  };
}
