import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatComment, parseComment } from './comment.ts';

test('any role comes through the note of an archive, and none can pass for a mark', () => {
  const piece = fc.constantFrom('a', ',', '+', '%', ']', ' ', 'é', '[leafward: claim/b/x]', '[leafward-new]');
  const role = fc.array(piece, { minLength: 1 }).map((pieces) => pieces.join(''));
  const grants = fc.uniqueArray(fc.record({ role, grantable: fc.boolean() }), { selector: (it) => it.role });
  fc.assert(
    fc.property(grants, fc.boolean(), (revoked, isNew) => {
      const comment = { text: 'Ours', mark: 'claim/a/x@1.2', isNew, revoked };
      expect(parseComment(formatComment(comment))).toEqual(comment);
    }),
    { seed: 1 },
  );
});
