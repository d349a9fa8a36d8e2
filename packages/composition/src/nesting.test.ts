import { expect, test } from 'vitest';
import { nestingProblem } from './nesting.ts';

const above = (length) =>
  Array.from({ length }, (_, level) => ({
    kind: 'XLayer',
    metadata: { name: `layer-${level}` },
    spec: { compositionRef: { name: `composition-${level}` } },
  }));

test('composites nest 16 deep, and the 17th is refused', () => {
  expect(nestingProblem(above(15), 'leaf')).toBeUndefined();
  expect(nestingProblem(above(16), 'leaf')).toContain('nested more than 16 deep');
});

test('a Composition may not come again beneath itself', () => {
  expect(nestingProblem(above(3), 'composition-1')).toContain('composes itself: XLayer layer-1');
});
