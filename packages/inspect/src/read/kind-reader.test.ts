import { ApiError } from '@leafward/core';
import { LABEL } from '@leafward/model';
import { expect, test } from 'vitest';
import { KindReader } from './kind-reader.ts';

const THING = { apiVersion: 'example.org/v1', kind: 'Thing', name: 'things', namespaced: false };
const upTo = (count) => Array.from({ length: count }, (_, i) => i);
const treeOf = (composite) => upTo(4).map((i) => ({ ...THING, name: `${composite}-${i}`, composite }));
const treesOf = (count) => upTo(count).map((i) => treeOf(`x${i}`));

function readerOf(stored) {
  const requests = [];
  const objects = stored.map(({ name, composite }) => ({
    ...THING,
    metadata: { name, labels: { [LABEL.composite]: composite } },
  }));
  const reader = new KindReader(
    {
      async one({ name }) {
        requests.push('name');
        return () => objects.filter(({ metadata }) => metadata.name === name);
      },
      async many(_, { selector, matches }) {
        requests.push(selector.labelSelector ? 'label' : 'all');
        return () => objects.filter(matches);
      },
    },
    THING,
  );
  return { reader, requests, objects };
}

test.each([
  ['three objects are read by name', [treeOf('a').slice(1)], ['name', 'name', 'name']],
  ['a tree is read by its label', [treeOf('a')], ['label']],
  ['so are fifty at once', [treesOf(50).flat()], ['label']],
  ['more are listed', [treesOf(51).flat()], ['all']],
  ['nothing is read twice', [treeOf('a'), treeOf('a')], ['label']],
  ['trees that keep coming end in one list', treesOf(15), [...upTo(10).map(() => 'label'), 'all']],
  ['what has no label is listed', [treeOf(undefined)], ['all']],
])('%s', async (_, steps, want) => {
  const wanted = [...new Map(steps.flat().map((ref) => [ref.name, ref])).values()];
  const { reader, requests, objects } = readerOf(wanted);
  for (const refs of steps) await reader.get(refs);
  expect(requests).toEqual(want);
  expect(reader.objects).toEqual(objects);
});

test.each([
  ['one namespace is read alone', ['a'], ['a']],
  ['a namesake in another namespace is read too', ['a', 'b'], ['a', 'b']],
  ['a refusal ends the reads by label', ['closed', 'closed', 'a'], ['closed']],
])('%s', async (_, namespaces, want) => {
  const asked = [];
  const refs = namespaces.map((namespace, step) =>
    treeOf('x').map((ref) => ({ ...ref, name: `${ref.name}-${step}`, namespace })),
  );
  const objects = refs.flat().map(({ name, namespace }) => ({
    ...THING,
    metadata: { name, namespace, labels: { [LABEL.composite]: 'x' } },
  }));
  const refuse = () => Promise.reject(new ApiError(403, {}));
  async function many(_, { selector: { namespace, labelSelector }, matches }) {
    if (labelSelector) asked.push(namespace);
    return namespace === 'closed' ? refuse() : () => objects.filter(matches);
  }
  const reader = new KindReader({ one: refuse, many }, { ...THING, namespaced: true });
  for (const step of refs) await reader.get(step);
  expect(asked).toEqual(want);
  expect(reader.objects).toEqual(objects.filter(({ metadata }) => metadata.namespace !== 'closed'));
});

test('objects that have lost their label are still found', async () => {
  const { reader, requests, objects } = readerOf(treeOf('a').map((ref) => ({ ...ref, composite: 'other' })));
  await reader.get(treeOf('a'));
  expect(requests).toEqual(['label', 'all']);
  expect(reader.objects).toEqual(objects);
});

test('the objects are the same array until a watch brings a change', async () => {
  const { reader, objects } = readerOf(treeOf('a'));
  await reader.list([undefined]);
  const first = reader.objects;
  expect(reader.objects).toBe(first);
  objects[0] = { ...objects[0], status: {} };
  expect(reader.objects).toEqual(objects);
  objects.pop();
  expect(reader.objects).toEqual(objects);
});
