import { expect, test } from 'vitest';
import { received } from './client.ts';
import { digestsOf, Writer } from './writer.ts';

const object = (kind, data) => ({ apiVersion: 'v1', kind, metadata: { name: 'a' }, data });

test('the digests follow names and values, in any order of fields', () => {
  const digests = (data) => digestsOf(object('ConfigMap', data));
  expect(digests({ a: '1', b: '2' })).toEqual(digests({ b: '2', a: '1' }));
  expect(digests({ a: '1' }).names).toBe(digests({ a: '2' }).names);
  expect(digests({ a: '1' }).values).not.toBe(digests({ a: 1 }).values);
  expect(digests({ a: '1', b: '2' }).names).not.toBe(digests({ a: '1' }).names);
});

test("a Secret's digests tell nothing of its values", () => {
  expect(digestsOf(object('Secret', { a: 'b25l' }))).toEqual(digestsOf(object('Secret', { a: 'dHdv' })));
});

const issuer = (spec) => ({
  apiVersion: 'example.org/v1',
  kind: 'Issuer',
  metadata: { name: 'a', labels: {} },
  spec,
});
const job = { name: 'a', command: 'run' };
const first = { jobs: [job], size: 1, selfSigned: {} };
const fieldsV1 = {
  'f:spec': {
    'f:jobs': { 'k:{"name":"a"}': { '.': {}, 'f:name': {}, 'f:command': {} } },
    'f:size': {},
    'f:selfSigned': {},
  },
};

test.each([
  ['nothing has changed', {}, {}, false],
  ['an item of a list lost a field', { jobs: [{ name: 'a' }] }, {}, true],
  ['a field became null', { size: null }, {}, true],
  ['an empty object was added', { acme: {} }, {}, true],
  ['someone removed an empty object', {}, { selfSigned: undefined }, true],
])('when %s, a merge is sent or skipped', async (_, rendered, edited, isSent) => {
  const writer = new Writer({ create: async (sent) => sent, mergePatch: async (_, patch) => patch });
  const created = await writer.merge(issuer(first), undefined);
  const managedFields = [
    { manager: 'leafward', operation: 'Update', apiVersion: created.apiVersion, fieldsV1 },
  ];
  const metadata = { ...created.metadata, labels: undefined, managedFields };
  const live = received({ metadata, spec: { ...first, ...edited } }, created);
  expect((await writer.merge(issuer({ ...first, ...rendered }), live)) !== live).toBe(isSent);
});
