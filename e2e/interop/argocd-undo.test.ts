import { ANNOTATION, isDeleting, SECRET } from '@leafward/model';
import { RELEASED_COMPOSITE } from '@leafward/model/api';
import { expect } from 'vitest';
import { startPostgres } from '../managed/services/postgres.ts';
import { secretOf } from '../managed/support.ts';
import { backupJob } from '../rig/jobs.ts';
import { test } from './alone.ts';
import { realApp, startArgo } from './argocd.ts';

const apiVersion = 'postgresql.m.leafward.dev/v1alpha1';

test('a namespaced composite that real Argo CD prunes comes back by a revert, with its database and its sessions', {
  timeout: 900_000,
}, async ({ rig }) => {
  const [postgres] = await Promise.all([startPostgres(), rig.controller(), startArgo(rig)]);
  rig.defer(() => postgres.stop());
  const secretRef = { namespace: rig.namespace, name: 'postgres', key: 'password' };
  const providerConfigRef = { kind: 'ClusterProviderConfig', name: 'shared' };
  await rig.apply([
    { ...SECRET, metadata: { name: 'postgres' }, stringData: { password: postgres.credential } },
    {
      apiVersion,
      kind: 'ClusterProviderConfig',
      metadata: { name: 'shared' },
      spec: { ...postgres.config(), credentials: { source: 'Secret', secretRef } },
    },
  ]);
  const twin = (kind, forProvider, rest?) => ({
    apiVersion,
    kind,
    spec: { providerConfigRef, forProvider, ...rest },
  });
  const api = await rig.api({
    claim: false,
    spec: { scope: 'Namespaced' },
    annotations: { [ANNOTATION.deleteGrace]: '24h' },
    resources: {
      role: twin('Role', { name: 'shop' }, { writeConnectionSecretToRef: { name: 'login' } }),
      db: twin('Database', { name: 'shop', ownerSelector: { matchControllerRef: true } }),
      backup: backupJob(),
    },
  });
  const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' } };
  const shop = api.composite('shop', { size: 1 }, { namespace: rig.namespace });
  const { app } = await realApp(rig);
  await app.push([settings, shop]).then(app.settled);
  const composite = await rig.ready(shop);
  const beneath = [
    ...Object.values(await rig.composedOf(composite)),
    await rig.until({ ...SECRET, name: 'login' }),
  ];
  await rig.collectorKnows();

  const login = await secretOf(rig, 'login');
  const session = await postgres.connect({
    user: login.username,
    password: login.password,
    database: 'shop',
  });
  rig.defer(() => session.end());
  // Both last only as long as this very session.
  await session.query('BEGIN; CREATE TEMPORARY TABLE cart (item text)');
  async function expectUntouched(item: string): Promise<void> {
    await session.query('INSERT INTO cart VALUES ($1)', [item]);
    for (const object of beneath) {
      const live = await rig.get(object);
      expect([live?.metadata.uid, live && isDeleting(live)]).toEqual([object.metadata.uid, false]);
    }
    expect(await secretOf(rig, 'login')).toEqual(login);
    expect(await rig.list({ apiVersion: 'batch/v1', kind: 'Job' })).toEqual([]);
  }

  await app.push([settings]).then(app.settled);
  await rig.gone(composite);
  expect(await rig.list(RELEASED_COMPOSITE)).toHaveLength(1);
  // A later sync finds nothing of it to prune.
  await app.push([settings]).then(app.settled);
  await expectUntouched('pruned');

  await app.push([settings, shop]).then(app.settled);
  expect(
    Object.values(await rig.composedOf(await rig.ready(shop))).map(({ metadata }) => metadata.uid),
  ).toEqual(beneath.slice(0, -1).map(({ metadata }) => metadata.uid));
  await expectUntouched('reverted');
  expect(await rig.list(RELEASED_COMPOSITE)).toEqual([]);
  expect((await session.query('TABLE cart')).rows).toEqual([{ item: 'pruned' }, { item: 'reverted' }]);
});
