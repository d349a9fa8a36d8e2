import { conditionOf, twinGroupOf } from '@leafward/model';
import { defineProvider, startProvider, z } from '@leafward/sdk/provider';
import { expect, test } from '../rig/index.ts';

const RBAC = 'rbac.authorization.k8s.io';

test('a provider with no rights on records still creates, and its deletes wait for them', async ({ rig }) => {
  const notes = new Map();
  const group = `notes.${rig.group}`;
  const NOTE = defineProvider({ group, config: z.object({}), connect: () => ({ close: async () => {} }) })({
    kind: 'Note',
    plural: 'notes',
    description: 'A note.',
    parameters: z.object({ name: z.string().optional() }),
    namedBy: 'name',
    observe: async (_, { name }) =>
      notes.has(name) ? { id: name, owner: notes.get(name), upToDate: true } : undefined,
    create: async (_, { name, owner }) => void notes.set(name, owner),
    update: async () => {},
    delete: async (_, { name }) => void notes.delete(name),
  });
  const head = { apiVersion: `${RBAC}/v1`, metadata: { name: rig.id } };
  const apiGroups = ['', 'apiextensions.k8s.io', 'admissionregistration.k8s.io', group, twinGroupOf(group)];
  const grant = (resources) =>
    rig.apply({
      ...head,
      kind: 'ClusterRole',
      rules: [
        { apiGroups, resources: ['*'], verbs: ['*'] },
        { apiGroups: ['leafward.dev'], resources, verbs: ['*'] },
      ],
    });
  await grant(['tombstones']);
  await rig.apply({
    ...head,
    kind: 'ClusterRoleBinding',
    roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: rig.id },
    subjects: [{ apiGroup: RBAC, kind: 'User', name: `provider-${rig.id}` }],
  });
  const { kubeconfig } = await rig.user('provider');
  const provider = await startProvider([NOTE], { kubeconfig, protect: 'none' });
  rig.defer(() => provider.stop());

  const apiVersion = `${group}/v1alpha1`;
  const secretRef = { namespace: rig.namespace, name: 'notes', key: 'token' };
  const [, , note] = await rig.apply([
    { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'notes' }, stringData: { token: 'none' } },
    {
      apiVersion,
      kind: 'ProviderConfig',
      metadata: { name: 'default' },
      spec: { credentials: { source: 'Secret', secretRef } },
    },
    {
      apiVersion,
      kind: 'Note',
      metadata: { name: rig.id },
      spec: { forProvider: {}, deletionPolicy: 'Delete' },
    },
  ]);
  await rig.ready(note);
  await rig.delete(note);
  await rig.until(note, (live) =>
    /record of this deletion cannot be stored.*cannot list resource "(cluster)?deletionrecords"/.test(
      conditionOf(live, 'Synced')?.message ?? '',
    ),
  );
  expect(notes.size).toBe(1);

  await grant(['tombstones', 'deletionrecords', 'clusterdeletionrecords']);
  await rig.gone(note);
  expect(notes.size).toBe(0);
  expect((await rig.leafward(`history note.${group}/${rig.id} -A`)).stdout).toContain('destroyed');
});
