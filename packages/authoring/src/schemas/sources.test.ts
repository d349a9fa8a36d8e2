import { expect, test } from 'vitest';
import { directoryWith } from '../../test/files.js';
import {
  digestOf,
  imageOf,
  layoutOf,
  MISSPELT_THING,
  PACKAGE_LAYER,
  PROGRAM_LAYER,
  THING_CRD,
  tarOf,
} from '../../test/images.js';
import { validate } from '../validate/validate.ts';

const LAYOUT = layoutOf(imageOf());
const under = (dir, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${dir}/${name}`, content]));
const built = (...layers) =>
  tarOf({
    ...Object.fromEntries(layers.map((layer, index) => [`${index}.tar.gz`, layer])),
    'manifest.json': JSON.stringify([{ Layers: layers.map((_, index) => `${index}.tar.gz`) }]),
  });

async function validateWith(files, source) {
  const { path, short } = directoryWith({ 'thing.yaml': MISSPELT_THING, ...files });
  const { findings, notes } = await validate([path('thing.yaml')], { schemas: source ? [path(source)] : [] });
  return [...findings.map(({ text }) => short(text)), ...notes];
}

test.each([
  ['the files themselves', { 'thing.yaml': [MISSPELT_THING, THING_CRD] }, undefined],
  ['a directory', { 'crds/thing.yaml': THING_CRD }, 'crds'],
  ['an .xpkg file', { 'cloud.xpkg': built(PACKAGE_LAYER, PROGRAM_LAYER) }, 'cloud.xpkg'],
  ['an OCI layout', under('image', LAYOUT), 'image'],
  ['an OCI layout in an archive', { 'image.tar': tarOf(LAYOUT) }, 'image.tar'],
])('a CRD is found in %s', async (_, files, source) => {
  expect(await validateWith(files, source)).toEqual([
    'thing.yaml:7: spec.forProvider.regoin: unknown field (did you mean region?)',
  ]);
});

test('a kind without a schema is named', async () => {
  expect(await validateWith({})).toEqual([
    expect.stringContaining('lack of a schema: Thing (cloud.example.org/v1)'),
  ]);
});

const layerPath = `blobs/${digestOf(PACKAGE_LAYER).replace(':', '/')}`;

test.each([
  ['no archive', { 'a.xpkg': 'text' }, /a.xpkg: cannot read the package/],
  [
    'an archive that is cut short',
    { 'a.xpkg': built(PACKAGE_LAYER).subarray(0, 700) },
    /a.xpkg: cannot read the package/,
  ],
  ['another image', { 'a.xpkg': built(PROGRAM_LAYER) }, /no layer of the image has a package.yaml/],
  ['a damaged layer', { 'a.xpkg': tarOf({ ...LAYOUT, [layerPath]: PROGRAM_LAYER }) }, /has another digest/],
  [
    'a digest that is a path',
    { 'a.xpkg': tarOf({ 'index.json': '{"manifests":[{"digest":"../a"}]}' }) },
    /no valid sha256 digest/,
  ],
  ['a file without schemas', { 'a.yaml': MISSPELT_THING }, /a.yaml: holds no CRD/],
])('--schemas refuses %s', async (_, files, message) => {
  await expect(validateWith(files, Object.keys(files)[0])).rejects.toThrow(message);
});
