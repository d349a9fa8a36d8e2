import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cardsIn, fold, MAX_CARDS, partsIn, standsFor } from './fold.ts';
import { draw } from './layout.ts';

const part = (key, kind, children = []) => ({ key, object: { kind, name: key }, children });
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const many = (count, prefix, kind = prefix) => times(count, (i) => part(`${prefix}${i}`, kind));
const claimOf = (children) => part('claim', 'Claim', [part('composite', 'Composite', children)]);
const shapeOf = (root, edges = []) =>
  cardsIn(fold({ root, edges })).map(({ type, dots }) => `${type} ${dots.length}`);

test.each([
  ['a small tree is not folded', claimOf(many(3, 'a')), [], ['card 0', 'card 0', 'card 0']],
  [
    'siblings are stacked by kind',
    claimOf([...many(250, 'a'), ...many(250, 'b')]),
    [],
    ['stack 250', 'stack 250'],
  ],
  [
    'one that the others need stays apart from its kind',
    claimOf(many(500, 'a')),
    times(499, (i) => ({ from: `a${i + 1}`, to: 'a0' })),
    ['card 0', 'stack 499'],
  ],
  [
    'nested composites are closed when stacks are not enough',
    claimOf(times(20, (i) => part(`x${i}`, `X${i}`, [...many(12, `a${i}-`), ...many(12, `b${i}-`)]))),
    [],
    times(20, () => 'card 24'),
  ],
  ['many kinds share a stack', claimOf(times(500, (i) => part(`a${i}`, `K${i % 100}`))), [], ['stack 500']],
])('%s', (_, root, edges, shape) => {
  expect(shapeOf(root, edges)).toEqual(shape);
  expect(shape.length).toBeLessThanOrEqual(MAX_CARDS);
});

/** Each object has an earlier one as its owner. Edges may form cycles. */
const pictures = fc
  .record({
    objects: fc.array(fc.tuple(fc.nat(5), fc.nat(3)), { maxLength: 80, size: 'max' }),
    pairs: fc.array(fc.tuple(fc.nat(80), fc.nat(80)), { maxLength: 60, size: 'max' }),
  })
  .map(({ objects, pairs }) => {
    const parts = [part('0', 'Root')];
    for (const [owner, kind] of objects) {
      const child = part(String(parts.length), `K${kind}`);
      parts[owner % parts.length].children.push(child);
      parts.push(child);
    }
    return { root: parts[0], edges: pairs.map(([from, to]) => ({ from: String(from), to: String(to) })) };
  });

const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

test('no card covers another or lies outside the drawing, and each object is drawn once', () => {
  fc.assert(
    fc.property(pictures, (picture) => {
      const { placed, width, height, routes } = draw(fold(picture));
      const cards = placed.filter(({ item }) => item.type !== 'box');
      expect(cards.filter((a) => cards.some((b) => a !== b && overlap(a, b)))).toEqual([]);
      const isInside = (it) =>
        it.x >= 0 && it.y >= 0 && it.x + it.width <= width && it.y + it.height <= height;
      expect(placed.filter((it) => !isInside(it))).toEqual([]);
      expect(routes.filter(({ points }) => points.length < 2)).toEqual([]);
      const parts = new Map(partsIn(picture.root).map((it) => [it.key, it]));
      const drawn = placed.flatMap(({ item }) => [
        ...(item.type === 'stack' ? [] : [item.id]),
        ...(item.dots ?? []).flatMap((dot) => standsFor(item, parts.get(dot)).map(({ key }) => key)),
      ]);
      expect(drawn.sort()).toEqual([...parts.keys()].sort());
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a chain of 500 runs from the top down', () => {
  const edges = times(499, (i) => ({ from: `a${i}`, to: `a${i + 1}` }));
  const { placed } = draw(fold({ root: claimOf(many(500, 'a')), edges }));
  const order = placed.toSorted((a, b) => a.y - b.y).map(({ item }) => item.id);
  expect(order).toEqual(['claim', 'composite', ...times(500, (i) => `a${i}`)]);
});
