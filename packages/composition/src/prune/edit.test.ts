import { ANNOTATION } from '@leafward/model';
import { expect, test } from 'vitest';
import { composite, definition, OPEN_SPEC } from '../objects.fixture.ts';
import { nextRenderRecord, pendingEdit } from './edit.ts';
import { withOwnSpec } from './own-spec.ts';
import { MAX_RECORD_BYTES } from './records.ts';

// A history is a list of steps, each from one state of a composite and its XRD to the next.

const change = (state, spec, metadata = {}) => {
  const annotations = { ...state.composite.metadata.annotations, ...metadata.annotations };
  const next = JSON.parse(JSON.stringify({ ...state.composite.spec, ...spec }));
  return { ...state, composite: composite(next, { ...state.composite.metadata, ...metadata, annotations }) };
};
const write = (spec, metadata?) => (state) =>
  change(state, spec, { generation: state.composite.metadata.generation + 1, ...metadata });
/** The API server serves another spec, with no write. */
const read = (spec) => (state) => change(state, spec);
const annotate = (annotations) => (state) => change(state, {}, { annotations });
const xrd =
  (spec = OPEN_SPEC) =>
  (state) => ({
    ...state,
    definition: definition({ spec, generation: state.definition.xrd.metadata.generation + 1 }),
  });
const defaulting = (value) => xrd({ ...OPEN_SPEC, properties: { off: { type: 'boolean', default: value } } });
const dropsDb = xrd({ type: 'object', properties: { size: { type: 'integer' } } });
const dbIsOffByDefault = xrd({ ...OPEN_SPEC, properties: { db: { type: 'boolean', default: false } } });
const dropsKeep = xrd({
  ...OPEN_SPEC,
  properties: {
    disks: { type: 'array', items: { type: 'object', properties: { id: { type: 'integer' } } } },
  },
});
const claimed = (spec) => (state) => ({ ...state, claim: { metadata: { name: 'shop' }, spec } });
const pass =
  ({ patch, isEditDone = true } = {}) =>
  (state) => {
    const next = patch ? write(patch)(state) : state;
    const record = nextRenderRecord(state, { next: next.composite, isEditDone, dropped: [] });
    return annotate({ [ANNOTATION.rendered]: JSON.stringify(record) })(next);
  };
const fromParent = (...edits) => annotate({ [ANNOTATION.parentEdits]: JSON.stringify(edits) });

function pendingAfter(history, isNested = false) {
  const start = { definition: definition(), composite: composite({ db: true, size: 1 }), isNested };
  return pendingEdit(history.reduce((state, step) => step(state), start));
}

function editAfter(history, isNested) {
  const edit = pendingAfter(history, isNested);
  const fields = edit && Object.keys({ ...edit.before, ...edit.after });
  return fields?.filter((field) => edit.before[field] !== edit.after[field]).join() ?? 'nothing';
}

test.for([
  ['an edit', [pass(), write({ db: false })], 'db'],
  ['a removed field', [pass(), write({ db: undefined })], 'db'],
  ['two edits between passes', [pass(), write({ db: false }), write({ size: 2 })], 'db,size'],
  ['the later of two edits', [pass(), write({ db: false }), pass(), write({ size: 2 })], 'size'],
  [
    'an edit that a nested composite has yet to hear of',
    [pass(), write({ db: false }), pass({ isEditDone: false })],
    'db',
  ],
  [
    'an edit after the inventory was stored',
    [pass({ patch: { resourceRefs: [{}] } }), write({ db: false })],
    'db',
  ],
  ['a composite that never rendered', [write({ db: false })], 'nothing'],
  [
    'a composite of 0.1.0',
    [annotate({ [ANNOTATION.rendered]: 'apps-1a2b3c4' }), write({ db: false })],
    'nothing',
  ],
  ['a restored copy', [pass(), write({ db: false }, { uid: 'new' })], 'nothing'],
  [
    'a new claim',
    [pass(), write({ db: false }, { annotations: { [ANNOTATION.binding]: 'new' } })],
    'nothing',
  ],
  ['another Composition', [pass(), write({ compositionRef: { name: 'other' } })], 'nothing'],
  ["the Composition's own patch of the spec", [pass({ patch: { db: false } }), write({ size: 2 })], 'size'],
  ['a new default', [pass(), defaulting(true), write({ off: true, size: 2 })], 'size'],
  ['a field that the XRD drops', [pass(), dropsDb, write({ db: undefined, size: 2 })], 'size'],
  ['a change that no write made', [pass(), read({ db: undefined })], 'nothing'],
  [
    'a default that the claim stored before it was taken back',
    [pass(), defaulting(true), pass(), xrd(), pass(), write({ off: true })],
    'nothing',
  ],
  [
    'a field that the claim lost before the XRD was mended',
    [pass(), dropsDb, pass(), xrd(), pass(), write({ db: undefined })],
    'nothing',
  ],
  [
    'a lost field that the mended XRD gives a default',
    [pass(), dropsDb, pass(), dbIsOffByDefault, read({ db: false }), pass(), write({ size: 2 })],
    'size',
  ],
  [
    'what the claim lost to a schema that was never seen',
    [pass(), dropsDb, dbIsOffByDefault, claimed({ db: false, size: 1 }), pass(), write({ db: false })],
    'nothing',
  ],
  [
    'an edit after a schema that was never seen',
    [pass(), dropsDb, xrd(), claimed({ db: true, size: 1 }), pass(), write({ db: false })],
    'db',
  ],
  [
    'an edit of a field that the XRD dropped, and no write lost',
    [pass(), dropsDb, pass(), xrd(), pass(), write({ db: false })],
    'db',
  ],
  [
    'a default that changes',
    [pass(), defaulting(false), read({ off: false }), pass(), defaulting(true), pass(), write({ off: true })],
    'nothing',
  ],
  [
    'an edit away from a new default',
    [pass(), defaulting(false), read({ off: false }), pass(), write({ off: true })],
    'off',
  ],
  ['an edit beside a harmless one of the XRD', [pass(), xrd(), write({ db: false })], 'db'],
  [
    'an edit beside a schema that was never seen',
    [pass(), dropsDb, xrd(), write({ db: undefined })],
    'nothing',
  ],
  [
    'a spec past the limit',
    [write({ text: 'x'.repeat(MAX_RECORD_BYTES) }), pass(), write({ db: false })],
    'nothing',
  ],
  [
    'edits that claim to come from a parent',
    [pass(), fromParent({ id: 'a', changes: [{ path: ['db'] }] })],
    'nothing',
  ],
])('at the top, %s', ([, history, edited]) => {
  expect(editAfter(history, false)).toBe(edited);
});

test('what the XRD dropped within a list is no part of a later edit of that list', () => {
  const kept = write({ disks: [{ id: 1, keep: true }] });
  const edited = write({ disks: [{ id: 1 }, { id: 2 }] });
  expect(pendingAfter([kept, pass(), dropsKeep, pass(), xrd(), pass(), edited]).before.disks).toEqual([
    { id: 1 },
  ]);
});

const dropDb = { id: 'a', changes: [{ path: ['db'], before: true, after: false }] };
const resize = { id: 'b', changes: [{ path: ['size'], before: 1, after: 2 }] };
const rebind = { id: 'c', changes: [{ path: ['claimRef', 'name'], before: 'theirs', after: 'ours' }] };

test.for([
  ['a change of the spec by itself', [pass(), write({ db: false })], 'nothing'],
  [
    "a parent's edit beside another change",
    [pass(), write({ db: false, size: 2 }), fromParent(resize)],
    'size',
  ],
  ['two edits', [pass(), write({ db: false, size: 2 }), fromParent(dropDb, resize)], 'db,size'],
  ['an edit that was acted on', [pass(), fromParent(dropDb), pass(), fromParent(dropDb, resize)], 'size'],
  [
    'an edit in a restored copy',
    [pass(), write({ db: false }, { uid: 'new' }), fromParent(dropDb)],
    'nothing',
  ],
  ['an annotation that is no list of edits', [pass(), fromParent({ id: 1 })], 'nothing'],
])('beneath a parent, %s', ([, history, edited]) => {
  expect(editAfter(history, true)).toBe(edited);
});

test("a parent's edit cannot change whose composite is rendered", () => {
  const state = fromParent(rebind)(
    pass()({ definition: definition(), composite: composite(), isNested: true }),
  );
  expect(
    withOwnSpec(state.definition, state.composite, pendingEdit(state).before).spec.claimRef,
  ).toBeUndefined();
});

test('a pass that changes nothing stores the same record', () => {
  const settled = pass({ patch: { resourceRefs: [{}] } })({
    definition: definition(),
    composite: composite({ db: true }),
  });
  expect(pass()(settled)).toEqual(settled);
});
