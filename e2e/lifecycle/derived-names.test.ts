import { derivedNames } from '@leafward/binding/binding';
import { companionsOf, xrdProblems } from '@leafward/definition';
import { tombstoneNameOf } from '@leafward/managed';
import { nameProblem } from '@leafward/model';
import { compositionNameOf, definitionOf, historyOf, MAX_COMPOSITION_NAME } from '@leafward/model/api';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide } from '../../packages/definition-controller/src/revisions/decide.ts';
import { LABEL_VALUE, objectNames } from '../../packages/functions/test/names.js';
import { composition, xrd } from '../rig/builders.ts';

// What the controllers name after a user's object. Composed resources are in functions/src/names.test.ts.

const forNames = (max, check) =>
  fc.assert(fc.property(objectNames(max), fc.uuid(), check), { seed: 1, numRuns: 300 });

test("a claim's composite has a name that is also a label value", () =>
  forNames(63, (name, uid) => {
    for (const derived of derivedNames({ metadata: { name, uid } })) {
      expect(nameProblem(derived)).toBeUndefined();
      expect(derived).toMatch(LABEL_VALUE);
    }
  }));

const revisionOf = (name, uid) =>
  decide({
    composition: composition('example.org', { metadata: { name, uid } }),
    history: [],
    makesRevisions: true,
  })[0].manifest;

test("a Composition's revision has a valid name and labels, and leads back to it even without its owner", () =>
  forNames(MAX_COMPOSITION_NAME, (name, uid) => {
    const revision = revisionOf(name, uid);
    expect(nameProblem(revision.metadata.name)).toBeUndefined();
    for (const value of Object.values(revision.metadata.labels)) expect(value).toMatch(LABEL_VALUE);
    expect(compositionNameOf(revision)).toBe(name);
    expect(
      historyOf(name, [{ ...revision, metadata: { ...revision.metadata, ownerReferences: [] } }]),
    ).toHaveLength(1);
  }));

test("an XRD's admission policy has a valid name", () =>
  forNames(237 - 'xapps.'.length, (group) => {
    const definition = definitionOf(xrd(group));
    expect(xrdProblems(definition.xrd, definition.spec)).toEqual([]);
    const policies = companionsOf(definition).filter(({ kind }) => kind !== 'ClusterRole');
    expect(policies.map(({ metadata }) => nameProblem(metadata.name))).toEqual([undefined, undefined]);
  }));

test("a managed resource's tombstone has a valid name", () =>
  forNames(253, (name, uid) => {
    expect(nameProblem(tombstoneNameOf({ kind: 'Database', metadata: { name, uid } }))).toBeUndefined();
  }));

test('a name past its limit is refused, with the limit', () => {
  expect(() => revisionOf('a'.repeat(MAX_COMPOSITION_NAME + 1))).toThrow(
    'metadata.name: must have at most 245',
  );
  const tooLong = xrd('a'.repeat(232));
  expect(xrdProblems(tooLong, tooLong.spec)).toEqual([expect.stringContaining('at most 237')]);
});
