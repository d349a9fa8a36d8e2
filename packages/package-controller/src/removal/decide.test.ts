import { expect, test } from 'vitest';
import {
  activeSince,
  CASCADING,
  controlledBy,
  crdOf,
  DELETED,
  edit,
  heldFor,
  installedOf,
  mrdOf,
  objectOf,
  packageOf,
  revisionOf,
} from '../packages.fixture.ts';
import { decide, type Observed } from './decide.ts';

const pkg = packageOf('Provider', 'cloud:v1', DELETED, CASCADING);
const blocking = packageOf('Provider', 'cloud:v1', DELETED);
const revision = revisionOf(pkg, 'v1', 1, activeSince(9));
const [mrd, crd] = [mrdOf('disks'), crdOf('disks')];
const hook = objectOf('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', 'hook');
const composition = objectOf('apiextensions.crossplane.io/v1', 'Composition', 'app');
const disk = (name: string, forProvider = {}) =>
  objectOf('example.org/v1', 'Disk', name, { spec: { forProvider } });
const after = (name: string) => ({ diskRef: { name } });
const composite = objectOf('example.org/v1', 'XApp', 'shop-1', {
  spec: {
    resourceRefs: [],
    claimRef: { apiVersion: 'example.org/v1', kind: 'App', name: 'shop', namespace: 'a' },
  },
});
const claim = objectOf('example.org/v1', 'App', 'shop', {
  metadata: { namespace: 'a' },
  spec: { compositeDeletePolicy: 'Background' },
});

const cases: [string, Partial<Observed>, string[], string?][] = [
  ['deletes no instance unless it is asked to', { pkg: blocking, instances: [disk('a')] }, [], 'InUse'],
  [
    'deletes instances first, and in order',
    { instances: [disk('a'), disk('b', after('a'))] },
    ['Disk b'],
    'DependentsRemain',
  ],
  [
    'waits for one that is being deleted',
    { instances: [disk('a'), edit(disk('b', after('a')), DELETED)] },
    [],
    'DependentsRemain',
  ],
  [
    'gives up references that form a cycle',
    { instances: [disk('a', after('b')), disk('b', after('a'))] },
    ['Disk a', 'Disk b'],
  ],
  ['leaves a composite to its claim', { instances: [composite, claim] }, ['App shop'], 'DependentsRemain'],
  ['takes a composite whose claim is gone', { instances: [composite] }, ['XApp shop-1']],
  ['leaves a resource to its owner', { instances: [edit(disk('a'), controlledBy(composite))] }, [], 'InUse'],
  [
    'spares a protected instance',
    { instances: [edit(disk('a'), { metadata: { annotations: { 'leafward.dev/protected': 'true' } } })] },
    [],
    'Protected',
  ],
  ['never takes a failed list for an empty one', { unlisted: [{ crd, cause: '403' }] }, [], 'Error'],
  [
    'waits for a dependent, even with Cascading',
    { dependents: [blocking], instances: [disk('a')] },
    [],
    'InUse',
  ],
  ['waits for a Composition that calls it', { pkg: blocking, callers: [composition] }, [], 'InUse'],
  ['waits for what may call it', { pkg: blocking, possibleCallers: [composition] }, [], 'Error'],
  [
    "waits for another's finalizer",
    { pkg: edit(pkg, { metadata: { finalizers: ['orphan'] } }), instances: [disk('a')] },
    [],
    'ExternalFinalizer',
  ],
  [
    'waits while it is paused',
    { pkg: edit(pkg, { metadata: { annotations: { 'crossplane.io/paused': 'true' } } }) },
    [],
    'Paused',
  ],
  [
    'leaves everything after an orphan delete',
    { revisions: [edit(revision, { metadata: { ownerReferences: null } })], instances: [disk('a')] },
    ['done'],
  ],
  [
    'then deletes the kinds',
    {},
    ['mark', 'ManagedResourceDefinition disks.example.org', 'CustomResourceDefinition disks.example.org'],
  ],
  [
    'keeps the definition of a CRD that is held',
    { crds: [edit(crd, heldFor(crd, 'a Usage'))] },
    ['mark'],
    'InUse',
  ],
  [
    'keeps its webhooks until the CRDs have gone',
    { objects: [hook], crds: [edit(crd, DELETED)] },
    ['mark'],
    'Deleting',
  ],
  ['then deletes the rest', { objects: [hook], crds: [] }, ['mark', 'ValidatingWebhookConfiguration hook']],
  [
    'then the revision, and with it the pod',
    { objects: [], crds: [] },
    ['mark', 'ProviderRevision cloud-v1'],
  ],
  ['then lets go', { objects: [], crds: [], revisions: [] }, ['done']],
];

test.each(cases)('%s', (_, given, steps, reason) => {
  const nothing = { dependents: [], callers: [], possibleCallers: [], instances: [], unlisted: [] };
  const plan = decide({
    ...installedOf(pkg, revision),
    ...nothing,
    objects: [mrd, hook],
    crds: [crd],
    ...given,
  });
  const deletes = (plan.deletes ?? []).flat().map(({ kind, metadata }) => `${kind} ${metadata.name}`);
  expect([...(plan.marks ?? []).map(() => 'mark'), ...deletes, ...(plan.isDone ? ['done'] : [])]).toEqual(
    steps,
  );
  if (reason) expect(plan.waits.map((wait) => wait.reason)).toContain(reason);
});
