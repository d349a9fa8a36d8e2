import { holdsOn, isProtected, neededBecause, neededThrough } from '@leafward/model';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decideMarks } from './decide.ts';

const main = { setsInUseLabel: true };
const shard = { shard: 'a', setsInUseLabel: false };
const plain = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'x', uid: 'uid-1', resourceVersion: '1' },
};

const wanting = (marks) => new Map(marks.map((mark) => [mark, sum(new Set([`because ${mark}`]))]));
const sum = (causes, kind = 'Cause.example.org') => ({ causes, kinds: new Set([kind]) });
const decide = (object, wanted, rest) =>
  decideMarks({ object, wanted, marker: main, isOurs: true, isUnknown: () => false, ...rest });
const marksPatch = (object, wanted, marker) => decide(object, wanted, { marker }).patch;
const merge = (old, patch) =>
  Object.fromEntries(Object.entries({ ...old, ...patch }).filter(([, value]) => value !== null));

function marked(object, wanted, marker = main) {
  const patch = marksPatch(object, Array.isArray(wanted) ? wanting(wanted) : wanted, marker) ?? {};
  const { labels, annotations, finalizers = [] } = object.metadata;
  const next = {
    labels: merge(labels, patch.labels),
    annotations: merge(annotations, patch.annotations),
    finalizers: patch.finalizers ?? finalizers,
  };
  return { ...object, metadata: { ...object.metadata, ...next } };
}

const withMeta = (object, field, entries) => ({
  ...object,
  metadata: { ...object.metadata, [field]: { ...object.metadata[field], ...entries } },
});

test('two processes settle on the sum of what they want, whatever came before', () => {
  const shared = ['inUse', 'needed', 'protected', 'beneath'];
  const round = fc.tuple(fc.subarray([...shared, 'cleared', 'guarded', 'tracked']), fc.subarray(shared));
  const property = fc.property(fc.array(round, { minLength: 1 }), (rounds) => {
    let object = plain;
    for (const [mine, theirs] of rounds) {
      object = marked(marked(marked(object, mine), theirs, shard), mine);
      expect(marksPatch(object, wanting(mine), main)).toBeUndefined();
      expect(marksPatch(object, wanting(theirs), shard)).toBeUndefined();
      const all = [...mine, ...theirs];
      expect(isProtected(object)).toBe(all.includes('protected') || all.includes('beneath'));
      expect(!!neededBecause(object)).toBe(all.includes('needed'));
      expect(holdsOn(object).some(({ reason }) => reason === 'InUse')).toBe(all.includes('inUse'));
    }
    expect(marked(marked(object, [], shard), []).metadata).toEqual({
      ...plain.metadata,
      labels: {},
      annotations: {},
      finalizers: [],
    });
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test('"false" clears what is inherited, and not what lies beneath', () => {
  const cleared = withMeta(plain, 'annotations', { 'leafward.dev/protected': 'false' });
  expect(isProtected(marked(cleared, ['protected']))).toBe(false);
  expect(isProtected(marked(cleared, ['protected', 'beneath']))).toBe(true);
});

test("copied marks hold nothing, and are cleaned off only an object of Leafward's", () => {
  const original = marked(marked(plain, ['inUse']), ['beneath'], shard);
  const copy = { ...original, metadata: { ...original.metadata, uid: 'uid-2' } };
  expect(holdsOn(copy)).toEqual([]);
  expect(decide(copy, new Map(), { isOurs: false }).patch).toBeUndefined();
  expect(marked(copy, []).metadata).toEqual({ ...copy.metadata, labels: {}, annotations: {} });
});

const withoutKinds = (object) => {
  const { 'leafward.dev/held-by': _, ...annotations } = object.metadata.annotations;
  return { ...object, metadata: { ...object.metadata, annotations } };
};

test.each([
  { rule: 'is lifted once its kind has been read', unread: [], stays: false },
  { rule: 'stays while its kind has not', unread: ['Cause.example.org'], stays: true },
  { rule: 'does not wait for an unrelated kind', unread: ['Other.example.org'], stays: false },
  { rule: 'from 0.1.0 waits for every kind', isOld: true, unread: ['Other.example.org'], stays: true },
  { rule: 'from 0.1.0 is lifted once all have been read', isOld: true, unread: [], stays: false },
])('a hold that nothing wants $rule', ({ isOld, unread, stays }) => {
  const isUnknown = (_, kind) => (kind ? unread.includes(kind) : unread.length > 0);
  for (const mark of ['inUse', 'needed', 'protected', 'beneath', 'guarded']) {
    const held = marked(plain, [mark]);
    const plan = decide(isOld ? withoutKinds(held) : held, new Map(), { isUnknown });
    expect(plan).toEqual(
      stays ? { kept: [mark], lifted: [] } : { kept: [], lifted: [mark], patch: expect.anything() },
    );
  }
});

test('a second cause does not make a hold forget a first that cannot be read', () => {
  const isUnknown = (_, kind) => kind === 'Cause.example.org';
  const second = new Map([['inUse', sum(new Set(['because of a Usage']), 'Usage.example.org')]]);
  expect(decide(marked(plain, ['inUse']), second, { isUnknown }).patch.annotations).toEqual({
    'leafward.dev/held-by': '{"inUse":["Cause.example.org","Usage.example.org"]}',
  });
});

test.each([
  [2, ['config-0', 'config-1']],
  [9, undefined],
])('a need through %i ProviderConfigs records %j, also while its causes cannot be read', (length, want) => {
  const configs = new Set(Array.from({ length }, (_, i) => `config-${i}`));
  const held = marked(plain, new Map([['needed', { ...sum(new Set(['a Release'])), configs }]]));
  expect(neededThrough(held)).toEqual(want);
  expect(decide(held, new Map(), { isUnknown: () => true })).toEqual({ kept: ['needed'], lifted: [] });
});

test('beside Crossplane, its in-use label is left as it is', () => {
  const beside = { setsInUseLabel: false };
  const object = withMeta(plain, 'labels', { 'crossplane.io/in-use': 'true' });
  expect(marked(marked(object, ['inUse'], beside), [], beside).metadata.labels).toEqual(
    object.metadata.labels,
  );
});

test('a terminating object takes no finalizer', () => {
  const terminating = {
    ...plain,
    metadata: { ...plain.metadata, deletionTimestamp: '2026-01-01T00:00:00Z' },
  };
  expect(marked(terminating, ['guarded']).metadata.finalizers).toEqual([]);
});

test.for(['first', 'last'])('1,000 users that go %s to the other end cost few writes', (from) => {
  const names = Array.from({ length: 1_000 }, (_, i) => `user ${i}`);
  const causes = new Map(names.map((name) => [name, 1]));
  const wanted = new Map([['inUse', sum(causes)]]);
  let object = marked(plain, wanted);
  let writes = 0;
  for (const name of (from === 'first' ? names : names.toReversed()).slice(0, -1)) {
    causes.delete(name);
    writes += marksPatch(object, wanted, main) ? 1 : 0;
    object = marked(object, wanted);
    expect(causes.has(holdsOn(object)[0].cause)).toBe(true);
  }
  expect(writes).toBeLessThanOrEqual(10);
});
