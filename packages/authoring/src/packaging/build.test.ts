import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { parseYaml } from '@leafward/model/yaml';
import { assemble, fileEntry, layerOf, openStored, readPackage, writeStored } from '@leafward/xpkg';
import { expect, test } from 'vitest';
import { directoryWith } from '../../test/files.js';
import { buildPackage, pushPackage } from './build.ts';

const meta = (kind = 'Configuration') =>
  `apiVersion: meta.pkg.crossplane.io/v1\nkind: ${kind}\nmetadata: {name: shop}\n`;
const COMPOSITION = `apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app, labels: {"on": "yes", mode: "0644"}}
spec: {compositeTypeRef: {apiVersion: example.org/v1, kind: XApp}}
`;
const CLAIM = 'apiVersion: example.org/v1\nkind: App\nmetadata: {name: blog}\n';

const objectsOf = async (file: string) => parseYaml(await readPackage(file), file).map(({ value }) => value);

test('a package has its description first, and neither examples, tests nor what is ignored', async () => {
  const { dir: packageRoot } = directoryWith({
    'apis/app.yaml': `\ufeff---\n---\n${COMPOSITION}`.replaceAll('\n', '\r\n'),
    'crossplane.yaml': meta(),
    'examples/claim.yaml': CLAIM,
    'tests/app.yaml': 'apiVersion: leafward.dev/v1alpha1\nkind: Test\nmetadata: {name: works}\n',
    'hack/deep/claim.yaml': CLAIM,
    '.github/ci.yaml': CLAIM,
    'values.yaml': 'replicas: 2',
  });
  const { file, warnings } = await buildPackage({ packageRoot, ignore: ['hack/*'] });
  expect([basename(file), warnings]).toEqual([expect.stringMatching(/^shop-[\da-f]{12}\.xpkg$/), []]);
  expect(await objectsOf(file)).toMatchObject([
    { kind: 'Configuration' },
    { kind: 'Composition', metadata: { labels: { on: 'yes', mode: '0644' } } },
  ]);
  const { layers } = await openStored(file);
  expect(layers.map(({ annotations }) => annotations?.['io.crossplane.xpkg'])).toEqual(['base', 'upbound']);

  const again = await buildPackage({
    packageRoot,
    ignore: ['hack/'],
    packageFile: join(packageRoot, 'b.xpkg'),
  });
  expect(await readFile(again.file)).toEqual(await readFile(file));
});

test("a function's image lies beneath its package.yaml, and one without an image gets a warning", async () => {
  const { dir: packageRoot } = directoryWith({ 'crossplane.yaml': meta('Function') });
  expect((await buildPackage({ packageRoot })).warnings).toEqual([expect.stringContaining('has no program')]);
  await expect(pushPackage('127.0.0.1:1/a:v1', [join(packageRoot, 'crossplane.yaml')])).rejects.toThrow(
    'not a tar archive',
  );
  const layer = await layerOf([fileEntry('function', 'code')]);
  const embedRuntimeImageTarball = join(packageRoot, 'runtime.tar');
  await writeStored({ ...(await assemble({ packageFile: '' })), layers: [layer] }, embedRuntimeImageTarball);
  const { file } = await buildPackage({ packageRoot, embedRuntimeImageTarball });
  expect((await openStored(file)).layers).toMatchObject([{ digest: layer.digest }, {}]);
  await expect(pushPackage('127.0.0.1:1/a:v1', [embedRuntimeImageTarball])).rejects.toThrow(
    'no Crossplane package',
  );
  await expect(pushPackage('127.0.0.1:1/a:v1', [file, file])).rejects.toThrow(
    'two of the images are for linux/amd64',
  );
  await expect(pushPackage('127.0.0.1:1/a', [file])).rejects.toThrow(
    'is not of the form HOST/REPOSITORY:TAG',
  );
});

test('a misspelt field gets a warning', async () => {
  const { dir: packageRoot } = directoryWith({ 'crossplane.yaml': `${meta()}spec:\n  dependson: []` });
  expect((await buildPackage({ packageRoot })).warnings).toEqual([
    expect.stringMatching(/crossplane.yaml:5: spec.dependson: has no effect/),
  ]);
});

test('a path of the wrong sort is refused, and no source is overwritten', async () => {
  const { dir: packageRoot } = directoryWith({ 'crossplane.yaml': meta() });
  const source = join(packageRoot, 'crossplane.yaml');
  await expect(buildPackage({ packageRoot: source })).rejects.toThrow('is a file; give -f the folder');
  await expect(buildPackage({ packageRoot, packageFile: packageRoot })).rejects.toThrow('is a folder');
  await expect(buildPackage({ packageRoot, packageFile: source })).rejects.toThrow('name it NAME.xpkg');
  expect(await readFile(source, 'utf8')).toBe(meta());
  await expect(pushPackage('127.0.0.1:1/a:v1', [join(packageRoot, 'no.xpkg')])).rejects.toThrow(
    /no.xpkg: no such file or directory$/,
  );
});

test.each<[Record<string, string>, RegExp]>([
  [{ 'crossplane.yaml': '' }, /has no crossplane.yaml with a Configuration/],
  [{ 'other.yaml': meta('Provider') }, /other.yaml:1: a second package, after that at \S+crossplane.yaml:1/],
  [
    { 'claim.yaml': `# mine\n${CLAIM}` },
    /claim.yaml:2: a Configuration installs .*, and not App blog; move it/,
  ],
  [{ 'a.yaml': COMPOSITION, 'b.yaml': COMPOSITION }, /b.yaml:1: Composition app is also at \S+a.yaml:1/],
  [{ 'a.yaml': COMPOSITION.replace('name: app, ', '') }, /a.yaml:3: metadata.name: is required/],
  [
    { 'a.yaml': COMPOSITION.replace(', kind: XApp', '') },
    /a.yaml:4: spec.compositeTypeRef.kind: is required/,
  ],
  [
    { 'crossplane.yaml': `${meta()}spec: {dependsOn: [{version: v1}]}` },
    /crossplane.yaml:1: .*dependsOn.*needs/,
  ],
  [
    { 'crossplane.yaml': `${meta()}spec:\n  dependsOn:\n  - {provider: a.test/p, version: latest}` },
    /crossplane.yaml:6: spec.dependsOn\[0\]: .*"latest", which is no constraint/,
  ],
  [
    { 'crossplane.yaml': `${meta()}spec: {dependsOn: [{function: acme/f, version: v1}]}` },
    /crossplane.yaml:4: .*"acme\/f" is not of the form HOST/,
  ],
  [
    { 'crossplane.yaml': `${meta()}spec: {crossplane: {version: new}}` },
    /crossplane.yaml:4: spec.crossplane.version: "new" is no constraint/,
  ],
  [{ 'a.yaml': 'kind: [' }, /a.yaml:\d: /],
])('a bad folder is refused with its place: %j', async (files, message) => {
  const { dir: packageRoot } = directoryWith({ 'crossplane.yaml': meta(), ...files });
  await expect(buildPackage({ packageRoot })).rejects.toThrow(message);
});
