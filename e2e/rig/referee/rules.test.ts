import { ANNOTATION, FINALIZER, LABEL, refOf } from '@leafward/model';
import { expect, test } from 'vitest';
import { judge } from './rules.ts';

const apiVersion = 'example.org/v1';
const object = (kind, name, metadata = {}, rest = {}) => ({
  apiVersion,
  kind,
  metadata: { name, uid: `${name}-uid`, ...metadata },
  ...rest,
});
const edit = (base, metadata) => ({ ...base, metadata: { ...base.metadata, ...metadata } });
const deleting = (base, ...more) =>
  edit(base, { deletionTimestamp: 'now', finalizers: [...(base.metadata.finalizers ?? []), ...more] });

const part = (resource, annotations = {}, name = resource) =>
  object('Thing', name, {
    generateName: 'x-',
    annotations: { [ANNOTATION.resourceName]: resource, ...annotations },
    ownerReferences: [{ uid: 'x-uid', controller: true }],
  });
const [db, app] = [part('db'), part('app')];
const binding = { [ANNOTATION.binding]: '1' };
const claim = object(
  'App',
  'shop',
  { namespace: 'a', annotations: binding, finalizers: [FINALIZER.claim] },
  { spec: { resourceRef: { apiVersion, kind: 'XApp', name: 'x' } } },
);
const composite = object(
  'XApp',
  'x',
  { annotations: binding, finalizers: [FINALIZER.composite] },
  { spec: { claimRef: refOf(claim), resourceRefs: [db, app, part('db', {}, 'db2')].map(refOf) } },
);
const foreground = { ...claim, spec: { ...claim.spec, compositeDeletePolicy: 'Foreground' } };
const enforcing = (policy) =>
  object(
    'CompositeResourceDefinition',
    'xrd',
    { annotations: { [ANNOTATION.enforcedDeletePolicy]: policy } },
    { spec: { group: 'example.org', claimNames: { kind: 'App' } } },
  );
const end = (name) => ({ apiVersion, kind: 'Thing', resourceRef: { name } });
const usage = object(
  'Usage',
  'use',
  {},
  { spec: { of: end('db'), by: end('app') }, status: { conditions: [{ type: 'Ready', status: 'True' }] } },
);
const needsDb = part('app', { [ANNOTATION.dependsOn]: 'db' });
const managed = edit(db, { finalizers: [FINALIZER.managed] });

const resized = { ...edit(claim, { generation: 2 }), spec: { ...claim.spec, size: 2 } };
const asking = (spec) => ({ ...composite, spec: { ...composite.spec, ...spec } });
const approving = (it) => edit(composite, { annotations: { [ANNOTATION.pruneApproved]: it.metadata.uid } });
const copy = part('db', {}, 'db-backup');

const dump = part('dump', { [ANNOTATION.beforeDelete]: 'true' });
const finished = { ...dump, status: { conditions: [{ type: 'Ready', status: 'True' }] } };
const stepped = {
  ...edit(composite, {
    annotations: { [ANNOTATION.steps]: JSON.stringify({ steps: [{ name: 'dump', ref: refOf(dump) }] }) },
  }),
  spec: { resourceRefs: [db, dump].map(refOf) },
};

const by = (actor, object, more = {}) => ({ actor, object, ...more });
const given = (...objects) => objects.map((it) => by('other', it));
const writes = (it, meantFor = 'an existing object') => by('leafward', it, { meantFor });
const makes = (it, meantFor = 'a new object') => by('leafward', it, { created: true, meantFor });
const removes = (it, actor = 'leafward') => by(actor, it, { removed: true });
const last = (it) => [...given(it), removes(it)];

test.each(
  [
    [
      '',
      'a teardown in order',
      [
        makes(composite),
        makes(db),
        makes(needsDb),
        ...given(deleting(foreground)),
        writes(deleting(composite)),
        removes(needsDb),
        removes(db),
        removes(deleting(composite)),
        removes(deleting(foreground)),
      ],
    ],
    [
      '',
      'a delete after a step',
      [...given(db, deleting(stepped)), makes(dump), ...given(finished), removes(db)],
    ],
    ['P3', 'a delete while a step is running', [...given(db, deleting(stepped)), makes(dump), removes(db)]],
    ['P5', 'a step of a live composite', [...given(stepped), makes(dump)]],
    [
      'P5',
      'a step that runs twice',
      [...given(deleting(stepped)), makes(dump), removes(dump, 'other'), makes(dump)],
    ],
    ['P1', 'a composite that leaves before its resource', [...given(db), ...last(deleting(composite))]],
    [
      '',
      'a composite that a person forces away',
      [...given(db, deleting(composite)), removes(composite, 'other')],
    ],
    ['P1', 'a Foreground claim that leaves first', [...given(composite), ...last(deleting(foreground))]],
    ['', 'a Background claim that leaves first', [...given(composite), ...last(deleting(claim))]],
    [
      'P1',
      'a foreground request that the collector dropped',
      [
        ...given(composite, deleting(claim, FINALIZER.foreground)),
        by('collector', deleting(claim)),
        removes(deleting(claim)),
      ],
    ],
    [
      'P1',
      'an enforced Foreground',
      [...given(composite, enforcing('Foreground')), ...last(deleting(claim))],
    ],
    [
      '',
      'an enforced Background',
      [...given(composite, enforcing('Background')), ...last(deleting(foreground))],
    ],
    [
      '',
      'a released composite',
      [...given(edit(composite, { labels: { [LABEL.released]: 'true' } })), ...last(deleting(foreground))],
    ],
    [
      'P2',
      "a delete under the claim's finalizer",
      [...given(composite, deleting(claim, 'backup')), writes(deleting(composite))],
    ],
    [
      'P2',
      "a collection under the composite's finalizer",
      [...given(db, deleting(composite, 'backup')), removes(db, 'collector')],
    ],
    [
      'P2',
      'letting go beside another finalizer',
      [...given(deleting(claim, 'backup')), writes(edit(deleting(claim), { finalizers: ['backup'] }))],
    ],
    [
      '',
      'a delete under foregroundDeletion',
      [...given(db, deleting(composite, FINALIZER.foreground)), removes(db)],
    ],
    ['P3', 'depends-on', [...given(deleting(composite), db, deleting(needsDb)), removes(db)]],
    [
      'P3',
      'a recorded order',
      [
        ...given(
          edit(deleting(composite), { annotations: { [ANNOTATION.order]: '{"app":["db"]}' } }),
          db,
          app,
        ),
        removes(db, 'collector'),
      ],
    ],
    ['P3', 'a Usage', [...given(db, app, usage), writes(deleting(db))]],
    ['P3', 'an edge stated by name', [...given(deleting(composite), db, app), removes(db)], [['app', 'db']]],
    ['P3', 'an edge stated by UID', [...given(db, app), removes(db)], [['app-uid', 'db-uid']]],
    ['', "a person's own delete", [...given(composite, db, needsDb), removes(db, 'other')]],
    ['P4', "taking off another's finalizer", [...given(edit(db, { finalizers: ['backup'] })), writes(db)]],
    ['P4', "taking off a provider's finalizer", [by('provider', managed), writes(db)]],
    ['', 'taking off our own', [writes(managed), writes(db)]],
    ['P5', 'a resource made twice', [...given(composite, db), makes(part('db', {}, 'db2'))]],
    ['P5', 'a composite made twice', [...given(composite), makes(edit(composite, { name: 'y', uid: 'y' }))]],
    ['P5', 'a resource made before it is listed', [...given(composite), makes(part('cache'))]],
    ['P5', 'a resource that is forgotten', [...given(composite, db), writes({ ...composite, spec: {} })]],
    ['P9', 'a prune that nobody asked for', [...given(composite, db), removes(db)]],
    ['P9', 'a composite that goes while its claim lives', [...given(claim, composite), removes(composite)]],
    ['', 'a prune after an edit of the claim', [...given(claim, composite, db, resized), removes(db)]],
    [
      'P9',
      'a prune after an edit that came before the resource',
      [...given(claim, resized, composite, db), removes(db)],
    ],
    [
      '',
      'a prune after an edit that reached the composite only after the resource',
      [
        ...given(claim, composite, resized, db),
        writes({ ...composite, spec: { ...composite.spec, ...resized.spec } }),
        removes(db),
      ],
    ],
    [
      '',
      'a prune after an edit that came between the listing and the resource',
      [...given(claim, { ...composite, spec: {} }), writes(composite), ...given(resized, db), removes(db)],
    ],
    [
      'P9',
      'a prune after an edit that was taken back before the resource',
      [
        ...given(claim, { ...composite, spec: { db: true } }),
        writes(asking({ db: true })),
        ...given(asking({ db: false }), asking({ db: true }), db),
        removes(db),
      ],
      [],
      { db: (spec) => spec.db },
    ],
    [
      'P9',
      'a prune after an edit that came before the listing',
      [...given(claim, { ...composite, spec: {} }, resized), writes(composite), ...given(db), removes(db)],
    ],
    [
      'P9',
      "a prune after Leafward's own write",
      [...given(claim, composite, db), writes(resized), removes(db)],
    ],
    [
      'P9',
      'a prune after an edit that still asks for it',
      [...given(claim, composite, app, resized), removes(app)],
    ],
    ['', 'an approved prune', [...given(composite, db, approving(db)), removes(db)]],
    ['P9', 'a prune on the approval of another', [...given(composite, db, approving(app)), removes(db)]],
    ['P9', 'a deleted copy', [...given(deleting(composite)), writes(db), ...given(copy), removes(copy)]],
    ['P6', 'an unguarded write', [...given(db), writes(db, 'any object')]],
    ['P6', 'an update that creates', [makes(db, 'an existing object')]],
  ].map(([promise, what, history, edges, wishes]) => ({
    verdict: promise ? `breaks ${promise}` : 'is fine',
    promise,
    what,
    history,
    edges,
    wishes,
  })),
)('$what $verdict', ({ promise, history, edges, wishes }) => {
  expect(
    judge(history, edges, new Map(Object.entries({ app: () => true, ...wishes })))
      .map((finding) => finding.promise)
      // These histories have no records. P12 has a table of its own.
      .filter((it) => it !== 'P12')
      .join(),
  ).toBe(promise);
});
