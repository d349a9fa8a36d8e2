import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '@leafward/model';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { archiveOf, type NewEntry } from './archive.ts';
import { fileEntry } from './assemble.ts';
import { makeMountPoint } from './root.ts';
import { unpack } from './unpack.ts';

const file = (name: string, text = name) => fileEntry(name, text);
const folder = (name: string, mode = 0o755): NewEntry => ({
  ...fileEntry(name, '', mode),
  type: 'directory',
});
const link = (name: string, linkname: string, type: 'symlink' | 'link' = 'symlink'): NewEntry => ({
  ...file(name, ''),
  type,
  linkname,
});

function tempDir(): string {
  const dir = mkdtempSync(join(tmpdir(), 'leafward-unpack-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

const unpackIn = (root: string, layers: NewEntry[][]) =>
  unpack(
    layers.map((entries) => () => archiveOf(entries)),
    root,
  );

/** Each file with its text, and each link with its target. */
const filesIn = (dir: string, prefix = ''): string[] =>
  readdirSync(dir).flatMap((name) => {
    const [place, path] = [join(dir, name), prefix + name];
    if (lstatSync(place).isDirectory()) return filesIn(place, `${path}/`);
    return lstatSync(place).isFile() ? `${path}=${readFileSync(place)}` : `${path}->${readlinkSync(place)}`;
  });

test.each<{ rule: string; layers: NewEntry[][]; want: string[] }>([
  { rule: 'a later file wins', layers: [[file('a', '1')], [file('./a', '2')]], want: ['a=2'] },
  { rule: 'a whiteout hides a folder', layers: [[file('d/a'), file('b')], [file('.wh.d')]], want: ['b=b'] },
  {
    rule: 'an opaque folder keeps only its own layer, in any order',
    layers: [
      [file('d/old'), file('d/e/old')],
      [file('d/e/new', '1'), file('d/.wh..wh..opq')],
    ],
    want: ['d/e/new=1'],
  },
  {
    rule: 'a link to a folder is followed inside the image',
    layers: [
      [link('lib', '/usr/lib'), link('up', '../../..')],
      [file('lib/a', '1'), file('up/b', '2')],
    ],
    want: ['b=2', 'lib->/usr/lib', 'up->../../..', 'usr/lib/a=1'],
  },
  {
    rule: 'a file replaces a link',
    layers: [[file('a'), link('b', 'a')], [file('b')]],
    want: ['a=a', 'b=b'],
  },
  {
    rule: 'a file replaces one name of a hard link',
    layers: [[file('a'), link('b', 'a', 'link')], [file('a', 'new')]],
    want: ['a=new', 'b=a'],
  },
])('$rule', async ({ layers, want }) => {
  const root = tempDir();
  await unpackIn(root, layers);
  expect(filesIn(root)).toEqual(want);
});

test.each<[string, NewEntry[]]>([
  ['leaves the folder', [file('../a')]],
  ['leaves the folder', [link('a', '../b', 'link')]],
  ['leaves its folder', [file('d/.wh...')]],
  ['loop of links', [link('a', 'a'), file('a/b')]],
  ['does not have', [link('a', 'b', 'link')]],
  ['beneath a file', [file('a'), file('a/b')]],
])('an image is refused when a path %s', async (message, entries) => {
  await expect(unpackIn(join(tempDir(), 'root'), [entries])).rejects.toThrow(message);
});

test('nothing is setuid, and the empty folders that anyone may write are named', async () => {
  const root = tempDir();
  const entries = [
    fileEntry('su', '', 0o4755),
    folder('work', 0o777),
    folder('full', 0o777),
    file('full/a'),
    folder('etc'),
  ];
  expect(await unpackIn(root, [entries])).toEqual(['/work']);
  expect(lstatSync(join(root, 'su')).mode & 0o7100).toBe(0o100);
});

test('whatever its paths and links, an image touches nothing outside its folder', async () => {
  const dir = tempDir();
  const [root, outside] = [join(dir, 'x/y/z/root'), join(dir, 'x/y/z/a')];
  mkdirSync(outside, { recursive: true });
  writeFileSync(join(outside, 'b'), 'mine');
  const part = fc.constantFrom('a', 'b', 'a', 'b', '..', '.wh.a', '.wh.b', '.wh..wh..opq');
  const path = fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'));
  const target = fc.oneof(path, fc.constantFrom(outside, join(outside, 'b'), '../a', '../a/b'));
  const entry = fc.oneof(
    path.map((name) => file(name)),
    path.map((name) => folder(name)),
    fc.tuple(path, target, fc.constantFrom('symlink', 'symlink', 'link')).map((args) => link(...args)),
  );
  const layers = fc.array(fc.array(entry, { maxLength: 4 }), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(layers, path, async (given, mount) => {
    await unpackIn(root, given)
      .then(() => makeMountPoint(root, mount, 'file'))
      .catch((error) => expect(error).toBeInstanceOf(UserError));
    rmSync(root, { recursive: true });
    expect(filesIn(dir)).toEqual(['x/y/z/a/b=mine']);
    expect(lstatSync(join(outside, 'b')).nlink).toBe(1);
  });
  await fc.assert(property, { seed: 16, numRuns: 400 });
});

test.runIf(process.platform === 'linux')(
  "an earlier run's mount points give way, and the image's own files do not",
  async () => {
    const root = tempDir();
    await unpackIn(root, [[folder('empty', 0o1777), file('blank', '')]]);
    const isFileAfter = (path: string, type: 'file' | 'folder') =>
      lstatSync(join(root, makeMountPoint(root, path, type))).isFile();
    expect(isFileAfter('/etc/ca', 'folder')).toBe(false);
    expect(isFileAfter('/etc/ca', 'file')).toBe(true);
    expect(isFileAfter('/etc/ca/ca.crt', 'file')).toBe(true);
    expect(isFileAfter('/etc/ca', 'file')).toBe(true);
    expect(isFileAfter('/etc/ca', 'folder')).toBe(false);
    expect(isFileAfter('/empty', 'file')).toBe(false);
    expect(() => isFileAfter('/blank', 'folder')).toThrow('is a file');
  },
);
