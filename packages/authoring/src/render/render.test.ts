import { execFileSync } from 'node:child_process';
import { overlay } from '@leafward/functions';
import { parseYaml } from '@leafward/model/yaml';
import { expect, test } from 'vitest';
import { composition, directoryWith, site, thing, xrd } from '../../test/files.js';
import { validate } from '../validate/validate.ts';
import { render } from './render.ts';

const note = {
  name: 'note',
  base: { apiVersion: 'v1', kind: 'ConfigMap' },
  readinessChecks: [{ type: 'None' }],
};
const NOTE = composition('Site', [note]);

/** Each of `files` is given as the option of its name. */
async function run(files, options = {}) {
  const all = { resource: site(), composition: NOTE, ...files };
  const { path, short } = directoryWith(all);
  const paths = Object.fromEntries(Object.keys(all).map((name) => [name, path(name)]));
  const { output, warnings, notes } = await render({ ...paths, ...options }).catch((error) => {
    throw new Error(short(error.message));
  });
  return {
    output,
    notes,
    documents: parseYaml(output, 'output').map(({ value }) => value),
    warnings: warnings.map(short),
  };
}

test.each([
  ['a composite', site()],
  ['a namespaced composite', site({}, { namespace: 'team' })],
  ['a claim', { ...site(), kind: 'Site' }],
])(
  'its own output for %s serves as the observed resources, with results and context',
  async (_, resource) => {
    const all = { includeFullXr: true, includeFunctionResults: true, includeContext: true };
    const first = await run({ resource }, all);
    const second = await run({ resource, observedResources: first.output }, all);
    expect(second.warnings).toEqual([]);
    expect(second.documents[0].status.conditions.at(-1)).toMatchObject({ type: 'Ready', status: 'True' });
    expect(second.documents[1]).toEqual(first.documents[1]);
    expect((await run({ resource, observedResources: second.output }, all)).output).toBe(second.output);
  },
);

const named = (name) =>
  composition('Site', [{ ...note, name }], { metadata: { name, labels: { colour: name } } });
const SEVERAL = [composition('Other', []), named('red'), named('blue'), named('green')];

test.each([
  ['its reference', { compositionRef: { name: 'red' } }, undefined, 'red'],
  ['its selector', { compositionSelector: { matchLabels: { colour: 'green' } } }, undefined, 'green'],
  ["the XRD's default", {}, { defaultCompositionRef: { name: 'red' } }, 'red'],
  [
    "the XRD's enforced one",
    { compositionRef: { name: 'red' } },
    { enforcedCompositionRef: { name: 'green' } },
    'green',
  ],
])('of several Compositions, a composite gets that of %s', async (_, spec, definition, name) => {
  const { documents, warnings } = await run({
    resource: site(spec),
    composition: SEVERAL,
    ...(definition && { xrd: xrd('Site', definition) }),
  });
  expect([documents[1].metadata.annotations, warnings]).toEqual([
    { 'crossplane.io/composition-resource-name': name },
    [],
  ]);
});

const observed = (name, metadata) => ({
  ...note.base,
  metadata: { name: 'a', annotations: { 'crossplane.io/composition-resource-name': name }, ...metadata },
});
const ownedBy = (name, uid) => ({
  ownerReferences: [{ apiVersion: 'example.org/v1', kind: 'XSite', name, uid, controller: true }],
});
const version = (apiVersion) => overlay(NOTE, { spec: { compositeTypeRef: { apiVersion } } });
const ruled = {
  size: { type: 'string', 'x-kubernetes-validations': [{ rule: "self != 'huge'", message: 'too big' }] },
};

test.each([
  [
    { resource: site({ size: 'huge' }), xrd: xrd('Site') },
    /^resource:6: spec.size: must be one of "small", "large"$/,
  ],
  [{ resource: site({ size: 'huge' }), xrd: xrd('Site', {}, ruled) }, /^resource:6: spec.size: too big$/],
  [
    { resource: site({}, { namespace: 'a' }), xrd: xrd('Site') },
    /metadata.namespace: the XRD says that this kind has no namespace/,
  ],
  [{ xrd: xrd('Site', { scope: 'Namespaced' }) }, /has no namespace, but the XRD says/],
  [{ composition: SEVERAL }, /chooses none of several Compositions, so the first by name is used: blue/],
  [
    { resource: site({ compositionRef: { name: 'other' } }) },
    /a cluster would use the Composition other, not site/,
  ],
  [
    { xrd: xrd('Site', { enforcedCompositionRef: { name: 'other' } }) },
    /a cluster would use the Composition other/,
  ],
  [
    { resource: site({ compositionSelector: { matchLabels: { a: 'b' } } }) },
    /compositionSelector does not match/,
  ],
  [{ composition: version('example.org/v2') }, /apiVersion: the Composition is for example.org\/v2/],
  [{ composition: version('example.org/v2'), xrd: xrd('Site') }, /must name the XRD's referenceable version/],
  [{ observedResources: observed('note', ownedBy('other', '1')) }, /belongs to another composite/],
  [
    { resource: site({}, { uid: '1' }), observedResources: observed('note', ownedBy('shop', '2')) },
    /belongs to another composite/,
  ],
  [
    { resource: site({}, { namespace: 'a' }), observedResources: observed('note') },
    /is not the composite's, a/,
  ],
  [
    { observedResources: [observed('note'), observed('note', { name: 'b' })] },
    /a second observed resource is named "note"/,
  ],
  [{ observedResources: observed('notes') }, /"notes" is not composed/],
  [
    { functions: { apiVersion: 'pkg.crossplane.io/v1', kind: 'Function', metadata: { name: 'a' } } },
    /functions has no Function function-patch-and-transform/,
  ],
  [
    { composition: composition('Site', [{ ...note, base: { ...note.base, data: { a: 1 } } }]) },
    /^composition:\d+: resource "note": data.a: must be string/,
  ],
])('it warns of inputs that do not fit: case %#', async (files, warning) => {
  expect((await run(files)).warnings).toEqual([expect.stringMatching(warning)]);
});

test('it warns of a --function that no step uses', async () => {
  const { warnings } = await run({}, { function: new Map([['other', '127.0.0.1:1']]) });
  expect(warnings).toEqual(['--function other: no step of the Composition uses it']);
});

test('it names the kinds that it could not check', async () => {
  const { notes } = await run({ composition: composition('Site', [note, thing('a'), thing('b')]) });
  expect(notes).toEqual([
    expect.stringMatching(/^not checked, for lack of a schema: Thing \(cloud.example.org\/v1\);/),
  ]);
});

const copies = (count, times = 1) =>
  composition(
    'Site',
    Array.from({ length: count }, (_, n) =>
      thing(`r${n}`, {
        patches: Array.from({ length: times }, (_, field) => ({
          fromFieldPath: 'spec.text',
          toFieldPath: `spec.f${field}`,
        })),
      }),
    ),
  );
const large = (mebibytes) => JSON.stringify(site({ text: 'x'.repeat(mebibytes * 2 ** 20) }));

test.each([
  [
    'a reference to none of several',
    { resource: site({ compositionRef: { name: 'a' } }), composition: SEVERAL },
    /would use the Composition a, but composition has red, blue, green/,
  ],
  [
    'an XRD of another group',
    { xrd: xrd('Site', { group: 'example.net' }) },
    /holds no XRD of XSite.example.org/,
  ],
  [
    'the output for another composite',
    { observedResources: site({}, { name: 'other' }) },
    /is another composite than shop/,
  ],
  [
    'the input of a fork',
    { composition: composition('Site', [{ ...note, when: 'true' }]) },
    /when: unknown field .*--function function-patch-and-transform=HOST:PORT/,
  ],
  [
    'a patch type of a fork',
    { composition: composition('Site', [{ ...note, patches: [{ type: 'FromContext' }] }]) },
    /--function function-patch-and-transform=/,
  ],
  ['a composite that no cluster stores', { resource: large(2) }, /^resource:1: is larger than 1.5 MiB/],
  [
    'a resource that no cluster stores',
    { resource: large(1), composition: copies(1, 2) },
    /resource "r0": is larger than 1.5 MiB/,
  ],
  [
    'an output without end',
    { resource: large(1), composition: copies(1000) },
    /what the patches write is larger than 16 MiB/,
  ],
])('it refuses %s', async (_, files, message) => {
  await expect(run(files)).rejects.toThrow(message);
});

test('a named pipe with the name of a YAML file is refused, and not waited for', async () => {
  const { dir, path, short } = directoryWith({ 'xrd.yaml': xrd('Site') });
  execFileSync('mkfifo', [path('pipe.yaml')]);
  for (const paths of [[dir], [path('pipe.yaml'), path('xrd.yaml')]]) {
    const { findings, checked } = await validate(paths);
    expect([findings.map(({ text }) => short(text)), checked]).toEqual([
      [expect.stringMatching(/^pipe.yaml: is not a regular file/)],
      1,
    ]);
  }
});
