import { readFile } from 'node:fs/promises';
import { named, type Runtime } from '@leafward/core';
import { run } from '@leafward/manager/run';
import type { Settings } from '@leafward/manager/settings';
import { isConditionTrue, type KubeObject, type Manifest, refOf } from '@leafward/model';
import { parseYaml } from '@leafward/model/yaml';
import { findProgram } from '@leafward/programs';
import { startUi } from '@leafward/ui/ui';
import { filter, firstValueFrom } from 'rxjs';
import { KUBECTL } from './binaries.ts';
import { ControlPlane } from './control-plane.ts';
import { startNode } from './node/controller.ts';
import { ServiceNetwork } from './node/services.ts';

export type UpSettings = Settings & Readonly<{ dir: string; quickstart?: true }>;

/** The paths of the kubeconfig and of a kubectl that suits the control plane, and the web view's address. */
export type Ready = Readonly<{ kubeconfig: string; kubectl: string; page: string }>;

export type UpListener = Readonly<{
  onInstall(message: string): void;
  onReady(ready: Ready): void;
}>;

// From dist/, where this runs.
const QUICKSTART = new URL('../examples/quickstart/', import.meta.url);

const isEstablished = (xrd: KubeObject) => isConditionTrue(xrd, 'Established');

/** Creates only what is missing, so that a second start keeps the user's edits. */
async function loadQuickstart(runtime: Runtime): Promise<void> {
  const { client } = runtime;
  const watches = runtime.caches.open();
  for (const file of ['platform.yaml', 'claim.yaml']) {
    for (const { value } of parseYaml(await readFile(new URL(file, QUICKSTART), 'utf8'), file)) {
      const manifest = value as Manifest;
      if (!(await client.get(refOf(manifest)))) await client.apply(manifest, 'kubectl', 'nothing');
      if (manifest.kind !== 'CompositeResourceDefinition') continue;
      const { changes$ } = watches.cache(manifest, named(manifest.metadata.name));
      await firstValueFrom(changes$.pipe(filter(({ object }) => isEstablished(object))));
    }
  }
  watches.close();
}

async function runOn(
  plane: ControlPlane,
  network: ServiceNetwork,
  { quickstart, ...settings }: UpSettings,
  { onInstall, onReady }: UpListener,
): Promise<void> {
  const { kubeconfig, state } = plane;
  const crash = firstValueFrom(plane.crashed$);
  const kubectl = await findProgram(KUBECTL, { onInstall });
  const serviceAddress = (host: string, port: number) => network.addressOf(host, port);
  const ui = await startUi({ kubeconfig });
  await run({ ...settings, kubeconfig, serviceAddress }, async (runtime) => {
    network.route = await startNode({ runtime, state, plainHttp: settings.plainHttpRegistry });
    if (quickstart) await Promise.race([loadQuickstart(runtime), crash]);
    onReady({ kubeconfig, kubectl, page: ui.url });
    throw await crash;
  }).finally(ui.close);
}

export async function up(settings: UpSettings, listener: UpListener): Promise<void> {
  const network = await ServiceNetwork.open();
  let plane: ControlPlane | undefined;
  try {
    const flags = { apiserver: { 'egress-selector-config-file': network.egressFile } };
    plane = await ControlPlane.start({ dir: settings.dir, onInstall: listener.onInstall, flags });
    await runOn(plane, network, settings, listener);
  } finally {
    await plane?.close();
    await network.close();
  }
}
