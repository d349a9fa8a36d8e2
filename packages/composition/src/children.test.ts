import { ANNOTATION, FINALIZER, keyOf, LABEL, refOf } from '@leafward/model';
import { expect, test } from 'vitest';
import { childrenToAdopt, classifyChildren } from './children.ts';
import { composite, resource } from './objects.fixture.ts';

const labels = { [LABEL.composite]: 'shop' };
const [owner] = resource('db').metadata.ownerReferences;
const db = (metadata = {}) => resource('db', {}, { labels, ...metadata });
const madeAs = (name) => ({ annotations: { [ANNOTATION.composedAs]: keyOf(resource(name)) } });
const classOf = (children) => Object.keys(children).find((name) => children[name].length > 0) ?? 'nothing';

test.for([
  ['that it owns', db(), 'owned'],
  ['that does not exist', undefined, 'missing'],
  ['that a backup tool has restored', db({ ownerReferences: [] }), 'loose'],
  ["that names the composite's earlier UID", db({ ownerReferences: [{ ...owner, uid: 'old' }] }), 'loose'],
  [
    'that another composite controls',
    db({ ownerReferences: [{ ...owner, name: 'other', uid: 'other' }] }),
    'foreign',
  ],
  ['of no tree', db({ ownerReferences: [], labels: {} }), 'foreign'],
  [
    'at the top of the tree',
    db({
      ownerReferences: [],
      finalizers: [FINALIZER.composite],
      annotations: { [ANNOTATION.resourceName]: '' },
    }),
    'foreign',
  ],
  [
    'that it has released',
    db({ ownerReferences: [], annotations: { [ANNOTATION.releasedBy]: 'shop-uid' } }),
    'nothing',
  ],
])('a listed object %s', ([, object, expected]) => {
  expect(classOf(classifyChildren(composite(), [{ ref: refOf(db()), object }], []))).toBe(expected);
});

test.for([
  ['that Leafward made', db(madeAs('db')), 'owned'],
  ['that is a renamed copy', db(madeAs('original')), 'strays'],
  ['that is a copy in another namespace', db({ ...madeAs('db'), namespace: 'other' }), 'strays'],
  ['with no sign of who made it', db(), 'strays'],
  ['that only names an owner', db({ annotations: { [ANNOTATION.resourceName]: '' } }), 'nothing'],
])('an unlisted dependent %s', ([, object, expected]) => {
  expect(classOf(classifyChildren(composite(), [], [object]))).toBe(expected);
});

test('a namespaced composite reaches nothing outside its namespace', () => {
  const inventory = [{ ref: refOf(db()), object: db() }];
  expect(classOf(classifyChildren(composite({}, { namespace: 'a' }), inventory, []))).toBe('nothing');
});

test('an owner reference to an earlier API version is written again', () => {
  const outdated = db({ ownerReferences: [{ ...owner, apiVersion: 'example.org/v1beta1' }] });
  expect(childrenToAdopt(composite(), { loose: [], owned: [resource('web'), outdated] })).toEqual([outdated]);
});
