import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatRanges, inRanges } from '../providers/vault/ranges.ts';
import { Secrets } from '../runtime/secrets.ts';
import { encodePath } from './http.ts';
import { markIn, withMark } from './mark.ts';

const check = (property) => fc.assert(property, { seed: 1 });
const textOf = (...pieces) => fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''));

test('no description can pass for a mark', () => {
  const text = textOf('[leafward: ', 'claim/b/x', ']', '[', ' ', '\n');
  check(fc.property(text, (description) => markIn(withMark(description, 'claim/a/x')) === 'claim/a/x'));
});

test('a path is refused, or comes through a URL as it was', () => {
  check(
    fc.property(textOf('a', '.', '/', '%2e', '?', '#', '\\', ' ', 'é', '\n'), (path) => {
      let encoded;
      try {
        encoded = encodePath(path);
      } catch (error) {
        return error.message.includes('segment');
      }
      return decodeURIComponent(new URL(`http://host/base/${encoded}`).pathname) === `/base/${path}`;
    }),
  );
});

test('ranges hold exactly their versions', () => {
  expect(formatRanges([7, 1, 2, 3])).toBe('1-3,7');
  const version = fc.integer({ min: 1, max: 30 });
  check(
    fc.property(
      fc.uniqueArray(version),
      version,
      (all, one) => inRanges(formatRanges(all), one) === all.includes(one),
    ),
  );
});

test('a service that repeats a secret value is not quoted', () => {
  const secrets = new Secrets();
  secrets.conceal({ credential: 'hunter2' });
  const generated = secrets.generate('key');
  expect(secrets.redact(`bad token hunter2 for ${generated}`)).toBe('bad token [redacted] for [redacted]');
});
