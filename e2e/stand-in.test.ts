import { expect, test } from './rig/index.ts';

test('the stand-in resolves selectors, writes its Secret, and cannot delete without its ProviderConfig', async ({
  rig,
}) => {
  const cloud = await rig.provider({ kinds: ['Network'] });
  const [config, thing, network] = await rig.apply([
    cloud.config('main'),
    cloud.thing(
      {
        providerConfigRef: { name: 'main' },
        forProvider: { networkIdSelector: { matchLabels: { tier: 'a' } } },
        writeConnectionSecretToRef: { name: 'db', namespace: rig.namespace },
      },
      { name: 'db' },
    ),
    cloud.thing({}, { name: 'net', labels: { tier: 'a' } }, 'Network'),
  ]);
  const { id } = (await rig.ready(network)).status.atProvider;
  expect((await rig.ready(thing)).spec.forProvider).toMatchObject({
    networkIdRef: { name: 'net' },
    networkId: id,
  });
  const author = await rig.user();
  expect(await author.kubectl('get secrets -o name')).toBe('secret/db');
  await expect(author.delete(thing)).rejects.toThrow(/forbidden/);

  await rig.collectorKnows();
  await rig.delete(config);
  await rig.delete(thing);
  await rig.condition(thing, 'Synced', 'False');
  expect(cloud.destroyed).toEqual([]);
  await rig.apply(cloud.config('main'));
  await rig.gone(thing, { apiVersion: 'v1', kind: 'Secret', name: 'db' });
  expect(cloud.destroyed).toEqual(['db']);
});
