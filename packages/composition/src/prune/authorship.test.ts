import { expect, test } from 'vitest';
import { authoredPartOf } from './authorship.ts';
import { changesBetween } from './own-spec.ts';

const source = (spec, fields?) => ({
  object: { spec },
  managers: fields ? [{ fieldsV1: { 'f:spec': fields } }] : [],
});
const BEFORE = { db: true, tags: { a: 1 } };
const OWNED = { 'f:db': {}, 'f:tags': { 'f:a': {} } };
const OFF = { ...BEFORE, off: true };
const OWNED_OFF = { ...OWNED, 'f:off': {} };
const NO_DB = { tags: { a: 1 } };
const TAGGED = { db: true, tags: { a: 1, b: 2 } };

test.for([
  ['a field that someone added', OFF, [source(OFF, OWNED_OFF)], 'off'],
  ['a field that nobody set', OFF, [source(OFF, OWNED)], ''],
  ['a default that the claim passed down', OFF, [source(OFF, OWNED), source(OFF, OWNED_OFF)], ''],
  ['a field added to the composite itself', OFF, [source(BEFORE, OWNED), source(OFF, OWNED_OFF)], 'off'],
  ['an edit beside a default', { ...OFF, db: false }, [source(OFF, OWNED)], 'db'],
  ['a field that someone removed', NO_DB, [source(NO_DB, { 'f:tags': { 'f:a': {} } })], 'db'],
  ['a field that went although it is still set', NO_DB, [source(NO_DB, OWNED)], ''],
  ['a default within a map', TAGGED, [source(TAGGED, OWNED)], ''],
  ['a key of an atomic map', TAGGED, [source(TAGGED, { 'f:db': {}, 'f:tags': {} })], 'tags.b'],
  ['an object without a record', OFF, [source(OFF)], 'off'],
])('of %s, the edit is what a person did', ([, after, sources, want]) => {
  const edit = authoredPartOf({ id: 'a', before: BEFORE, after }, sources);
  expect(
    changesBetween(edit.before, edit.after)
      .map(({ path }) => path.join('.'))
      .join(),
  ).toBe(want);
});
