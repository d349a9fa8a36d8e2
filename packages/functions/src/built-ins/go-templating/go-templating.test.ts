import { X509Certificate } from 'node:crypto';
import { compareSync } from 'bcryptjs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compose, composite, pipeline, step } from '../../../test/compose.js';
import { soup } from '../../../test/go-templating/programs.js';
import { inline, runCase } from '../../../test/go-templating/run.js';

const run = (input, given) => compose(pipeline(step('go-templating', input)), given);
const failureOf = async (template) => (await run(inline(template))).message;
const textOf = async (text) => (await runCase({ text })).outcome.text;

const BUCKET = `apiVersion: cloud.example.org/v1
kind: Bucket
metadata:
  annotations:
    {{ setResourceNameAnnotation "bucket" }}
`;

test.each([
  ['$_ := sortAlpha $part', '[d b c a] [b c] [c]'],
  ['$_ := sortAlpha $all', '[a b c d] [b c] [c]'],
  ['$_ := sortAlpha (rest $all)', '[d c b a] [c b] [b]'],
])('a slice shares its items, as in Go: %s', async (action, expected) => {
  const lists =
    '{{ $all := splitList "," "d,c,b,a" }}{{ $part := slice $all 1 3 }}{{ $end := slice $part 1 }}';
  expect(await textOf(`${lists}{{ ${action} }}{{ $all }} {{ $part }} {{ $end }}`)).toBe(expected);
});

describe('sources', () => {
  test('templates are parsed as one, each in a document of its own', async () => {
    const templates = ['{{ define "size" }}20{{ end }}', `${BUCKET}spec: { size: {{ template "size" }} }`];
    const { resources, ttlMs } = await run({ ...inline(), inline: { templates } });
    expect(resources.get('bucket').object.spec).toEqual({ size: 20 });
    expect(ttlMs).toBeUndefined();
  });

  test('a template from the environment follows its changes, and has its own lines', async () => {
    const spec = { environmentConfigs: [{ ref: { name: 'settings' } }] };
    const steps = pipeline(
      step('environment-configs', { spec }),
      step('go-templating', { source: 'Environment', environment: { key: 'body' } }),
    );
    const using = (data) =>
      compose(steps, { extra: [{ kind: 'EnvironmentConfig', metadata: { name: 'settings' }, data }] });
    for (const size of [1, 2]) {
      const { resources } = await using({ body: `${BUCKET}spec: { size: {{ ${size} }} }` });
      expect(resources.get('bucket').object.spec).toEqual({ size });
    }
    const failed = await using({ body: '\n{{ end }}' });
    expect(failed.message).toContain(`environment.key: the environment's "body", line 2: unexpected "end"`);
    expect(failed.source).toBeUndefined();
    expect((await using({})).message).toContain('the environment has no string "body"');
  });
});

describe('faults', () => {
  test.each([
    ['\n\n{{ if true }}\n', 3, 'this "if" has no "end"'],
    ['{{ .a\n  | nosuch }}', 2, 'function "nosuch" is not defined'],
    ['{{ .spec.my-key }}', 1, 'read a key that has a dash with index'],
    [
      '{{ define "a" }}\n{{ until .count }}{{ end }}\n\n{{ include "a" (dict "count" (add 1 2)) }}',
      2,
      'error calling until: wrong type for value: expected int, got int64',
    ],
    ['\n{{ fail "size must be positive" }}', 2, 'error calling fail: size must be positive'],
    [
      `{{- range until 3 }}\n---\n${BUCKET}{{- end }}\nspec:\n  a: 1\n   b: 2`,
      11,
      'in line 22 of the output: bad indentation',
    ],
    [`${BUCKET}data:\n  {{ "a: b: c" }}`, 7, 'in line 7 of the output'],
    [
      `${BUCKET}---\n\n# A comment\napiVersion: v1\nkind: Secret`,
      9,
      'the Secret needs a name in the annotation',
    ],
    [`${BUCKET}    size: {{ 3 }}`, 1, 'metadata.annotations[size]: must be a string'],
    [`${BUCKET}---\n{{- "" -}}\nkind: A`, 6, 'is a line break trimmed away?'],
  ])('%j fails at line %i', async (template, line, reason) => {
    const { message, source } = await run(inline(template));
    expect(message).toContain(`pipeline step "go-templating": inline.template: line ${line}: `);
    expect(message).toContain(reason);
    expect(source).toEqual({ path: ['spec', 'pipeline', 0, 'input', 'inline', 'template'], line });
  });

  test('a line is counted within its own item of templates', async () => {
    const { source } = await run({ ...inline(), inline: { templates: ['a\nb\nc', '\n{{ index nil 1 }}'] } });
    expect(source).toMatchObject({
      path: ['spec', 'pipeline', 0, 'input', 'inline', 'templates', 1],
      line: 2,
    });
  });

  test.each([
    [inline('{{ if false }}{{ getHostByName "example.org" }}{{ end }}'), 'getHostByName'],
    [inline('{{ if false }}{{ 2i }}{{ end }}'), 'complex numbers'],
    [{ source: 'FileSystem', fileSystem: { dirPath: '/templates' } }, 'the FileSystem source'],
  ])('%j is refused by name before it runs, with the way to the real function', async (input, name) => {
    const { message } = await run(input);
    expect(message).toContain(`Leafward does not support ${name}`);
    expect(message).toContain('--function NAME=HOST:PORT');
  });

  test.each([
    '{{ eq $p 1 }}',
    '{{ range $p }}{{ end }}',
    '{{ index (list) $p }}',
    '{{ mustFromJson $p }}',
    '{{ fromYaml (print "a: *" $p) }}',
    '{{ fromYaml (print "a: !!int " $p) }}',
    '{{ mustRegexMatch (print "(" $p) "" }}',
    '{{ semver $p }}',
    '{{ urlParse (print ":" $p) }}',
    '{{ genCAWithKey "a" 1 $p }}',
    'a: b: {{ $p }}',
    'a: !e!{{ $p }} b',
    '--- {{ $p }}',
  ])('%s quotes no value', async (template) => {
    const message = await failureOf(`{{ $p := "hunter2" -}}\n${template}`);
    expect(message).toContain('line 2');
    expect(message).not.toContain('hunter2');
  });
});

describe('bounds', () => {
  const doubled = (times, step) => `{{ $a := list "x" }}{{ range ${times} }}{{ $a = ${step} }}{{ end }}`;
  const aliases = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n');

  test.each([
    ['{{ range 1000000000000 }}{{ end }}', 'steps'],
    ['{{ range until 5000 }}{{ range until 5000 }}{{ end }}{{ end }}', 'steps'],
    ['{{ until 1000000000 }}', 'steps'],
    ['{{ seq 1000000000 }}', 'steps'],
    ['{{ randAlphaNum 1000000000 }}', 'steps'],
    ['{{ uniq (until 50000) }}', 'steps'],
    ['{{ regexMatch "(.*a){999}b" (repeat 100000 "a") }}', 'steps'],
    [
      '{{ define "a" }}{{ if . }}{{ template "a" sub . 1 }}{{ template "a" sub . 1 }}{{ end }}{{ end }}{{ template "a" 60 }}',
      'steps',
    ],
    [doubled(60, 'concat $a $a'), 'steps'],
    ...['print', 'toJson', 'toYaml', 'deepCopy', 'printf "%q"'].map((name) => [
      `${doubled(60, 'list $a $a')}{{ ${name} $a }}`,
      'steps|4 MiB',
    ]),
    [`a0: &a0 [x]\n${aliases}`, 'steps'],
    [doubled(60, 'print $a $a'), '4 MiB'],
    ['{{ range 100000 }}{{ repeat 1000 "x" }}{{ end }}', '4 MiB'],
    ['{{ repeat 4000000000 "x" }}', 'steps|4 MiB'],
    ['{{ indent 100000 (repeat 100000 "\\n") }}', '4 MiB'],
    ['{{ replace "" (repeat 100000 "x") (repeat 100000 "y") }}', '4 MiB'],
    ['{{ printf "%999999d" 1 }}', 'at most 1024'],
    ['{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}', 'more than 1000 deep'],
    ['{{ include "manifests" . }}', 'more than 1000 deep'],
    ['{{ $a := dict }}{{ set $a "self" $a | toJson }}', 'contains itself'],
    [`{{ ${'('.repeat(5000)}1${')'.repeat(5000)} }}`, 'nested too deeply'],
    ['{{ repeat 5000 "[" }}', 'nesting'],
    ['{{ range 100 }}{{ genPrivateKey "ed25519" }}{{ end }}', 'keys and certificates at most'],
  ])('runaway template %# is stopped', async (template, limit) => {
    // On a machine that is busy enough, the time runs out before the steps do.
    expect(await failureOf(template)).toMatch(new RegExp(`${limit}|more than 2 s`));
  });

  test('timers and other templates go on among many runaway evaluations', async () => {
    const runaway = pipeline(step('go-templating', inline('{{ range 1000000000000 }}{{ end }}')));
    const order = [];
    const failures = Array.from({ length: 6 }, () => compose(runaway).then(() => order.push('runaway')));
    await new Promise((resolve) => setTimeout(resolve, 1));
    await run(inline(`{{ range 150000 }}{{ end }}${BUCKET}`)).then(({ ok }) => order.push(ok));
    await Promise.all(failures);
    expect(order.indexOf(true)).toBeLessThan(4);
  });

  test('no name reaches JavaScript', async () => {
    const reads =
      '{{ $s.constructor }} {{ $s.__proto__ }} {{ index $s "toString" }} {{ hasKey $s "valueOf" }}';
    expect(await textOf(reads)).toBe('<no value> <no value> <no value> false');
    expect(
      await textOf('{{ merge (dict) (fromJson `{"__proto__":{"a":1}}`) (fromYaml "__proto__: {b: 2}") }}'),
    ).toBe('map[__proto__:map[a:1 b:2]]');
    const { resources } = await run(
      inline(`${BUCKET}spec: { __proto__: { a: 1 }, <<: { __proto__: { b: 2 } } }`),
    );
    expect(JSON.stringify(resources.get('bucket').object.spec)).toBe('{"__proto__":{"b":2}}');
    expect({}).not.toHaveProperty('a');
    for (const name of ['constructor', 'valueOf', '__proto__', 'env "HOME"', 'expandenv "$HOME"'])
      expect(await failureOf(`{{ ${name} }}`)).toContain('is not defined');
    for (const field of [
      'now.constructor',
      'now.moment',
      '(semver "1").compare',
      '(list).length',
      '(len "a").value',
    ])
      expect(await failureOf(`{{ ${field} }}`)).toContain('cannot read field');
  });

  test("a template that changes its data leaves the cache's objects alone", async () => {
    // `compose` freezes them.
    const template = `{{ $_ := set .observed.composite.resource.spec.tags "a" 2 }}${BUCKET}spec: {{ toJson $_ }}`;
    const { resources } = await run(inline(template), { xr: composite({ tags: { a: 1 } }) });
    expect(resources.get('bucket').object.spec).toEqual({ a: 2 });
  });

  test('any text gives a result, or a fault with its line', async () => {
    const valid = `{{- range $i, $z := .a | default (list 1 "b") -}} {{/* c */}}{{ if eq $i 0 }}{{ $z }}{{ else }}{{ break }}{{ end }}{{ end }}`;
    const spliced = fc
      .tuple(fc.nat(valid.length), fc.nat(8), fc.string({ maxLength: 3, unit: 'binary' }))
      .map(([at, length, text]) => valid.slice(0, at) + text + valid.slice(at + length));
    const source = fc.oneof(
      soup,
      spliced,
      fc.string().map((it) => `{{${it}}}`),
    );
    for (const template of fc.sample(source, { numRuns: 4000, seed: 1, unbiased: true })) {
      const { message } = await runCase({ template });
      expect(message ?? 'inline.template: line 1: ', template).toMatch(/^inline\.template: line \d+: /);
    }
  });
});

describe('hashes and certificates', () => {
  test('a bcrypt hash verifies its password', async () => {
    const [user, hash] = (await textOf('{{ htpasswd "me" "pässword" }}')).split(':');
    expect([user, compareSync('pässword', hash)]).toEqual(['me', true]);
  });

  test('a signed certificate has its names, and verifies against its authority', async () => {
    const text = await textOf(`{{ $ca := genCA "ca" 30 }}{{ $ca.Cert }}|
      {{- (genSignedCertWithKey "db" (list "10.0.0.1" "::1") (list "db.example.org") 7 $ca (genPrivateKey "ecdsa")).Cert }}`);
    const [authority, leaf] = text.split('|').map((pem) => new X509Certificate(pem));
    expect([authority.ca, leaf.ca, leaf.checkIssued(authority), leaf.verify(authority.publicKey)]).toEqual([
      true,
      false,
      true,
      true,
    ]);
    expect([leaf.subject, leaf.subjectAltName]).toEqual([
      'CN=db',
      'DNS:db.example.org, IP Address:10.0.0.1, IP Address:0:0:0:0:0:0:0:1',
    ]);
    expect(Math.round((Date.parse(leaf.validTo) - Date.parse(leaf.validFrom)) / 86_400_000)).toBe(7);
  });
});

test.each([
  ['{{ regexMatch (print "(?i)" (repeat 1200 "[B-\\U0001e942]")) "a" }}', 'takes more than 2000000 steps'],
  ['{{ genSelfSignedCert "a" nil (concat (splitList "" (repeat 1001 "a"))) 1 }}', 'more than 1000 names'],
])('work that cannot be stopped is refused before it begins: %s', async (template, cause) => {
  expect(await failureOf(template)).toContain(cause);
});
