import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readManifests } from './manifests.ts';

const dir = mkdtempSync(join(tmpdir(), 'leafward-yaml-'));
afterAll(() => rmSync(dir, { recursive: true }));

function read(content) {
  const file = join(dir, 'in.yaml');
  writeFileSync(file, content);
  return readManifests(file);
}

const objectsOf = (content) => read(content).map(({ object }) => object);
const CLEAN = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  text: |\n    one\n    two\n';
const OBJECT = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data: { text: 'one\ntwo\n' } };

test.each([
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['a byte-order mark', `\ufeff${CLEAN}`],
  ['empty documents', `---\n# nothing\n---\n${CLEAN}---\n\n---\n`],
  ['a byte-order mark in a later document', `# first\r\n---\r\n\ufeff${CLEAN}`],
  ['a List in a List', JSON.stringify({ kind: 'List', items: [{ kind: 'List', items: [OBJECT] }] })],
  ['JSON with tabs', JSON.stringify(OBJECT, null, '\t')],
  ['a List', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [OBJECT] })],
])('%s makes no difference', (_, content) => {
  expect(objectsOf(content)).toEqual([OBJECT]);
});

test.each([0, 2])('JSON objects in a row, indented by %i, are documents', (indent) => {
  expect(objectsOf(`${JSON.stringify(OBJECT, null, indent)}\n`.repeat(2))).toEqual([OBJECT, OBJECT]);
});

test('a field knows its line, and a missing one that of its parent', () => {
  const [, second] = read(
    `${CLEAN}---\napiVersion: v1\nkind: K\nspec:\n  list:\n  - a: 1\n  - b: [x]\n    c: 2\n`,
  );
  const lines = [[], ['spec', 'list', 1, 'c'], ['spec', 'list', 0, 'absent'], ['spec', 'list', 9]].map(
    second.where,
  );
  expect(lines.map((where) => where.split(':').at(-1))).toEqual(['10', '16', '14', '13']);
});

const levels = (line) =>
  `l0: &l0 [x]\n${Array.from({ length: 200 }, (_, n) => line(`l${n + 1}`, `*l${n}`)).join('\n')}`;

test.each([
  ['bad indentation', 'a:\n  b: 1\n c: 2\n', /in\.yaml:3: bad indentation/],
  ['a missing kind', `${CLEAN}---\napiVersion: v1\n`, /in\.yaml:10: kind: is required/],
  [
    'a label that is no string',
    'apiVersion: v1\nkind: K\nmetadata:\n  labels:\n    a: no\n',
    /:5: metadata.labels.a: must be a string/,
  ],
  ['an unrendered template', `${CLEAN}---\na: {{ .Values.a }}\n`, /:10: .*template/],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), /is not UTF-8 text/],
  [
    'aliases that multiply',
    levels((name, alias) => `${name}: &${name} [${alias}, ${alias}]`),
    /more than 2000000 values/,
  ],
  ['aliases that nest', levels((name, alias) => `${name}: &${name} [${alias}]`), /deeper than 100/],
  ['an alias inside its anchor', 'a: &a [*a]\n', /:1: the alias \*a/],
  ['deep nesting', '['.repeat(100_000), /nesting exceeded/],
  ['a huge file', Buffer.alloc(17 * 2 ** 20, 'a'), /larger than 16 MiB/],
])('%s is refused with its cause', (_, content, message) => {
  expect(() => read(content)).toThrow(message);
});

test('a message does not quote the file', () => {
  expect(() => read('password: hunter2\n  oops: 1\n')).toThrow(/^(?!.*hunter2)/s);
});

test.each([
  ['a Markdown fence', `\`\`\`yaml\n${CLEAN}\`\`\`\n`, /:1: a Markdown code fence/],
  ['a closing fence', `${CLEAN}\`\`\`\n`, /:9: a Markdown code fence/],
  ['prose and a fence', `Try this:\n\nIt works.\n\n~~~\n${CLEAN}~~~\n`, /:5: a Markdown code fence/],
  ['no-break spaces throughout', CLEAN.replaceAll(' ', '\u00a0'), /:1: a no-break space \(U\+00A0\)/],
  ['a no-break space as indentation', CLEAN.replace('  name', '\u00a0\u00a0name'), /:4: a no-break space/],
  ['a no-break space behind a colon', CLEAN.replace('kind: ', 'kind:\u00a0'), /:2: a no-break space/],
  ['the same where it still parses', CLEAN.replace('name: ', 'name:\u00a0'), /:4: a no-break space/],
  ['a no-break space behind a dash', `${CLEAN}list:\n-\u00a0a\n`, /:10: a no-break space/],
  ['a no-break space at the end', CLEAN.replace('Map', 'Map\u00a0'), /:2: a no-break space/],
  ['a no-break space in a list', `${CLEAN}list: [a,\u00a0b]\n`, /:9: a no-break space/],
  [
    'a zero-width space',
    CLEAN.replace('data:\n  t', '\u200bdata:\n  t').replace('meta\u200b', 'meta'),
    /:5: an invisible character \(U\+200B\)/,
  ],
  [
    'a dash from a word processor',
    `${CLEAN}list:\n  \u2013 a\n`,
    /:10: a list item begins with "-", not with U\+2013/,
  ],
  ['a merge conflict', `${CLEAN}<<<<<<< ours\na: 1\n=======\n`, /:9: a merge conflict/],
])('%s is named as the cause', (_, content, message) => {
  expect(() => read(content)).toThrow(message);
});

test('inside text, a no-break space or a fence is text', () => {
  const data = `data:\n  a: 10\u00a0km\n  b: "\u00a0"\n  c: |\n    \u00a0x:\u00a0\n    \`\`\`\n    \u2022 y\n  d: e # f\u00a0\n`;
  const [object] = objectsOf(`apiVersion: v1\nkind: ConfigMap\n${data}`);
  expect(object.data).toEqual({ a: '10\u00a0km', b: '\u00a0', c: '\u00a0x:\u00a0\n```\n\u2022 y\n', d: 'e' });
});
