import { ANNOTATION, nameProblem, orderRecordOf, recordedOrder, sequenceRecordOf } from '@leafward/model';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { base, compose, composite, live, pipeline, READY, step, templates } from '../test/compose.js';
import { LABEL_VALUE, objectNames } from '../test/names.js';
import { LIMITS } from './limits.ts';

// e2e/lifecycle/names.test.ts has the API server itself judge the names of each built-in kind.

const check = (numRuns, ...args) => fc.assert(fc.asyncProperty(...args), { seed: 1, numRuns });
const sequencer = (rules, rest) => step('sequencer', { rules, ...rest });

test('every composite gives valid names and labels, whatever its resources are called', () =>
  check(300, objectNames(63), fc.string({ minLength: 1, unit: 'grapheme' }), async (name, resourceName) => {
    const xr = composite({}, { name, labels: {} });
    const { resources } = await compose(pipeline(templates([{ name: resourceName, base: base() }])), { xr });
    const { metadata } = resources.get(resourceName).object;
    expect(nameProblem(metadata.name)).toBeUndefined();
    expect(metadata.name.length).toBeLessThanOrEqual(63);
    for (const value of Object.values(metadata.labels)) expect(value).toMatch(LABEL_VALUE);
  }));

test("the sequencer's Usage between any two objects has a valid name", () => {
  const names = fc
    .tuple(objectNames(253), fc.boolean())
    .map(([name, isRole]) => (isRole ? `system:${name}` : name).slice(0, 253).replace(/[.-]$/, 'z'));
  const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole' };
  const composition = pipeline(
    templates(['a', 'b'].map((name) => ({ name, base: role }))),
    sequencer([{ sequence: ['a', 'b'] }], { enableDeletionSequencing: true }),
  );
  return check(300, names, names, async (a, b) => {
    fc.pre(a !== b);
    const observed = Object.entries({ a, b }).map(([key, name]) => live(key, { name, ...role, ...READY }));
    const composed = await compose(composition, { observed });
    expect(composed.message).toBeUndefined();
    expect(nameProblem(composed.resources.get('b-a-usage').object.metadata.name)).toBeUndefined();
  });
});

test('the order of any sequence fits in its records, and reads back the same with or without the composite', () => {
  const sizes = fc.array(
    fc.oneof(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: LIMITS.resources / 4 })),
    { minLength: 2, maxLength: 4 },
  );
  const examples = [[[LIMITS.resources / 2, LIMITS.resources / 2], 'é'.repeat(200)]];
  const property = fc.asyncProperty(
    sizes,
    fc.string({ unit: fc.constantFrom(...'aé, "'), maxLength: 100, size: 'max' }),
    async (sizes, padding) => {
      const groups = sizes.map((size, group) =>
        Array.from({ length: size }, (_, i) => `g${group}-${i}${padding}`).sort(),
      );
      const composition = pipeline(
        templates(groups.flat().map((name) => ({ name, base: base() }))),
        sequencer([{ sequence: sizes.map((_, group) => `^g${group}-`), deleteOnly: true }]),
      );
      const { order, resources } = await compose(composition);
      const annotated = (annotations) => ({ metadata: { annotations } });
      const owner = annotated({ [ANNOTATION.order]: orderRecordOf(order) });
      const siblings = [...resources].map(([name, { places }]) =>
        annotated({ [ANNOTATION.resourceName]: name, [ANNOTATION.sequence]: sequenceRecordOf(places) }),
      );
      expect(Buffer.byteLength(orderRecordOf(order))).toBeLessThanOrEqual(64 * 1024);
      for (const read of [recordedOrder(owner, siblings), recordedOrder(undefined, siblings)]) {
        expect(read.size).toBe(resources.size - sizes[0]);
        for (const [index, group] of groups.entries())
          expect(read.get(group.at(-1))).toEqual(groups[index - 1]);
      }
    },
  );
  return fc.assert(property, { seed: 1, numRuns: 15, examples });
});
