import { ANNOTATION, FINALIZER, LABEL } from '@leafward/model';
import { expect, test } from 'vitest';
import { judge } from './rules.ts';

const object = (kind, name, metadata = {}, rest = {}) => ({
  apiVersion: kind === 'ConfigMap' ? 'v1' : 'example.org/v1',
  kind,
  metadata: { name, uid: name, ...metadata },
  ...rest,
});
const owner = object('XApp', 'x', { finalizers: [FINALIZER.composite] });
const annotations = { [ANNOTATION.resourceName]: 'db' };
const db = object('Thing', 'db', { annotations, labels: { [LABEL.owned]: 'x' } });
const orphaning = { ...db, spec: { deletionPolicy: 'Orphan' } };
const letGo = object('Thing', 'db', { annotations: { ...annotations, [ANNOTATION.releasedBy]: 'x' } });
const own = (finalizers) =>
  object(
    'Role',
    'db',
    { finalizers, deletionTimestamp: 'now', annotations: { [ANNOTATION.external]: '{}' } },
    { status: { canArchive: true } },
  );

const packaged = {
  ownerReferences: [{ apiVersion: 'pkg.crossplane.io/v1', kind: 'ProviderRevision', name: 'p', uid: 'p' }],
};
const crd = object('CustomResourceDefinition', 'things', packaged, {
  apiVersion: 'apiextensions.k8s.io/v1',
  spec: { group: 'example.org', names: { kind: 'Thing' } },
});
const bucket = object('Bucket', 'b', packaged, { spec: { forProvider: {} } });

const leafward = (it, more = {}) => ({ actor: 'leafward', object: it, ...more });
const makes = (it) => leafward(it, { created: true });
const removes = (it) => leafward(it, { removed: true });
const records = (fate, { name = 'one', kind = 'DeletionRecord', subject = 'x' } = {}) =>
  makes(
    object(
      kind,
      name,
      { uid: `${kind}/${name}` },
      {
        spec: {
          action: 'Teardown',
          subject: { uid: subject },
          resources: [{ kind: 'Thing', name: 'db', uid: 'db', fate }],
        },
      },
    ),
  );

test.each([
  ['a delete with its record', [makes(db), records('destroyed'), removes(db)], undefined],
  ['a delete with none', [makes(db), removes(db)], /deleted with no record/],
  ['a record that comes late', [makes(db), removes(db), records('destroyed')], /no record/],
  [
    'two records',
    [makes(db), records('destroyed'), records('destroyed', { name: 'two' })],
    /second record, two/,
  ],
  [
    'a record that was moved',
    [makes(db), records('destroyed'), records('destroyed', { kind: 'ClusterDeletionRecord' }), removes(db)],
    undefined,
  ],
  [
    'a wrong fate',
    [makes(orphaning), records('destroyed'), removes(orphaning)],
    /says destroyed, not retained/,
  ],
  ["a package's empty CRD", [makes(crd), removes(crd)], undefined],
  ["a package's CRD with an object", [makes(crd), makes(db), removes(crd)], /deleted with no record/],
  ['a resource that a package owns', [makes(bucket), removes(bucket)], /deleted with no record/],
  ['configuration', [makes(object('ConfigMap', 'c')), removes(object('ConfigMap', 'c'))], undefined],
  ["a person's own delete", [makes(db), { actor: 'other', object: db, removed: true }], undefined],
  ['a release with none', [makes(owner), makes(db), leafward(letGo)], /released with no record/],
  ['a release with its record', [makes(owner), makes(db), records('released'), leafward(letGo)], undefined],
  [
    'one release recorded twice',
    [records('released'), records('released', { name: 'two' })],
    /second record/,
  ],
  [
    'a release by the next owner',
    [records('released'), records('released', { name: 'two', subject: 'y' })],
    undefined,
  ],
  ['an archive with none', [makes(own([FINALIZER.managed])), removes(own([]))], /finalized with no record/],
  [
    'an archive with its record',
    [makes(own([FINALIZER.managed])), records('archived'), removes(own([]))],
    undefined,
  ],
])('P12: %s', (_, history, complaint) => {
  const found = judge(history, [], new Map()).filter(({ promise }) => promise === 'P12');
  expect(found.map(({ message }) => message)).toEqual(complaint ? [expect.stringMatching(complaint)] : []);
});
