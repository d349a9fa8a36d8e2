import { expect, test } from 'vitest';
import { decideRemoval, decideSync } from './decide.ts';

const wanted = { name: 'db', location: {}, owner: 'claim/a/shop' };
const recorded = { ...wanted, id: '1' };
const ours = { id: '1', owner: wanted.owner, upToDate: true };
const refusal = (text) => ({ refusal: expect.stringContaining(text) });
const only =
  (...actions) =>
  (action) =>
    actions.includes(action);

test.each([
  { rule: 'creates what is missing', given: { seen: undefined }, want: 'create' },
  { rule: 'leaves alone what matches', given: {}, want: 'settled' },
  { rule: 'repairs drift', given: { seen: { ...ours, upToDate: false } }, want: 'update' },
  {
    rule: 'takes up its archived thing',
    given: { recorded: undefined, seen: { ...ours, archived: true } },
    want: 'unarchive',
  },
  {
    rule: 'knows its thing by ID once the mark is wiped',
    given: { seen: { id: '1', upToDate: false } },
    want: 'update',
  },
  {
    rule: 'refuses an unmarked namesake',
    given: { seen: { id: '2', upToDate: true } },
    want: refusal('did not make it'),
  },
  {
    rule: 'adopts that where allowed',
    given: { adoptUnmarked: true, seen: { id: '2', upToDate: false } },
    want: 'update',
  },
  {
    rule: "never adopts another's, whatever its ID",
    given: { adoptUnmarked: true, seen: { ...ours, owner: 'claim/b/shop' } },
    want: refusal('belongs to claim/b/shop'),
  },
  {
    rule: 'carries the mark over to a new owner',
    given: { wanted: { ...wanted, owner: 'claim/a/store' }, seen: { ...ours, upToDate: false } },
    want: 'update',
  },
  {
    rule: 'does not create without Create',
    given: { seen: undefined, allows: only('Observe') },
    want: refusal('Create'),
  },
  {
    rule: 'does not update without Update',
    given: { seen: { ...ours, archived: true }, allows: only('Observe') },
    want: 'settled',
  },
  { rule: 'does nothing without Observe', given: { allows: only('Create') }, want: refusal('Observe') },
])('sync $rule', ({ given, want }) => {
  const facts = {
    wanted,
    recorded,
    seen: ours,
    adoptUnmarked: false,
    canUnarchive: true,
    allows: () => true,
  };
  expect(decideSync({ ...facts, ...given })).toEqual(want);
});

test.each([
  { rule: 'doubts an absence', fate: 'destroyed', seen: undefined, want: 'confirmAbsent' },
  {
    rule: 'deletes an archived thing too',
    fate: 'destroyed',
    seen: { ...ours, archived: true },
    want: 'delete',
  },
  { rule: 'archives', fate: 'archived', seen: ours, want: 'archive' },
  { rule: 'does not archive twice', fate: 'archived', seen: { ...ours, archived: true }, want: 'archived' },
  { rule: 'spares an unmarked namesake', fate: 'destroyed', seen: { id: '2' }, want: 'leave' },
  { rule: "spares another's", fate: 'destroyed', seen: { ...ours, owner: 'claim/b/shop' }, want: 'leave' },
])('removal $rule', ({ fate, seen, want }) => {
  expect(decideRemoval(fate, recorded, wanted.owner, seen)).toBe(want);
});
