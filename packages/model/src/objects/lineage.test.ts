import { expect, test } from 'vitest';
import { ancestorsOf, isParentOf, membersOf, readAncestors, readTree, treeOf } from './lineage.ts';
import { keyOf, refKey, refOf } from './object.ts';
import { controllerRefTo } from './ownership.ts';

const object = (kind, name, metadata = {}, spec = {}) => ({
  apiVersion: 'example.org/v1',
  kind,
  metadata: { name, uid: `uid-${name}`, resourceVersion: '1', ...metadata },
  spec,
});
const ref = (kind, name, namespace?) => refOf(object(kind, name, { namespace }));
const ownedBy = (owner) => ({ ownerReferences: [controllerRefTo(owner)] });
const binding = (uid) => ({ annotations: { 'leafward.dev/binding': uid } });

const claim = (metadata = {}, composite = 'x') =>
  object(
    'App',
    'app',
    { namespace: 'team', ...metadata },
    { compositeDeletePolicy: 'Background', resourceRef: ref('XApp', composite) },
  );
const composite = (metadata = {}, spec = {}) =>
  object('XApp', 'x', metadata, {
    claimRef: ref('App', 'app', 'team'),
    resourceRefs: [ref('Disk', 'disk')],
    ...spec,
  });
const disk = (metadata = {}) => object('Disk', 'disk', { ...ownedBy(composite()), ...metadata });
const site = object(
  'Site',
  'site',
  { namespace: 'team' },
  { crossplane: { resourceRefs: [ref('Disk', 'disk', 'other')] } },
);

test.each([
  ['a claim and a composite that name each other', claim(), composite(), true],
  ['a claim that names a composite of another claim', claim({ namespace: 'other' }), composite(), false],
  ['a claim that names another composite', claim({}, 'y'), composite(), false],
  ["a composite bound to the claim's UID", claim(), composite(binding('uid-app')), true],
  ['a claim and a composite from one backup', claim(binding('old')), composite(binding('old')), true],
  ["a namesake of the composite's claim", claim(), composite(binding('old')), false],
  ['a released composite', claim(), composite({ labels: { 'leafward.dev/released': 'true' } }), false],
  ['a composite and what it lists and owns', composite(), disk(), true],
  ['a listed object without an owner', composite(), disk({ ownerReferences: [] }), false],
  ["a namesake of a listed object's owner", composite({ uid: 'new' }), disk(), false],
  ['an object that names an owner which does not list it', composite(), disk({ name: 'copy' }), false],
  [
    'a cluster-scoped object that is listed with a namespace',
    composite({}, { resourceRefs: [ref('Disk', 'disk', 'a')] }),
    disk(),
    true,
  ],
  ['a namespaced composite and its own namespace', site, disk({ ...ownedBy(site), namespace: 'team' }), true],
  [
    'a namespaced composite and another namespace',
    site,
    disk({ ...ownedBy(site), namespace: 'other' }),
    false,
  ],
  ['a namespaced composite and a cluster-scoped object', site, disk(ownedBy(site)), false],
])('%s', (_, parent, child, isLinked) => {
  expect(isParentOf(parent, child)).toBe(isLinked);
});

const outer = object('XPlatform', 'outer', {}, { resourceRefs: [ref('App', 'app', 'team')] });
const lists = (name, other) =>
  object('XApp', name, ownedBy(object('XApp', other)), { resourceRefs: [ref('XApp', other)] });

test.each([
  {
    rule: 'a tree leads through a composed claim',
    objects: [outer, claim(ownedBy(outer)), composite(), disk()],
  },
  { rule: 'a loop of links ends', objects: [lists('a', 'b'), lists('b', 'a')] },
])('$rule', async ({ objects }) => {
  const find = (wanted) =>
    objects.find((it) => [wanted, { ...wanted, namespace: undefined }].map(refKey).includes(keyOf(it)));
  const read = async (wanted) => find(wanted);
  const [leaf, ...above] = objects.toReversed();
  expect(ancestorsOf(leaf, find)).toEqual(above);
  expect(await readAncestors(leaf, read)).toEqual(above);
  expect(membersOf(treeOf(objects[0], find))).toEqual(objects);
  expect(await readTree(objects[0], read)).toEqual(treeOf(objects[0], find));
});
