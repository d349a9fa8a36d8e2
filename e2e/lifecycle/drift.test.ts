import { ANNOTATION, annotationOf, conditionOf, dig, groupOf, refOf } from '@leafward/model';
import { expect, test } from '../rig/index.ts';
import { KINDS } from './drift-kinds.ts';
import { editAs, patch } from './support.ts';

const RBAC = 'rbac.authorization.k8s.io';

async function allowEveryKind(rig) {
  const head = { apiVersion: `${RBAC}/v1`, kind: 'ClusterRole' };
  const apiGroups = [...new Set(KINDS.map(([apiVersion]) => groupOf({ apiVersion })))];
  const labelled = (name, label, rules) => ({
    ...head,
    metadata: { name, labels: { [label]: 'true' } },
    rules,
  });
  await rig.apply([
    labelled('every-kind', 'rbac.leafward.dev/aggregate-to-leafward', [
      { apiGroups, resources: ['*'], verbs: ['*'] },
    ]),
    labelled('gathered', 'example.org/gather', [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }]),
  ]);
  await rig.until({ ...head, name: 'leafward' }, ({ rules }) =>
    JSON.stringify(rules).includes('scheduling.k8s.io'),
  );
}

const templates = KINDS.map(([apiVersion, kind, fields]) => ({
  name: kind,
  base: { apiVersion, kind, ...fields },
  patches: /Cluster|Class|Namespace|Volume$|Webhook/.test(kind)
    ? []
    : [patch('spec.claimRef.namespace', 'metadata.namespace')],
  readinessChecks: [{ type: 'None' }],
}));

const contentOf = ({ metadata, status: _, ...content }) => ({ ...content, labels: metadata.labels });

test('each built-in kind has its drift undone, comes to rest, and is not written after a restart', async ({
  rig: shared,
}) => {
  // The rights that this takes must not reach other tests.
  const rig = await shared.privatePlane({ collector: false });
  await allowEveryKind(rig);
  const controller = await rig.controller();
  const applied = await rig.api({ resources: Object.fromEntries(templates.map((it) => [it.name, it])) });
  const resourcesMode = { spec: { mode: 'Resources', pipeline: undefined, resources: templates } };
  const merged = await rig.api({ kind: 'Old', composition: resourcesMode });
  // A name with a dot and a leading digit is valid for a claim, and for few of these kinds.
  const trees = await Promise.all(
    [applied.claim('1.applied'), merged.claim('2.merged')].map((it) => rig.provision(it)),
  );
  for (const { composite } of trees) expect(conditionOf(composite, 'Synced').status).toBe('True');
  const roles = trees.map(({ composed }) => composed.ClusterRole);
  for (const role of roles) await rig.until(role, ({ rules }) => rules?.length === 1);

  const undoes = async (object, edit) => {
    const before = contentOf(await rig.get(object));
    expect(contentOf(await editAs(rig, 'someone', object, [edit]))).not.toEqual(before);
    await rig.until(object, (live) => expect(contentOf(live)).toEqual(before));
  };
  await Promise.all(
    trees.flatMap(({ composed }) =>
      KINDS.map(async ([, kind, , ...edits]) => {
        for (const edit of edits) await undoes(composed[kind], edit);
      }),
    ),
  );
  await rig.referee.idle(() => controller.restart());

  // As version 0.1.0 left them: applied objects with a digest of names alone, and merged ones with none.
  await controller.stop();
  const objects = trees.flatMap(({ composed }) => Object.values(composed));
  const injected = { op: 'add', path: '/spec/ports/0/appProtocol', value: 'http' };
  for (const { composed } of trees) await editAs(rig, 'injector', composed.Service, [injected]);
  const before = await Promise.all(objects.map((object) => rig.get(object)));
  for (const object of before) {
    const isMerged = object.metadata.ownerReferences[0].kind === 'XOld';
    const names = annotationOf(object, ANNOTATION.fields).split('.')[0];
    await rig.patch(object, {
      metadata: {
        annotations: { [ANNOTATION.fields]: isMerged ? null : names, [ANNOTATION.composedAs]: null },
      },
    });
  }
  const policies = trees.map(({ composed }) => composed.NetworkPolicy);
  for (const policy of policies)
    await editAs(rig, 'someone', policy, [
      { op: 'add', path: '/spec/podSelector', value: { matchLabels: { a: 'b' } } },
    ]);
  await controller.start();
  for (const policy of policies) await rig.until(policy, ({ spec }) => expect(spec.podSelector).toEqual({}));
  await rig.referee.idle(() => controller.restart());
  expect((await Promise.all(objects.map((object) => rig.get(object)))).map(contentOf)).toEqual(
    before.map(contentOf),
  );
  for (const { composite } of trees)
    expect(conditionOf(await rig.get(composite), 'Synced').status).toBe('True');
});

test('a status loses what the pipeline no longer says, and keeps what another manager wrote', async ({
  rig,
}) => {
  const cloud = await rig.provider();
  const text = { type: 'string' };
  const open = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  const schema = {
    type: 'object',
    properties: { spec: open, status: { type: 'object', properties: { id: text, audit: text, more: open } } },
  };
  const condition = (type) => ({
    type,
    status: 'True',
    reason: 'Seen',
    lastTransitionTime: '2027-01-01T00:00:00Z',
  });
  const up = (from, to) => patch(from, to, { type: 'ToCompositeFieldPath' });
  const base = cloud.thing({ forProvider: { conditions: [condition('Rendered')] } });
  const patches = [
    up('metadata.name', 'status.id'),
    up('metadata.name', 'status.more.id'),
    up('spec.forProvider.conditions', 'status.conditions'),
  ];
  const api = await rig.api({ schema, resources: { db: { base, patches } } });
  const { claim, composite } = await rig.provision(api.claim('shop'));
  await rig.condition(composite, 'Rendered');
  for (const object of [composite, claim]) {
    await rig.until(object, ({ status }) => status.id !== undefined);
    const edits = [
      { op: 'add', path: '/status/audit', value: object.kind },
      { op: 'add', path: '/status/more/audit', value: 'passed' },
      { op: 'add', path: '/status/conditions/-', value: condition('Audited') },
    ];
    await editAs(rig, 'auditor', object, edits, '/status');
    if (object === composite) await rig.until(claim, ({ status }) => status.audit === 'XApp');
  }

  await rig.apply(rig.composition({ resources: { db: base } }));
  for (const object of [composite, claim]) {
    const { status } = await rig.until(object, (live) => dig(live, 'status', 'id') === undefined);
    expect([status.audit, status.more]).toEqual(['XApp', { audit: 'passed' }]);
    expect(status.conditions.map(({ type }) => type).sort()).toEqual(['Audited', 'Ready', 'Synced']);
  }

  await rig.apply(
    rig.composition({
      resources: {
        db: {
          base,
          patches: [
            patch('spec.claimRef', 'spec.x', { transforms: [{ type: 'math', math: { multiply: 2 } }] }),
          ],
        },
      },
    }),
  );
  expect(conditionOf(await rig.condition(refOf(composite), 'Synced', 'False'), 'Audited').status).toBe(
    'True',
  );
});

test('a sequencer rule from 110 resources to 110 others composes, and orders the teardown', async ({
  rig,
}) => {
  const note = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: rig.namespace } };
  const group = (name) => Array.from({ length: 110 }, (_, i) => [`${name}-${i}`, note]);
  const input = { rules: [{ sequence: ['private-subnet-.*', 'instance-.*'] }] };
  const api = await rig.api({
    resources: Object.fromEntries([...group('private-subnet-in-the-west'), ...group('instance')]),
    composition: {
      steps: [
        {
          step: 'order',
          functionRef: { name: 'function-sequencer' },
          input: { apiVersion: 'sequencer.fn.crossplane.io/v1beta1', kind: 'Input', ...input },
        },
      ],
    },
  });
  const { claim, composite } = await rig.provision(api.claim('many'));
  await rig.delete(claim);
  await rig.gone(composite);
  const removed = (await rig.referee.removals()).filter(({ kind }) => kind === 'ConfigMap');
  const groups = removed.map((object) => annotationOf(object, ANNOTATION.resourceName).split('-')[0]);
  expect(groups).toEqual([...Array(110).fill('instance'), ...Array(110).fill('private')]);
});

test("a value that a resource's schema lacked for a while is written again", async ({ rig }) => {
  await rig.controller();
  const schemaWith = (properties) => ({
    type: 'object',
    properties: { spec: { type: 'object', properties } },
  });
  const store = { kind: 'Store', claim: false };
  const schema = schemaWith({ shards: { type: 'integer', default: 2 } });
  const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { namespace: rig.namespace } };
  const resources = { settings: { base: settings, readinessChecks: [{ type: 'None' }] } };
  await rig.api({ ...store, schema, resources });
  const base = { apiVersion: rig.apiVersion, kind: 'XStore', spec: { shards: 3 } };
  const { composed } = await rig.provision((await rig.api({ resources: { store: { base } } })).claim('shop'));

  await rig.apply(rig.xrd({ ...store, schema: schemaWith({}) }));
  await rig.eventually(async () => expect((await rig.get(composed.store)).spec.shards).toBeUndefined());
  await rig.patch(composed.store, { metadata: { labels: { stored: 'without-the-field' } } });
  await rig.apply(rig.xrd({ ...store, schema }));
  await rig.eventually(async () => expect((await rig.get(composed.store)).spec.shards).toBe(3));
});
