import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Sharing } from './sharing.ts';

const composed = (name, template, spec) => ({
  metadata: { name, annotations: { 'crossplane.io/composition-resource-name': template } },
  spec,
});

test('the objects of one template keep their equal parts once', () => {
  const sharing = new Sharing();
  const [first, other, second] = [
    composed('a', 'db', { owner: 'a', parameters: { ssl: 'on' } }),
    composed('b', 'bucket', { parameters: { acl: 'private' } }),
    composed('c', 'db', { owner: 'c', parameters: { ssl: 'on' } }),
  ];
  for (const object of [first, other, second]) sharing.share(object);
  expect(second.spec.parameters).toBe(first.spec.parameters);
  expect(second.spec.owner).toBe('c');
});

test('a new version shares with the one before it, and keeps its own metadata', () => {
  const [before, after] = [0, 1].map(() => composed('a', 'db', { owner: { name: 'a' } }));
  const { metadata } = after;
  new Sharing().share(after, before);
  expect(after.spec).toBe(before.spec);
  expect(after.metadata).toBe(metadata);
});

test('sharing changes no value', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, '0', '', false),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('0', 'length', '__proto__'), tie('value')),
    ),
  }));
  const property = fc.property(fc.array(value, { minLength: 2 }), (specs) => {
    const text = JSON.stringify(specs.map((spec) => composed('a', 'db', spec)));
    const objects = JSON.parse(text);
    const sharing = new Sharing();
    for (const object of objects) sharing.share(object, objects[0]);
    expect(objects).toEqual(JSON.parse(text));
  });
  fc.assert(property, { seed: 21, numRuns: 300 });
});
