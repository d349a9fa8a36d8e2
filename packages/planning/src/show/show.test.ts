import picocolors from 'picocolors';
import { expect, test } from 'vitest';
import { documentOf } from '../document.ts';
import { failureOf } from '../fail-on.ts';
import { grouped } from '../report/groups.ts';
import { toMarkdown } from './markdown.ts';
import { progressBar } from './progress.ts';
import { toText } from './text.ts';

const ENDPOINT = { context: 'test', server: 'https://127.0.0.1' };
const ref = (kind, name) => ({ apiVersion: 'example.org/v1', kind, name });
const tree = (name, outcome, after) => ({
  names: [],
  tree: {
    object: ref('App', name),
    engine: 'Leafward',
    changes: [
      {
        outcome,
        object: ref('Thing', `${name}-1`),
        resource: 'db',
        fields: [{ field: 'spec.x', action: 'add', after }],
      },
    ],
  },
});
const planOf = (trees, more = {}) => documentOf(ENDPOINT, { groups: grouped(trees), ...more });

test('trees that differ only in their names are one group, and what is destroyed comes first', () => {
  const { groups, summary } = planOf([
    tree('shop', 'changed', 'shop.internal'),
    tree('blog', 'changed', 'blog.internal'),
    tree('wiki', 'changed', 'other'),
    tree('news', 'destroyed', 1),
  ]);
  expect(groups.map(({ composites }) => composites.map(({ object }) => object.name))).toEqual([
    ['news'],
    ['shop', 'blog'],
    ['wiki'],
  ]);
  expect(summary).toEqual({ destroyed: 1, changed: 3 });
});

test("users' text stays text, in Markdown and on a terminal", () => {
  const text = '```\n@team <img src=x> [a](b) \x1b[2J\n````';
  const plan = planOf([tree(text, 'changed', text)], { warnings: [text] });
  const outsideCode = toMarkdown(plan)
    .replace(/^```diff\n.*?\n```$/gms, '')
    .replace(/(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
  expect(outsideCode).not.toMatch(/[@<[`]/);
  expect(toText(plan, picocolors.createColors(false)).join('')).not.toContain('\x1b');
});

test('a comment fits on GitHub, and says what it leaves out', () => {
  const trees = Array.from({ length: 2_000 }, (_, i) =>
    tree(`app${i}`, i === 1_999 ? 'destroyed' : 'changed', i),
  );
  const comment = toMarkdown(planOf(trees));
  expect(comment.length).toBeLessThan(65_536);
  expect(comment).toMatch(/- destroyed.*more lines do not fit/s);
});

test.each([
  [{ changed: 1 }, [], ['destroy'], undefined],
  [{ withheld: 1 }, [], ['change'], '--fail-on change: 1 withheld'],
  [{ withheld: 1 }, [], ['destroy', 'withhold'], '--fail-on withhold: 1 withheld'],
  [{ archived: 2 }, [], ['refuse', 'destroy'], '--fail-on destroy: 2 archived'],
  [{}, ['a gap'], ['destroy'], '--fail-on: the plan is incomplete'],
  [{ destroyed: 1 }, ['a gap'], [], undefined],
])('%j with the gaps %j under --fail-on %j', (summary, incomplete, checks, want) => {
  expect(failureOf({ ...planOf([]), summary, incomplete }, checks)).toBe(want);
});

test.each([
  [true, '--fail-on destroy: 1 torn down after a grace'],
  [undefined, undefined],
])('a release with a grace %s under --fail-on destroy', (hasGrace, want) => {
  const objects = [{ outcome: 'released', object: ref('XApp', 'shop'), hasGrace }];
  expect(failureOf(planOf([], { objects }), ['destroy'])).toBe(want);
});

test.each([
  [true, 1_000, 102],
  [true, 10, 0],
  [false, 1_000, 0],
])('with a terminal %s and %i composites, the bar is written %i times', (isTTY, total, want) => {
  const frames = [];
  const bar = progressBar({ isTTY, write: (text) => frames.push(text) });
  for (let done = 1; done <= total; done++) bar.show(done, total);
  bar.clear();
  expect(frames).toHaveLength(want);
});
