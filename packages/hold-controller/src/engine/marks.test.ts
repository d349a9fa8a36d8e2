import { holdsOn, isProtected } from '@leafward/model';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { marksPatch } from './marks.ts';

const main = { setsInUseLabel: true };
const shard = { shard: 'a', setsInUseLabel: false };
const plain = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'x', uid: 'uid-1', resourceVersion: '1' },
};

const wanting = (marks) => new Map(marks.map((mark) => [mark, new Map([[`because ${mark}`, 1]])]));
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
  const shared = ['inUse', 'protected', 'beneath'];
  const round = fc.tuple(fc.subarray([...shared, 'cleared', 'guarded', 'tracked']), fc.subarray(shared));
  const property = fc.property(fc.array(round, { minLength: 1 }), (rounds) => {
    let object = plain;
    for (const [mine, theirs] of rounds) {
      object = marked(marked(marked(object, mine), theirs, shard), mine);
      expect(marksPatch(object, wanting(mine), main)).toBeUndefined();
      expect(marksPatch(object, wanting(theirs), shard)).toBeUndefined();
      const all = [...mine, ...theirs];
      expect(isProtected(object)).toBe(all.includes('protected') || all.includes('beneath'));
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

test('marks that were copied from another object hold nothing, and are cleaned off', () => {
  const original = marked(marked(plain, ['inUse']), ['beneath'], shard);
  const copy = { ...original, metadata: { ...original.metadata, uid: 'uid-2' } };
  expect(holdsOn(copy)).toEqual([]);
  expect(marked(copy, []).metadata).toMatchObject({ labels: {}, annotations: {} });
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
  const wanted = new Map([['inUse', causes]]);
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
