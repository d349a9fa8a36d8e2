import { createComposer } from '@leafward/functions';
import fc from 'fast-check';
import { objectNames } from '../../packages/functions/test/names.js';
import { expect, test } from '../rig/index.ts';
import { KINDS } from './drift-kinds.ts';

test('the API server takes the derived name of each built-in kind, for any name of a composite', async ({
  rig,
}) => {
  const composer = await createComposer();
  const bases = KINDS.map(([apiVersion, kind, fields]) => [kind, { apiVersion, kind, ...fields }]);
  const composition = rig.composition({ resources: Object.fromEntries(bases) }).spec;
  await rig.until({ apiVersion: 'v1', kind: 'ServiceAccount', name: 'default' });

  const names = [
    '1'.repeat(63),
    `${'a'.repeat(49)}.b`,
    `${'a'.repeat(38)}.b`,
    ...fc.sample(objectNames(63), { seed: 1, numRuns: 7 }),
  ];
  for (const name of names) {
    const object = { apiVersion: rig.apiVersion, kind: 'XApp', metadata: { name, uid: crypto.randomUUID() } };
    const request = { composite: { object, connectionDetails: {} }, resources: [], composition };
    const { resources } = await composer.compose(request, { installedFunction: async () => ({}) });
    expect(resources.size).toBe(KINDS.length);
    await Promise.all(
      [...resources.values()].map(async ({ object: body }) => {
        const path = await rig.client.collectionPath(body, rig.namespace);
        await rig.client.transport.json({ method: 'POST', path, query: { dryRun: 'All' }, body });
      }),
    );
  }
});

test('a Composition whose name is too long for a label is followed through an edit', async ({ rig }) => {
  const metadata = { name: `${rig.id}.${'long.'.repeat(40)}name` };
  const note = (size) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { namespace: rig.namespace },
    data: { size },
  });
  const api = await rig.api({ resources: { note: note('small') }, composition: { metadata } });
  const { composed } = await rig.provision(api.claim('shop'));
  await rig.apply(rig.composition({ metadata, resources: { note: note('large') } }));
  await rig.until(composed.note, ({ data }) => data.size === 'large');
});
