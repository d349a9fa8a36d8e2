import { firstValueFrom, from, toArray } from 'rxjs';
import { expect, test } from 'vitest';
import { lastLooks } from './last-looks.ts';

const edited = (look, uid = 'a') => ({ object: { metadata: { uid }, look }, deleted: false });
const seen = (look, uid?) => ({ ...edited(look, uid), deleted: true });
const missed = (look, uid?) => ({ ...seen(look, uid), missedAfter: 0 });

test.each([
  ['an edit is no last look', [edited('new')], []],
  ['an old copy is better than none', [missed('old')], ['old']],
  ['the true one follows an old copy', [missed('old'), seen('new')], ['old', 'new']],
  ['an old copy does not follow the true one', [seen('new'), missed('old')], ['new']],
  ["a namesake's deletion hides nothing", [seen('new', 'b'), missed('old')], ['new', 'old']],
])('%s', async (_, changes, want) => {
  const objects = await firstValueFrom(from(changes).pipe(lastLooks(), toArray()));
  expect(objects.map(({ look }) => look)).toEqual(want);
});
