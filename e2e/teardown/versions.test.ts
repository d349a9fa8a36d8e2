import { unlessMissing } from '@leafward/core';
import { CRD, isDeleting, refOf } from '@leafward/model';
import { vi } from 'vitest';
import { blockedWith } from '../lifecycle/support.ts';
import { crd } from '../rig/builders.ts';
import { expect, test } from '../rig/index.ts';
import { nameOf, report, usageOf } from './platform.ts';

/** A kind with two versions, of which `serve` chooses those that are served. */
async function twoVersions(rig) {
  const at = (version) => ({ apiVersion: `disks.${rig.group}/${version}`, kind: 'Disk' });
  const { spec, ...head } = crd(at('v1'));
  const versionsWith = (served) =>
    ['v1', 'v1beta1'].map((name) => ({
      ...spec.versions[0],
      name,
      served: served.includes(name),
      storage: name === 'v1',
    }));
  async function serve(...served) {
    await rig.apply({ ...head, spec: { ...spec, versions: versionsWith(served) } });
    for (const version of ['v1', 'v1beta1']) {
      await rig.eventually(async () => {
        rig.client.discovery.forget(at(version));
        const isListed = await rig.client.list(at(version)).then(Boolean, () => false);
        return isListed === served.includes(version);
      });
    }
  }
  await serve('v1', 'v1beta1');
  const disk = (version, metadata = {}) => ({ ...at(version), metadata, spec: { forProvider: { version } } });
  return { serve, disk, definition: { ...CRD, name: head.metadata.name } };
}

test('a kind that was seen served is told unserved, and then gone, without a list of all CRDs', async ({
  rig,
}) => {
  const { serve, disk, definition } = await twoVersions(rig);
  const { discovery, transport } = rig.client;
  const resolve = () => {
    for (const version of ['v1', 'v1beta1']) discovery.forget(disk(version));
    return discovery.resolveAnyVersion(disk('v1')).catch(({ crdName }) => crdName);
  };
  const requests = vi.spyOn(transport, 'json');
  await serve();
  await rig.eventually(async () => (await resolve()) === definition.name);
  await rig.client.delete(await rig.client.get(definition));
  await rig.eventually(async () => (await resolve()) === undefined);
  expect(requests.mock.calls.filter(([{ query }]) => query?.includeObject)).toEqual([]);
  requests.mockRestore();
});

test('prunes and deletes follow a kind to the version that is still served', async ({ rig }) => {
  const { serve, disk } = await twoVersions(rig);
  const api = await rig.api({ resources: { kept: disk('v1beta1'), pruned: disk('v1beta1') } });
  const claim = await rig.apply(api.claim('shop'));
  const composite = await rig.compositeOf(claim);
  const { kept, pruned } = await rig.eventually(async () => {
    const composed = await rig.composedOf(composite);
    expect(Object.keys(composed)).toHaveLength(2);
    return composed;
  });

  await serve('v1');
  const metadata = { annotations: { 'leafward.dev/prune': '*' } };
  await rig.apply(rig.composition({ resources: { kept: disk('v1') }, metadata }));
  await rig.gone(pruned);
  await rig.until(kept, ({ spec }) => spec.forProvider.version === 'v1');
  await rig.delete(claim);
  await rig.gone(kept, composite);
});

test('a hold outlasts the version that its Usage names, and ends with its user', async ({ rig }) => {
  const { serve, disk } = await twoVersions(rig);
  const disks = (version) => ['used', 'user'].map((name) => disk(version, { name }));
  const usage = usageOf(rig.id, ...(await rig.apply(disks('v1beta1'))));
  await rig.ready(await rig.apply(usage));

  await serve('v1');
  const [used, user] = disks('v1');
  await expect(rig.delete(used)).rejects.toThrow('in-use');
  await rig.delete(user);
  // Leafward deletes it too, once it sees that the user is gone.
  await unlessMissing(rig.delete(usage));
  await rig.eventually(() => rig.delete(used));
  await rig.gone(used, usage);
});

test('a kind that is not served is waited for, across a restart, and one whose CRD is deleted is not', async ({
  rig,
}) => {
  const controller = await rig.controller();
  const { serve, disk, definition } = await twoVersions(rig);
  const api = await rig.api({ resources: { disk: disk('v1') } });
  const provision = async (name) => {
    const composite = await rig.apply(api.composite(`${rig.id}-${name}`));
    const composed = await rig.eventually(async () => (await rig.composedOf(composite)).disk ?? false);
    return { composite, disk: refOf(composed) };
  };
  const [first, second] = await Promise.all([provision('first'), provision('second')]);

  await serve();
  await controller.restart();
  await rig.delete(first.composite);
  const unserved = { reason: 'Error', message: expect.stringContaining(`the CRD ${definition.name}`) };
  await blockedWith(rig, first.composite, unserved);
  expect(JSON.stringify(await report(rig, `why ${nameOf(first.composite)}`))).toContain(definition.name);
  await rig.condition(second.composite, 'Synced', 'False');
  await serve('v1beta1');
  await rig.gone(first.composite, first.disk);
  expect(isDeleting(await rig.get(second.disk))).toBe(false);

  await serve();
  await rig.delete(second.composite);
  await rig.blocked(second.composite, 'Error');
  rig.referee.allow('P2');
  await rig.delete(definition);
  await rig.gone(definition, second.composite);
});
