import { expect, test } from 'vitest';
import { SETTINGS } from '../objects/index.ts';
import { misplacedSettings } from './settings.ts';

const CROSSPLANE = 'apiextensions.crossplane.io/v1';
const XRD = { apiVersion: CROSSPLANE, kind: 'CompositeResourceDefinition' };
const CLAIM = { apiVersion: 'example.org/v1', kind: 'App', spec: { compositeDeletePolicy: 'Background' } };
const COMPOSITE = { apiVersion: 'example.org/v1', kind: 'XApp', spec: { resourceRefs: [] } };
const MANAGED = { apiVersion: 'kubernetes.crossplane.io/v1alpha2', kind: 'Object' };
const COMPOSED = { 'crossplane.io/composition-resource-name': 'db' };

const OF_ANY_XRD = ['delete-grace', 'delete-strategy', 'protect-by-default'];
const OF_CLAIMS = ['allow-orphan', 'argocd-tree', 'enforced-delete-policy'];
const OF_COMPOSITIONS = [
  'infer-order',
  'keep-revisions',
  'prune',
  'rollout',
  'rollout-soak',
  'rollout-timeout',
];
const OF_COMPOSED = ['before-delete', 'depends-on', 'on-owner-delete', 'renamed-from'];

test.each([
  {
    on: 'an XRD with claims',
    object: { ...XRD, spec: { claimNames: {} } },
    want: [...OF_ANY_XRD, ...OF_CLAIMS],
  },
  { on: 'an XRD without claims', object: XRD, want: OF_ANY_XRD },
  {
    on: 'a Composition',
    object: { apiVersion: CROSSPLANE, kind: 'Composition' },
    want: OF_COMPOSITIONS,
  },
  {
    on: 'a revision, which copies them',
    object: { apiVersion: CROSSPLANE, kind: 'CompositionRevision' },
    want: OF_COMPOSITIONS,
  },
  {
    on: 'a Function',
    object: { apiVersion: 'pkg.crossplane.io/v1beta1', kind: 'Function' },
    want: ['built-in', 'delete-strategy', 'upgrade-timeout'],
  },
  {
    on: "a provider's kind of that name",
    object: { apiVersion: 'lambda.aws.upbound.io/v1', kind: 'Function' },
    want: ['retry'],
  },
  {
    on: 'a guard',
    object: { apiVersion: 'leafward.dev/v1alpha1', kind: 'DeletionGuard' },
    want: ['allow-orphan'],
  },
  { on: 'a claim', object: CLAIM, want: [] },
  {
    on: 'a claim in a file',
    object: { ...CLAIM, spec: {} },
    standing: { isClaimOrComposite: true },
    want: [],
  },
  { on: 'a composed claim', object: CLAIM, annotations: COMPOSED, want: OF_COMPOSED },
  { on: 'a composite in a file', object: COMPOSITE, want: [] },
  {
    on: "a live composite, which keeps its Composition's order",
    object: COMPOSITE,
    uid: '1',
    want: ['infer-order'],
  },
  { on: 'a deleted composite', object: COMPOSITE, deletionTimestamp: 'now', want: ['retry'] },
  { on: 'a managed resource', object: MANAGED, want: ['retry'] },
  {
    on: "one of Leafward's",
    object: { apiVersion: 'vault.leafward.dev/v1alpha1', kind: 'KVSecret' },
    want: ['retry'],
  },
  {
    on: 'one that is or was composed',
    object: MANAGED,
    annotations: COMPOSED,
    want: [...OF_COMPOSED, 'retry'],
  },
  {
    on: 'a base',
    object: { apiVersion: 'apps/v1', kind: 'Deployment' },
    standing: { isComposed: true },
    want: OF_COMPOSED,
  },
  { on: 'a Secret', object: { apiVersion: 'v1', kind: 'Secret' }, want: [] },
])(
  'the settings that take effect on $on',
  ({ object, annotations, uid, deletionTimestamp, standing, want }) => {
    const isAccepted = (name) => {
      const metadata = {
        name: 'x',
        uid,
        deletionTimestamp,
        annotations: { ...annotations, [`leafward.dev/${name}`]: 'x' },
      };
      return misplacedSettings({ ...object, metadata }, standing).length === 0;
    };
    const names = Object.values(SETTINGS).map(({ name }) => name);
    expect(names.filter(isAccepted).sort()).toEqual([...want, 'protected'].sort());
  },
);

test('a setting is no label, but Leafward has a label named as one', () => {
  const labels = { 'leafward.dev/delete-strategy': 'Blocking', 'leafward.dev/protected': 'true' };
  expect(misplacedSettings({ ...XRD, metadata: { name: 'x', labels } })).toEqual([
    'metadata.labels[leafward.dev/delete-strategy]: has no effect as a label; make it an annotation',
  ]);
});
