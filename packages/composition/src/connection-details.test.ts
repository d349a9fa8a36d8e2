import { expect, test } from 'vitest';
import { decideDetails } from './connection-details.ts';

const bytes = (texts) =>
  Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, Buffer.from(text)]));

test.each([
  { rule: 'drops a key that no template declares', awaited: [], want: [] },
  { rule: 'keeps a declared key whose source is missing', awaited: ['host'], isEdited: true, want: ['host'] },
  { rule: "keeps another manager's key", awaited: [], othersKeys: ['host'], want: ['host'] },
  { rule: 'keeps a key that a function drops for no known reason', want: ['host'] },
  { rule: 'drops a key that a function drops after an edit', isEdited: true, want: [] },
  { rule: 'keeps it while a resource is unready', isEdited: true, isComplete: false, want: ['host'] },
  { rule: 'drops a key that a function renames', rendered: { endpoint: 'db' }, want: ['endpoint'] },
])('$rule', ({ rendered = {}, want, ...given }) => {
  const usual = { published: bytes({ host: 'db' }), othersKeys: [], isEdited: false, isComplete: true };
  expect(Object.keys(decideDetails({ ...usual, ...given, rendered: bytes(rendered) }))).toEqual(want);
});
