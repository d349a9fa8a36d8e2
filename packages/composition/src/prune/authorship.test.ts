import { CLAIM_MANAGER } from '@leafward/model';
import { expect, test } from 'vitest';
import { authoredPartOf } from './authorship.ts';
import { changesBetween } from './own-spec.ts';

const source = (spec, fields?, manager = 'kubectl') => ({
  object: { spec },
  managers: fields ? [{ manager, fieldsV1: { 'f:spec': fields } }] : [],
});
const BEFORE = { db: true, tags: { a: 1 } };
const OWNED = { 'f:db': {}, 'f:tags': { 'f:a': {} } };
const OFF = { ...BEFORE, off: true };
const OWNED_OFF = { ...OWNED, 'f:off': {} };
const NO_DB = { tags: { a: 1 } };
const TAGGED = { db: true, tags: { a: 1, b: 2 } };
const passedDown = source(OFF, OWNED_OFF, CLAIM_MANAGER);

test.for([
  ['a field that someone added', OFF, [source(OFF, OWNED_OFF)], 'off'],
  ['a field that someone added to the claim', OFF, [passedDown, source(OFF, OWNED_OFF)], 'off'],
  ['a field that nobody set', OFF, [source(OFF, OWNED)], ''],
  ['a default that the claim passed down', OFF, [passedDown, source(OFF, OWNED)], ''],
  ['a default that has been taken off the claim', OFF, [passedDown, source(BEFORE, OWNED)], ''],
  ['a field added to the composite itself', OFF, [source(OFF, OWNED_OFF), source(BEFORE, OWNED)], 'off'],
  ['an edit beside a default', { ...OFF, db: false }, [source(OFF, OWNED)], 'db'],
  ['a field that someone removed', NO_DB, [source(NO_DB, { 'f:tags': { 'f:a': {} } })], 'db'],
  ['a field that went although it is still set', NO_DB, [source(NO_DB, OWNED)], ''],
  ['a field that the claim has got back', NO_DB, [source(NO_DB), source(BEFORE, OWNED)], ''],
  ['a default within a map', TAGGED, [source(TAGGED, OWNED)], ''],
  ['a key of a map that was set empty, or is atomic', TAGGED, [source(TAGGED, { 'f:tags': {} })], ''],
  ['a new field of an object without a record', OFF, [source(OFF)], ''],
])('of %s, the edit is what a person did', ([, after, [composite, claim], want]) => {
  const edit = authoredPartOf({ id: 'a', before: BEFORE, after }, { composite, claim });
  expect(
    changesBetween(edit.before, edit.after)
      .map(({ path }) => path.join('.'))
      .join(),
  ).toBe(want);
});
