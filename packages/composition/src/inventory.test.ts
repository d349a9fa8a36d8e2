import { ANNOTATION, refOf } from '@leafward/model';
import { expect, test } from 'vitest';
import { nextInventory } from './inventory.ts';
import { composite, NO_CHILDREN, resource } from './objects.fixture.ts';

const [a, b] = [resource('a'), resource('b')];
const write = (manifest, rest = {}) => ({ manifest, ...rest });
const obstacle = 'refused';
const restored = composite({}, { annotations: { [ANNOTATION.uid]: 'old' } });

test.for([
  ['lists what is about to be made', { writes: [write(a)] }, 'a'],
  ["sorts a pipeline's resources", { writes: [write(b), write(a)] }, 'a,b'],
  ['keeps the order of templates', { writes: [write(b), write(a)], sorted: false }, 'b,a'],
  ['keeps what is no longer wanted until it is gone', { owned: [a] }, 'a'],
  ['lists an object once', { writes: [write(a, { live: a })], owned: [a] }, 'a'],
  ['drops what is gone', { missing: [refOf(a)] }, ''],
  ['keeps what a backup has yet to bring', { composite: restored, missing: [refOf(a)] }, 'a'],
  ['leaves out what cannot be made', { writes: [write(a, { obstacle })] }, ''],
  ['keeps what exists and cannot be written', { writes: [write(b, { obstacle, live: a })] }, 'a'],
  [
    "keeps a wanted name that turned out to be another's",
    { writes: [write(a, { obstacle })], foreign: [a] },
    'a',
  ],
  ["drops another's object that is not wanted", { foreign: [a] }, ''],
])('the inventory %s', ([, given, names]) => {
  const children = { ...NO_CHILDREN, ...given };
  const refs = nextInventory({ composite: composite(), writes: [], sorted: true, ...given, children });
  expect(refs.map(({ name }) => name).join()).toBe(names);
});

test('the inventory of a namespaced composite names no namespace', () => {
  const writes = [write(resource('a', {}, { namespace: 'x' }))];
  const input = { composite: composite({}, { namespace: 'x' }), children: NO_CHILDREN, writes, sorted: true };
  expect(nextInventory(input)).toEqual([refOf(a)]);
});
