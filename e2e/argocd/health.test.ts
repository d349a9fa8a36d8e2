import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { conditionOf, conditionsOf, dig, type KubeObject } from '@leafward/model';
import { stringify } from 'yaml';
import { helm } from '../rig/helm.ts';
import { describe, expect, type Rig, test } from '../rig/index.ts';
import { healthOf } from './health.ts';

const is = (type: string, status = 'True', more = {}) => ({ type, status, reason: 'Reason', ...more });
const claim = (conditions: object[], status = {}, metadata = {}) => ({
  kind: 'App',
  metadata: { generation: 2, ...metadata },
  spec: { compositeDeletePolicy: 'Background' },
  status: { observedGeneration: 2, conditions, ...status },
});
const blocked = (ready: string, reason: string) =>
  claim([is('Synced'), is('Ready', ready), is('Blocked', 'True', { message: 'why' })], {
    blockers: [{ reason }],
  });
const xrd = (spec: object, ...conditions: object[]) => ({
  kind: 'CompositeResourceDefinition',
  metadata: {},
  spec,
  status: { conditions },
});
const composition = (phase: string, generation = '2') => ({
  kind: 'Composition',
  metadata: {
    generation: 2,
    annotations: {
      'leafward.dev/rollout-phase': phase,
      'leafward.dev/rollout-generation': generation,
      'leafward.dev/rollout-message': 'why',
    },
  },
});

describe('the health check', () => {
  test.for<[string, object, string, string?]>([
    ['a ready claim', claim([is('Synced'), is('Ready')]), 'Healthy'],
    ['a new claim', claim([], { observedGeneration: -1 }), 'Progressing'],
    ['a claim with no status', { ...claim([]), status: undefined }, 'Progressing'],
    ['an edit not yet acted on', claim([is('Ready')], { observedGeneration: 1 }), 'Progressing'],
    [
      'a failing sync, though ready',
      claim([is('Ready'), is('Synced', 'False', { message: 'no' })]),
      'Degraded',
      'no',
    ],
    ['a failing composite, though ready', blocked('True', 'Error'), 'Degraded', 'why'],
    ['a failing provider, though ready', blocked('True', 'ProviderError'), 'Degraded', 'why'],
    ['a provider that waits for a reference', blocked('False', 'ProviderError'), 'Progressing', 'why'],
    ['a withheld prune', blocked('True', 'PruneWithheld'), 'Healthy', 'why'],
    [
      'a paused claim',
      claim([is('Ready'), is('Synced', 'False', { reason: 'ReconcilePaused' })]),
      'Suspended',
    ],
    ['a deleting claim', claim([is('Ready')], {}, { deletionTimestamp: 'now' }), 'Progressing'],
    ['a new managed resource', { metadata: {}, spec: { forProvider: {} } }, 'Progressing'],
    ['a kind that reports nothing', { kind: 'ProviderConfig', metadata: {}, spec: {} }, 'Healthy'],
    ['a new XRD', { ...xrd({}), status: undefined }, 'Progressing'],
    ['an XRD without claims', xrd({}, is('Established')), 'Healthy'],
    ['an XRD whose claim is not offered yet', xrd({ claimNames: {} }, is('Established')), 'Progressing'],
    ['a broken edit of an XRD', xrd({}, is('Established'), is('Synced', 'False')), 'Degraded'],
    ['a Composition without stages', { kind: 'Composition', metadata: {} }, 'Healthy'],
    ['an edit whose rollout has not begun', composition('Complete', '1'), 'Progressing'],
    ['a rollout under way', composition('Progressing'), 'Progressing', 'why'],
    ['an undone rollout', composition('Undone'), 'Degraded', 'why'],
  ])('%s', async ([, object, status, message]) => {
    expect(await healthOf(object)).toMatchObject({ status, ...(message && { message }) });
  });
});

/** The rules by which kstatus reads a custom resource. The first that matches wins. */
function kstatusOf(object: KubeObject): string {
  const observed = dig(object, 'status', 'observedGeneration') ?? object.metadata.generation;
  const isTrue = (type: string) => conditionOf(object, type)?.status === 'True';
  if (object.metadata.deletionTimestamp) return 'Terminating';
  if (observed !== object.metadata.generation || isTrue('Reconciling')) return 'InProgress';
  if (isTrue('Stalled')) return 'Failed';
  return !conditionOf(object, 'Ready') || isTrue('Ready') ? 'Current' : 'InProgress';
}

const verdictsOn = async (object: KubeObject) => [(await healthOf(object)).status, kstatusOf(object)];

/** An API whose update fails if `spec.team` is no label value. */
function labelledApi(rig: Rig) {
  const base = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: rig.namespace } };
  const patches = [{ fromFieldPath: 'spec.team', toFieldPath: 'metadata.labels.team' }];
  return rig.api({ resources: { settings: { base, patches } } });
}

test('helm --wait ends once a claim is ready, and not while its update fails', async ({ rig }) => {
  const api = await labelledApi(rig);
  const chart = await rig.tempDir();
  await mkdir(join(chart, 'templates'));
  await writeFile(join(chart, 'Chart.yaml'), stringify({ apiVersion: 'v2', name: 'shop', version: '1.0.0' }));
  await writeFile(
    join(chart, 'templates/claim.yaml'),
    stringify(api.claim('shop', { team: '{{ .Values.team }}' })),
  );
  const upgrade = (team: string, timeout: string) =>
    helm(rig.kubeconfig, [
      'upgrade',
      '--install',
      'shop',
      chart,
      '-n',
      rig.namespace,
      '--wait',
      '--timeout',
      timeout,
      '--set',
      `team=${team}`,
    ]);
  await upgrade('sales', '2m');
  expect(conditionOf(await rig.get(api.claim('shop')), 'Ready')?.status).toBe('True');

  await expect(upgrade('no label', '5s')).rejects.toThrow('deadline exceeded');
  // The same spec again, now that its failure is on record for this generation.
  await rig.blocked(api.claim('shop'), 'Error');
  await expect(upgrade('no label', '5s')).rejects.toThrow('deadline exceeded');
});

test('a failing update of a ready claim is healthy neither to Argo CD nor to kstatus', async ({ rig }) => {
  const api = await labelledApi(rig);
  const created = await rig.apply(api.claim('shop', { team: 'sales' }));
  expect(await verdictsOn(created)).toEqual(['Progressing', 'InProgress']);
  const reads = (...verdicts: string[]) =>
    rig.until(created, async (live) => expect(await verdictsOn(live)).toEqual(verdicts));
  await reads('Healthy', 'Current');

  const edited = await rig.patch(created, { spec: { team: 'not a label value' } });
  expect(await verdictsOn(edited)).toEqual(['Progressing', 'InProgress']);
  const failing = await reads('Degraded', 'InProgress');
  expect(conditionOf(failing, 'Ready')?.status).toBe('True');
  expect((await healthOf(failing)).message).toContain('metadata.labels');
  expect(await verdictsOn(await rig.compositeOf(created))).toEqual(['Degraded', 'InProgress']);

  await rig.patch(created, { spec: { team: 'billing' } });
  const mended = await reads('Healthy', 'Current');
  expect(
    conditionsOf(mended)
      .map(({ type }) => type)
      .sort(),
  ).toEqual(['Ready', 'Synced']);
});

test('a composite that fails before it has a Ready condition is not done', async ({ rig }) => {
  const api = await rig.api({ claim: false });
  const composite = await rig.apply(api.composite('shop', { compositionRef: { name: 'missing' } }));
  expect(await verdictsOn(await rig.condition(composite, 'Synced', 'False'))).toEqual([
    'Degraded',
    'InProgress',
  ]);
});

test("a composite has its claim's tracking marks only while the XRD asks for that", async ({ rig }) => {
  const api = await rig.api();
  const id = `app:${rig.group}/App:${rig.namespace}/shop`;
  const labels = { 'app.kubernetes.io/instance': 'app', 'argocd.argoproj.io/instance': 'app', team: 'sales' };
  const annotations = { 'argocd.argoproj.io/tracking-id': id, 'argocd.argoproj.io/sync-wave': '1' };
  const composite = await rig.compositeOf(await rig.apply(api.claim('shop', {}, { labels, annotations })));
  const marksOf = ({ metadata }: KubeObject) =>
    Object.entries({ ...metadata.labels, ...metadata.annotations }).filter(([key]) =>
      /argo|instance/.test(key),
    );
  expect(composite.metadata.labels?.team).toBe('sales');
  expect(marksOf(composite)).toEqual([]);

  const showTree = (value: string) =>
    rig.patch(api.xrd, { metadata: { annotations: { 'leafward.dev/argocd-tree': value } } });
  await showTree('true');
  await rig.until(composite, (live) =>
    expect(Object.fromEntries(marksOf(live))).toEqual({
      'argocd.argoproj.io/tracking-id': id,
      'argocd.argoproj.io/sync-options': 'Delete=false,Prune=false',
      'argocd.argoproj.io/compare-options': 'IgnoreExtraneous',
    }),
  );
  await showTree('false');
  await rig.until(composite, (live) => marksOf(live).length === 0);
});
