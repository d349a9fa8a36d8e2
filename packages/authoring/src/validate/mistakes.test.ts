import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { render } from '../render/render.ts';
import { validate } from './validate.ts';

const FILES = {
  xrd: `apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: { name: xsites.example.org }
spec:
  group: example.org
  names: { kind: XSite, plural: xsites }
  claimNames: { kind: Site, plural: sites }
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          properties:
            spec:
              type: object
              properties:
                size: { type: integer }`,
  composition: `apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: { name: site }
spec:
  compositeTypeRef: { apiVersion: example.org/v1, kind: XSite }
  writeConnectionSecretsToNamespace: default
  pipeline:
    - step: templates
      functionRef: { name: function-patch-and-transform }
      input:
        resources:
          - { name: data, base: { apiVersion: v1, kind: Secret } }
          - name: web
            base: { apiVersion: v1, kind: ConfigMap, metadata: { annotations: { leafward.dev/depends-on: data } } }
            patches:
              - fromFieldPath: spec.size
                toFieldPath: data.size
                transforms: [{ type: string, string: { type: Format, fmt: "%v" } }]`,
  claim: '{ apiVersion: example.org/v1, kind: Site, metadata: { name: shop }, spec: { size: 2 } }',
};

const RESOURCES_MODE = [/ {2}pipeline:.*input:\n(.*)/s, (_, input) => input.replace(/^ {6}/gm, '')];
const OTHER_STEP = [/$/, '\n    - { step: more, functionRef: { name: other } }'];
const SIZE = 'spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size';
const WEB = 'spec.pipeline[0].input.resources[1]';
const FLOAT = "%!d(float64=…), since a pipeline's numbers are float64: convert to int64 first, or use %.0f";

function filesWith(file, ...edits) {
  const dir = mkdtempSync(join(tmpdir(), 'leafward-mistakes-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const edited = edits.reduce((text, [from, to]) => text.replace(from, to), FILES[file]);
  for (const [name, text] of Object.entries({ ...FILES, [file]: edited }))
    writeFileSync(join(dir, `${name}.yaml`), text);
  const [xrd, composition, resource] = Object.keys(FILES).map((name) => join(dir, `${name}.yaml`));
  const short = (text) => text.replace(`${join(dir, file)}.yaml:`, '');
  return {
    validate: async (options) =>
      (await validate([xrd, composition, resource], options)).findings.map(
        ({ severity, text }) => `${severity} ${short(text)}`,
      ),
    validateDirectory: async () => (await validate([dir])).findings.map(({ text }) => text),
    render: async () => (await render({ xrd, composition, resource })).warnings.map(short),
  };
}

test.for([
  ['xrd', 'xsites.example.org', '1', 'error 3: metadata.name: must be a string: put it in quotes'],
  ['xrd', 'claimNames', 'claimName', 'error 7: spec.claimName: unknown field (did you mean claimNames?)'],
  [
    'xrd',
    'referenceable',
    'referencable',
    'error 9: spec.versions[0].referenceable: is required',
    'error 11: spec.versions[0].referencable: unknown field (did you mean referenceable?)',
  ],
  [
    'xrd',
    'integer',
    'int',
    `error 18: ${SIZE}.type: must be one of array, boolean, integer, number, object, string`,
  ],
  ['xrd', 'integer', 'integer, required: true', `error 18: ${SIZE}.required: must be a list of field names`],
  ['xrd', '{ type: integer }', 'integer', `error 18: ${SIZE}: must be a schema, such as { type: string }`],
  ['xrd', 'integer', 'integer, pattern: "("', expect.stringContaining(`error 18: ${SIZE}.pattern: `)],
  [
    'xrd',
    'integer',
    'integer, defualt: 1',
    `warning 18: ${SIZE}.defualt: unknown keyword (did you mean default?)`,
  ],
  [
    'xrd',
    'Definition',
    'Defintion',
    'error 2: kind: unknown kind (did you mean CompositeResourceDefinition?)',
  ],
  [
    'composition',
    'Secrets',
    'Secret',
    'error 6: spec.writeConnectionSecretToNamespace: unknown field (did you mean writeConnectionSecretsToNamespace?)',
  ],
  [
    'composition',
    'name: site',
    'name: Site',
    expect.stringMatching(/^error 3: metadata.name: is not a valid name/),
  ],
  ['composition', '{ name: site }', '{}', 'error 3: metadata.name: is required'],
  ['composition', 'Composition', 'COMPOSITION', 'error 2: kind: unknown kind (did you mean Composition?)'],
  [
    'composition',
    'io/v1',
    'io/v2',
    'error 1: apiVersion: serves no Composition (did you mean apiextensions.crossplane.io/v1?)',
  ],
  [
    'composition',
    'on: data',
    'on: dta',
    `warning 14: ${WEB}.base.metadata.annotations[leafward.dev/depends-on]: no template is named "dta" (did you mean data?)`,
  ],
  [
    'composition',
    'depends-on',
    'dependsOn',
    `error 14: ${WEB}.base.metadata.annotations[leafward.dev/dependsOn]: unknown key (did you mean depends-on?)`,
  ],
  ['composition', '%v', '%d', `warning 16: ${WEB}.patches[0]: gives ${FLOAT}`],
  [
    'composition',
    '%v',
    '%s',
    `warning 16: ${WEB}.patches[0]: gives %!s(float64=…), since the format does not fit its values`,
  ],
  [
    'xrd',
    'type: integer',
    'type: integer, x-kubernetes-validations: [{ rule: "self >" }]',
    expect.stringContaining(`error 18: ${SIZE}.x-kubernetes-validations[0].rule: does not compile`),
  ],
  [
    'xrd',
    'type: integer',
    'type: integer, x-kubernetes-validations: [{ rule: "self > 2", message: too small }]',
    expect.stringMatching(/^error .*claim.yaml:1: spec.size: too small$/),
  ],
  [
    'composition',
    'v1, kind: Secret',
    'apps/v2, kind: Deployment',
    'error 12: spec.pipeline[0].input.resources[0].base.apiVersion: Kubernetes 1.34 has no Deployment in apps/v2, but in apps/v1',
  ],
  [
    'composition',
    'kind: Secret',
    'kind: Secrets',
    'error 12: spec.pipeline[0].input.resources[0].base.kind: Kubernetes 1.34 has no Secrets in v1 (did you mean Secret?)',
  ],
  [
    'composition',
    'kind: Secret',
    'kind: Secret, stringdata: {}',
    'error 12: resource "data": stringdata: unknown field (did you mean stringData?) (for Site shop)',
  ],
  [
    'composition',
    /transforms.*/,
    '',
    'error 14: resource "web": data.size: must be string: put it in quotes (for Site shop)',
  ],
  [
    'composition',
    'v1, kind: Secret',
    'postgresql.leafward.dev/v1alpha1, kind: Role, spec: { forProvider: { name: a, conectionLimit: 1 } }',
    'error 12: resource "data": spec.forProvider.conectionLimit: unknown field (did you mean connectionLimit?) (for Site shop)',
  ],
  [
    'composition',
    'patches:',
    'retries: 1\n            patches:',
    expect.stringMatching(/retries: unknown field .*--function function-patch-and-transform=HOST:PORT\)$/),
  ],
  [
    'claim',
    /$/,
    '\n---\n{ apiVersion: apps/v2, kind: Deployment, metadata: { name: a } }',
    'error 3: apiVersion: Kubernetes 1.34 has no Deployment in apps/v2, but in apps/v1',
  ],
  [
    'claim',
    /$/,
    '\n---\n{ apiVersion: leafward.dev/v1alpha1, kind: DeletionGaurd, metadata: { name: a } }',
    'error 3: kind: Leafward has no DeletionGaurd in leafward.dev/v1alpha1 (did you mean DeletionGuard?)',
  ],
  [
    'claim',
    'name: shop',
    'name: shop, label: {}',
    'error 1: metadata.label: unknown field (did you mean labels?)',
  ],
])('validate: in the %s, %s mistyped as %s', async ([file, from, to, ...findings]) => {
  expect(await filesWith(file, [from, to]).validate()).toEqual(findings);
});

test.for([
  ['the files as they are', []],
  [
    '%d after a conversion',
    [
      ['%v', '%d'],
      ['transforms: [', 'transforms: [{ type: convert, convert: { toType: int64 } }, '],
    ],
  ],
  ['%d in Resources mode', [['%v', '%d'], RESOURCES_MODE]],
  [
    '%s of a source whose type is unknown',
    [
      ['%v', '%s'],
      ['spec.size', 'metadata.name'],
    ],
  ],
])('validate and render pass %s', async ([, edits]) => {
  const files = filesWith('composition', ...edits);
  expect([await files.validate(), await files.render()]).toEqual([[], []]);
});

test('a function that is not built in may compose what depends-on names, unless that looks mistyped', async () => {
  const findingsFor = (name) => filesWith('composition', ['on: data', `on: ${name}`], OTHER_STEP).validate();
  expect([await findingsFor('bucket'), await findingsFor('dta')]).toEqual([
    [],
    [expect.stringContaining('"dta"')],
  ]);
});

test('validate warns of an unknown field in a template of Resources mode', async () => {
  expect(await filesWith('composition', ['patches', 'patchs'], RESOURCES_MODE).validate()).toEqual([
    expect.stringMatching(/^warning \d+: spec.resources\[1\].patchs: unknown field, which has no effect$/),
  ]);
});

test.for([
  ['on: data', 'on: dta', 'leafward.dev/depends-on names "dta", which is not composed, so it orders nothing'],
  ['%v', '%d', `data.size: holds ${FLOAT}`],
  ['%v', 'fixed', 'data.size: holds %!(EXTRA), since the format does not fit its values'],
])('render warns of %s mistyped as %s', async ([from, to, warning]) => {
  expect(await filesWith('composition', [from, to]).render()).toEqual([`13: resource "web": ${warning}`]);
});

test.for([
  ['on: data', 'on: web', /\d+: resource web depends on itself/],
  ['depends-on', 'colour', /\d+: .*metadata.annotations\[leafward.dev\/colour\]: unknown key/],
])('render and validate refuse %s mistyped as %s, as the controller does', async ([from, to, message]) => {
  const files = filesWith('composition', [from, to]);
  await expect(files.render()).rejects.toThrow(message);
  expect(await files.validate()).toEqual([expect.stringMatching(new RegExp(`^error ${message.source}`))]);
});

test('a bad name is found in the claim', async () => {
  const files = filesWith('claim', [/name: \w+/, 'name: café']);
  expect(await files.validate()).toEqual([
    expect.stringMatching(/^error \d+: metadata.name: is not a valid name/),
  ]);
  await expect(files.render()).rejects.toThrow(/claim.yaml:\d+: metadata.name: is not a valid name/);
});

test.for([
  [/^.*$/s, 'apiVersion:example.org/v1\nkind:App\n'],
  [/$/, '\n---\nstray text\n'],
])('in a directory, a document that is no object is an error where one was meant: %s', async (edit) => {
  expect(await filesWith('claim', edit).validateDirectory()).toEqual([
    expect.stringContaining('expected an object'),
  ]);
});

test('an unknown field that Resources mode would only lose is a warning', async () => {
  const files = filesWith('composition', ['kind: Secret', 'kind: Secret, dta: {}'], RESOURCES_MODE);
  expect(await files.validate()).toEqual([
    expect.stringMatching(/^warning \d+: resource "data": dta: unknown field/),
  ]);
});

const SETTINGS = `apiVersion: v1
kind: ConfigMap
metadata: { annotations: { {{ setResourceNameAnnotation "web" }} } }
`;
const META = 'apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\n';
const withTemplate = (template) =>
  filesWith('composition', [
    /function-patch-and-transform.*/s,
    () =>
      `function-go-templating }\n      input: ${JSON.stringify({ kind: 'GoTemplate', source: 'Inline', inline: { template } })}`,
  ]);

test.for([
  [
    `${SETTINGS}data: { size: "{{ .observed.composite.resource.spec.sise }}" }`,
    'data.size: holds <no value>',
  ],
  [`${SETTINGS}---\n${SETTINGS}`, 'two documents have the resource name "web"'],
  [`${META}kind: CompositeConnectionDetails\ndata: { url: "https://a" }`, 'detail "url" is not base64'],
  [`${META}kind: CompositeConnectionDetails\ndata: { port: 5432 }`, 'detail "port" is not base64'],
  ['apiVersion: example.org/v1\nkind: XSite\nstatus: { adress: a }', 'status.adress: dropped, since the XRD'],
])('validate and render warn of the template %j', async ([template, warning]) => {
  const files = withTemplate(template);
  const found = [expect.stringContaining(warning)];
  expect([await files.validate(), await files.render()]).toEqual([found, found]);
});

test.for([
  [`${SETTINGS}data:\n  a: b\n   c: d`, /^warning .*of the output: bad indentation/],
  ['apiVersion: v1\nkind: Secret', /^warning .*the Secret needs a name/],
  ['{{ upper .observed.composite.resource.spec.size }}', /^warning .*error calling upper/],
  ['{{ required "size" .size }}', /^error .*since it is Helm's own: use "if not" and "fail"/],
])('validate finds that the template %j fails', async ([template, finding]) => {
  expect(await withTemplate(template).validate()).toEqual([expect.stringMatching(finding)]);
});

test.for([
  [
    'details that are not there yet',
    `${META}kind: CompositeConnectionDetails\ndata: { a: {{ .a }}, b: null }`,
  ],
  ['what only the real function can do', '{{ genPrivateKey "dsa" }}'],
  [
    'an object that only a cluster has',
    `${META}kind: ExtraResources\nrequirements: { a: { apiVersion: v1, kind: Node, matchName: a } }
{{ if .requiredResources }}{{ index (getExtraResources . "a") 0 }}{{ end }}`,
  ],
])('validate does not blame a template for %s', async ([, template]) => {
  expect(await withTemplate(template).validate()).toEqual([]);
});

test.for([
  [
    'xrd',
    [
      /org }(.*) {2}claimNames[^\n]*\n/s,
      'org, annotations: { leafward.dev/enforced-delete-policy: Foreground } }$1',
    ],
    /^error 3: .*enforced-delete-policy.*spec.claimNames/,
  ],
  [
    'claim',
    ['name: shop', 'name: shop, annotations: { leafward.dev/retry: now }'],
    /^error 1: .*retry.*only on a managed/,
  ],
  [
    'composition',
    ['name: site', 'name: site, annotations: { leafward.dev/depends-on: a }'],
    /^error 3: .*only on a resource in/,
  ],
  [
    'composition',
    ['leafward.dev/depends-on', 'leafward.dev/prune'],
    /^error 14: .*prune.*only on a Composition/,
  ],
  [
    'composition',
    ['data.size', 'metadata.annotations[leafward.dev/prune]'],
    /^error 13: .*prune.*only on a Composition/,
  ],
])('a setting without effect in the %s is an error', async ([file, edit, want]) => {
  const errors = (await filesWith(file, edit).validate()).filter((text) => text.startsWith('error'));
  expect(errors).toEqual([expect.stringMatching(want)]);
});
