import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './paths.ts';

const pagesIn = (folder, options) =>
  readdirSync(join(ROOT, folder), options)
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

const PAGES = [
  ...pagesIn('.'),
  ...['docs', 'examples', 'deploy'].flatMap((folder) => pagesIn(folder, { recursive: true })),
];

const proseOf = (file) => readFileSync(file, 'utf8').replace(/^ *```[\s\S]*?^ *```$/gm, '');

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (file) =>
  [...proseOf(file).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const relativeLinksOf = (file) =>
  [...proseOf(file).matchAll(/\]\(([^)\s]+)\)/g)]
    .map(([, link]) => link)
    .filter((link) => !/^\w+:/.test(link));

function resolves(file, link) {
  const [path, anchor] = link.split('#');
  const target = path ? resolve(dirname(file), path) : file;
  return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
}

test.each(PAGES)('every relative link and anchor in %s resolves', (page) => {
  const file = join(ROOT, page);
  expect(relativeLinksOf(file).filter((link) => !resolves(file, link))).toEqual([]);
});

test('the README links to every page of the manual', () => {
  expect(relativeLinksOf(join(ROOT, 'README.md'))).toEqual(expect.arrayContaining(pagesIn('docs')));
});
