import { SECRET } from '@leafward/model';
import { afterAll, beforeAll } from 'vitest';
import { startVault } from '../managed/services/vault.ts';
import { use } from '../managed/support.ts';
import { expect, test } from '../rig/index.ts';
import { free, held, namespace, refused, setProtection } from './support.ts';

let vault;
beforeAll(async () => {
  vault = await startVault();
});
afterAll(() => vault?.stop());

const KEY = { generate: ['k'] };

test('a ProviderConfig and its credentials are held while a managed resource needs them', async ({ rig }) => {
  const { make, config } = await use(rig, vault);
  const { name } = config.spec.credentials.secretRef;
  const credentials = { ...SECRET, name };
  const secret = await make('KVSecret', 'a', KEY);
  for (const object of [config, credentials]) await held(rig, object);
  await refused(rig, config, `KVSecret ${secret.metadata.name} needs it`);
  await refused(rig, credentials, `ProviderConfig ${config.metadata.name} needs it`);
  await rig.delete(secret);
  await rig.gone(secret);
  for (const object of [config, credentials]) await free(rig, object);
});

test('the policy Delete protects its claim, until the claim says "false"', async ({ rig }) => {
  const { resource } = await use(rig, vault);
  const api = await rig.api({
    resources: { key: resource('KVSecret', 'a', KEY, { deletionPolicy: 'Delete', metadata: {} }) },
  });
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  for (const object of [composed.key, composite, claim, namespace(rig.namespace)])
    await held(rig, object, 'Protected');
  await refused(rig, claim, `KVSecret ${composed.key.metadata.name} beneath it is protected by default`);
  await setProtection(rig, claim, 'false');
  await rig.delete(claim);
  await rig.gone(composed.key, composite);
  expect(await vault.metadata(composed.key.metadata.name)).toBeUndefined();
  await free(rig, namespace(rig.namespace));
});
