import { expect, test } from 'vitest';
import { checkNesting } from './ancestry.ts';

const above = (length) =>
  Array.from({ length }, (_, level) => ({
    kind: 'XLayer',
    metadata: { name: `layer-${level}` },
    spec: { compositionRef: { name: `composition-${level}` } },
  }));

test('composites nest 16 deep, and the 17th is refused', () => {
  expect(() => checkNesting(above(15), 'leaf')).not.toThrow();
  expect(() => checkNesting(above(16), 'leaf')).toThrow('nested more than 16 deep');
});
