import { expect, test } from 'vitest';
import { decide } from './decide.ts';

const type = { apiVersion: 'apiextensions.crossplane.io/v1', kind: 'Composition' };
const composition = (tier, metadata = {}) => ({
  ...type,
  metadata: { name: 'db', uid: 'db-2', ...metadata },
  spec: { tier },
});
const owners = (uid, blockOwnerDeletion = false) => [
  { ...type, name: 'db', uid, controller: true, blockOwnerDeletion },
];
const revision = (tier, number, metadata = {}) => ({
  metadata: {
    name: tier,
    uid: tier,
    labels: { 'leafward.dev/owned': 'db-2' },
    annotations: { 'leafward.dev/uid': tier },
    ownerReferences: owners('db-2'),
    ...metadata,
  },
  spec: { tier, revision: number },
});
const KEPT = { labels: { 'leafward.dev/kept': 'true' }, ownerReferences: [] };
const UNMARKED = { labels: {}, annotations: {}, ownerReferences: owners('db-2', true) };
const [gold, silver] = [revision('gold', 2), revision('silver', 1)];
const BESIDE = { makesRevisions: false };
const CROSSPLANES = { ...BESIDE, isServed: () => false };

function describeStep({ do: action, manifest, revision, patch }) {
  if (action === 'create') return `create ${manifest.spec.tier} as ${manifest.spec.revision}`;
  if (action === 'delete') return `delete ${revision.metadata.name}`;
  const { labels } = patch.metadata;
  const verb = labels['leafward.dev/owned'] ? 'hold' : labels['leafward.dev/kept'] ? 'keep' : 'unhold';
  return [verb, revision.metadata.name, ...(patch.spec?.revision ? ['as', patch.spec.revision] : [])].join(
    ' ',
  );
}

const stepsFor = ({ inUse = [], ...given }) =>
  decide({
    composition: composition('gold'),
    history: [gold, silver],
    makesRevisions: true,
    isServed: () => true,
    inUse: new Set(inUse),
    ...given,
  });

test.each([
  { rule: 'are left alone when up to date', want: [] },
  { rule: 'begin at one', history: [], want: ['create gold as 1'] },
  { rule: 'gain one for new content', composition: composition('bronze'), want: ['create bronze as 3'] },
  {
    rule: 'gain none for protection',
    composition: composition('gold', { annotations: { 'leafward.dev/protected': 'true' } }),
    want: [],
  },
  { rule: 'are renumbered by a revert', composition: composition('silver'), want: ['hold silver as 3'] },
  {
    rule: 'from before the hold get it',
    history: [revision('gold', 2, UNMARKED), silver],
    want: ['hold gold'],
  },
  {
    rule: 'are taken up again only after the newest exists',
    history: [revision('silver', 1, KEPT)],
    want: ['create gold as 2', 'hold silver'],
  },
  {
    rule: 'are not taken up by a Composition that is being deleted',
    composition: composition('bronze', { deletionTimestamp: 'now' }),
    history: [revision('gold', 2, { ownerReferences: [] }), revision('silver', 1, UNMARKED)],
    want: ['hold silver'],
  },
  {
    rule: 'outlive their Composition only while in use',
    composition: undefined,
    inUse: ['silver'],
    want: ['delete gold', 'keep silver'],
  },
  {
    rule: 'are kept with one write',
    composition: undefined,
    history: [revision('silver', 1, KEPT)],
    inUse: ['silver'],
    want: [],
  },
  {
    rule: 'go with their last user',
    composition: undefined,
    history: [revision('silver', 1, KEPT)],
    want: ['delete silver'],
  },
  {
    rule: 'stay after an orphan delete',
    composition: undefined,
    history: [revision('gold', 2, { ownerReferences: [] })],
    want: [],
  },
  {
    rule: 'from a backup wait for the rest of it',
    composition: undefined,
    history: [revision('gold', 2, { uid: 'new' })],
    want: [],
  },
  {
    rule: 'beside Crossplane are held, and never made',
    ...BESIDE,
    composition: composition('bronze'),
    history: [revision('gold', 2, UNMARKED)],
    want: ['hold gold'],
  },
  {
    rule: "of Crossplane's APIs lose the hold",
    ...CROSSPLANES,
    history: [gold, revision('silver', 1, UNMARKED)],
    want: ['unhold gold'],
  },
  {
    rule: "of Crossplane's APIs are the collector's",
    ...CROSSPLANES,
    composition: undefined,
    history: [revision('gold', 2, UNMARKED)],
    want: [],
  },
])('revisions $rule', ({ want, ...given }) => {
  expect(stepsFor(given).map(describeStep)).toEqual(want);
});

test('a revision keeps its other owners, and never blocks a foreground delete', () => {
  const other = { apiVersion: 'v1', kind: 'ConfigMap', name: 'pin', uid: 'pin' };
  const [{ patch }] = stepsFor({
    history: [revision('gold', 2, { ownerReferences: [other, ...owners('db-1', true)] })],
  });
  expect(patch.metadata.ownerReferences).toEqual([other, ...owners('db-2')]);
});
