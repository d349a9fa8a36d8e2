import { ANNOTATION, dig, SECRET } from '@leafward/model';
import { expect } from 'vitest';
import type { Rig } from '../rig/rig.ts';
import { test } from './alone.ts';
import { realApp, startArgo } from './argocd.ts';
import { Crossplane } from './crossplane.ts';
import { startProviderKubernetes } from './provider-kubernetes.ts';

const metadata = { annotations: { [ANNOTATION.rollout]: '1,50%', [ANNOTATION.rolloutSoak]: '5s' } };
const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };

const rollout = (rig: Rig, verb: string) =>
  rig.leafward(`rollout ${verb} composition/${rig.composition().metadata.name}`);

/** The API server refuses a key with a space. */
const settings = (rig: Rig, key: string) => ({
  ...CONFIG_MAP,
  metadata: { namespace: rig.namespace },
  data: { [key]: 'value' },
});
const keysOf = async (rig: Rig) =>
  (await rig.list(CONFIG_MAP))
    .filter((it) => it.metadata.name.startsWith('app-'))
    .flatMap(({ data }) => Object.keys(data ?? {}))
    .sort()
    .join(' ');

async function fleetOf(rig: Rig, resources) {
  const api = await rig.api({ resources, composition: { metadata } });
  for (const claim of await rig.apply([0, 1, 2, 3].map((i) => api.claim(`app-${i}`)))) await rig.ready(claim);
  return api;
}

test('an error of the real provider-kubernetes halts a rollout', { timeout: 300_000 }, async ({ rig }) => {
  await startProviderKubernetes(rig);
  await rig.controller();
  const secretRef = { namespace: rig.namespace, name: 'admin', key: 'kubeconfig' };
  const kubeconfig = await rig.kubectl('config view --raw --flatten');
  await rig.apply({ ...SECRET, metadata: { name: 'admin' }, stringData: { kubeconfig } });
  await rig.apply({
    apiVersion: 'kubernetes.crossplane.io/v1alpha1',
    kind: 'ProviderConfig',
    metadata: { name: 'default' },
    spec: { credentials: { source: 'Secret', secretRef } },
  });
  const making = (key: string) => {
    const spec = { forProvider: { manifest: settings(rig, key) } };
    return { object: { apiVersion: 'kubernetes.crossplane.io/v1alpha2', kind: 'Object', spec } };
  };
  await fleetOf(rig, making('old'));

  await rig.apply(rig.composition({ resources: making('not a key'), metadata }));
  const halted = await rollout(rig, 'status');
  expect(halted).toMatchObject({
    exitCode: 3,
    stdout: expect.stringMatching(
      /halted at stage 1 of 3, on 1 of 4 composites.*its provider reports an error/,
    ),
  });
  await rollout(rig, 'undo');
  expect((await rollout(rig, 'status')).stdout).toContain('is undone, and composites stay on');

  await rig.apply(rig.composition({ resources: making('new'), metadata }));
  const done = await rollout(rig, 'status');
  expect(done.exitCode).toBe(0);
  expect(await keysOf(rig)).toMatch(/^new new new new/);
});

test("Crossplane's APIs have rollouts only once they are taken over", { timeout: 300_000 }, async ({
  rig,
}) => {
  const crossplane = await Crossplane.start(rig.state, { version: 'v2', webhooks: true });
  rig.defer(() => crossplane.stop());
  await rig.controller({ args: ['--mode', 'beside'] });
  const { xrd } = await fleetOf(rig, { settings: settings(rig, 'old') });
  expect((await rollout(rig, 'pause')).stderr).toContain(`leafward takeover ${xrd.metadata.name}`);

  expect(await rig.leafward(`takeover ${xrd.metadata.name} --yes`)).toMatchObject({ exitCode: 0 });
  await rig.apply(rig.composition({ resources: { settings: settings(rig, 'not a key') }, metadata }));
  expect((await rollout(rig, 'status')).stdout).toContain('halted at stage 1 of 3, on 1 of 4 composites');
  const handback = await rig.leafward(`handback ${xrd.metadata.name} --yes`);
  expect(handback.stderr).toContain('Crossplane would at once move every composite');
  await rig.apply(rig.composition({ resources: { settings: settings(rig, 'new') }, metadata }));
  expect((await rollout(rig, 'status')).exitCode).toBe(0);
  expect(await keysOf(rig)).toBe('new new new new');
});

test('real Argo CD shows a halt, and sees no drift in an undo', { timeout: 300_000 }, async ({ rig }) => {
  await rig.controller();
  await startArgo(rig);
  const { app, application } = await realApp(rig);
  const push = (key: string) =>
    app.push([rig.composition({ resources: { settings: settings(rig, key) }, metadata })]);
  const shows = (health: string) =>
    rig.until(application, (live) =>
      expect(dig(live, 'status')).toMatchObject({ health: { status: health }, sync: { status: 'Synced' } }),
    );
  await fleetOf(rig, { settings: settings(rig, 'old') });
  await push('old');
  await app.settled();

  await push('not a key');
  await shows('Degraded');
  await rollout(rig, 'undo');
  await rollout(rig, 'status');
  await shows('Degraded');
  await push('new');
  await app.settled();
  expect(await keysOf(rig)).toBe('new new new new');
});
