import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SetMap } from './set-map.ts';

test('each key has the values that were added and not deleted, in that order', () => {
  const step = fc.tuple(fc.constantFrom('add', 'delete', 'take'), fc.nat(1), fc.nat(2));
  const property = fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
    const map = new SetMap();
    const plain = [new Set(), new Set()];
    for (const [action, key, value] of steps) {
      map[action](key, value);
      plain[key][action === 'take' ? 'clear' : action](value);
      expect([...map.get(key)]).toEqual([...plain[key]]);
    }
  });
  fc.assert(property, { seed: 21 });
});
