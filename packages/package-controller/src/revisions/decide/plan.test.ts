import { controllerOf, type JsonObject, type KubeObject, type Manifest, refOf } from '@leafward/model';
import { expect, test } from 'vitest';
import {
  activeSince,
  controlledBy,
  crdOf,
  edit,
  installedOf,
  mrdOf,
  objectOf,
  packageOf,
  revisionOf,
} from '../../packages.fixture.ts';
import { fingerprintOf } from './installed.ts';
import { type Found, manifestsOf } from './objects.ts';
import { decide, type Observed } from './plan.ts';

const pkg = packageOf('Provider', 'cloud:v2');
const [before, revision] = [revisionOf(pkg, 'v1', 1, {}), revisionOf(pkg, 'v2', 2, activeSince(1))];
const rival = packageOf('Provider', 'rival:v1');
const rivalRevision = revisionOf(rival, 'v1', 1, activeSince(9));
const content = { kind: 'Provider', dependencies: [], objects: [], leftOut: [] } as const;

const manifestOf = ({ metadata: { name, annotations }, ...rest }: KubeObject): Manifest => ({
  ...rest,
  metadata: { name, annotations },
});
const found = (live?: KubeObject, crds: KubeObject[] = [], wanted = mrdOf('disks')): Found => ({
  wanted: manifestOf(wanted),
  live,
  crds,
});

const planFor = (all: Found[], given: Partial<Observed> = {}, more: JsonObject = {}) =>
  decide({
    pkg,
    revision,
    packagesInCharge: new Map([[rivalRevision.metadata.uid, rival]]),
    isInCharge: true,
    mayAddDependencies: true,
    graph: { packages: [installedOf(pkg, revision)], imageConfigs: [] },
    objects: all.flatMap(({ live }) => live ?? []),
    tags: new Map(),
    pulled: { content: { ...content, ...more }, found: all },
    ...given,
  });

const resultsOf = (...args: Parameters<typeof planFor>) =>
  planFor(...args).writes.map((write) =>
    'patch' in write ? edit(write.object, write.patch) : 'create' in write ? write.create : 'deleted',
  );

const operator = objectOf('example.org/v1', 'Operator', 'other');

test.each([
  [
    'a definition of another package',
    found(mrdOf('disks', controlledBy(rivalRevision))),
    'belongs to Provider rival',
  ],
  [
    'a CRD of another controller',
    found(undefined, [crdOf('disks', controlledBy(operator))]),
    'belongs to Operator other',
  ],
  [
    "a CRD of Leafward's",
    found(undefined, [
      crdOf('disks', { metadata: { labels: { 'app.kubernetes.io/managed-by': 'leafward' } } }),
    ]),
    'belongs to Leafward',
  ],
])('writes nothing at all if it meets %s', (_, taken, problem) => {
  const plan = planFor([found(undefined, [], mrdOf('free')), taken]);
  expect(plan).toMatchObject({ writes: [], problems: [expect.stringContaining(problem)] });
});

test.each([
  ['that has no controller', mrdOf('disks')],
  ['of the revision before', mrdOf('disks', controlledBy(before))],
])('takes a definition %s', (_, live) => {
  expect(resultsOf([found(live)]).map(controllerOf)).toMatchObject([{ name: 'cloud-v2' }]);
});

test('keeps a stored version, and an activation', () => {
  const wanted = mrdOf('disks', { spec: { state: 'Inactive', versions: [{ name: 'v2', storage: true }] } });
  const versions = [{ name: 'v0' }, { name: 'v1', storage: true, schema: {} }];
  const all = [
    found(
      mrdOf('disks'),
      [crdOf('disks', { spec: { versions }, status: { storedVersions: ['v1'] } })],
      wanted,
    ),
  ];
  expect(resultsOf(all)[0].spec).toEqual({
    state: 'Active',
    versions: [
      { name: 'v2', storage: true },
      { name: 'v1', storage: false, schema: {} },
    ],
  });
  expect(planFor(all).completes).toEqual({ keptVersions: ['v1 of disks.example.org'] });
});

test('keeps a dropped kind as an owner, and deletes a dropped webhook', () => {
  const webhook = objectOf(
    'admissionregistration.k8s.io/v1',
    'ValidatingWebhookConfiguration',
    'hook',
    controlledBy(before),
  );
  const [kept, deleted] = resultsOf([], { objects: [mrdOf('relics', controlledBy(before)), webhook] });
  expect(kept.metadata.ownerReferences.map(({ name, controller }) => `${name} ${controller}`)).toEqual([
    'cloud-v1 false',
    'cloud-v2 false',
    'cloud false',
  ]);
  expect(deleted).toBe('deleted');
});

test("a setting that the package no longer has goes, and a user's stays", () => {
  const packaged = objectOf('apiextensions.crossplane.io/v1', 'Composition', 'app');
  const withPrune = edit(packaged, { metadata: { annotations: { 'leafward.dev/prune': '*' } } });
  const [{ metadata }] = manifestsOf({ ...content, objects: [withPrune] }, before, []);
  const live = edit(
    packaged,
    { metadata },
    { metadata: { annotations: { 'leafward.dev/keep-revisions': '5' } } },
  );
  expect(resultsOf([found(live, [], packaged)])[0].metadata.annotations).toEqual({
    'leafward.dev/keep-revisions': '5',
  });
});

test.each([
  ['>=v1.14.0-0', {}, 0],
  ['<v2.0.0', {}, 1],
  ['soon', {}, 1],
  ['<v2.0.0', { spec: { ignoreCrossplaneConstraints: true } }, 0],
])('a need of Crossplane %s, with %j, makes %i problems', (crossplaneVersion, patch, count) => {
  const { problems, writes } = planFor([found()], { revision: edit(revision, patch) }, { crossplaneVersion });
  expect([problems.length, writes.length]).toEqual([count, 1 - count]);
});

test('with no registry, only a revision that has run goes on', () => {
  const live = mrdOf('disks', controlledBy(before));
  const pulled = { error: 'it is down' };
  expect(planFor([found(live)], { pulled })).toMatchObject({
    writes: [],
    problems: [expect.stringContaining('it is down')],
  });
  const proven = revisionOf(
    pkg,
    'v2',
    2,
    { ...activeSince(1), isProven: true },
    { status: { objectRefs: [refOf(live)] } },
  );
  expect(planFor([found(live)], { pulled, revision: proven }).problems).toEqual([]);
  expect(resultsOf([found(live)], { pulled, revision: proven }).map(controllerOf)).toMatchObject([
    { name: 'cloud-v2' },
  ]);
  expect(planFor([], { pulled, revision: proven }).problems).toEqual([
    expect.stringContaining('cannot put back'),
  ]);
});

test('an edit of a definition calls for the package, and its activation does not', () => {
  const printOf = (state: string, generation: number) =>
    fingerprintOf(pkg, revision, [mrdOf('disks', { metadata: { generation }, spec: { state } })]);
  expect(printOf('Active', 2)).toBe(printOf('Inactive', 1));
  expect(printOf('Inactive', 2)).not.toBe(printOf('Inactive', 1));
});
