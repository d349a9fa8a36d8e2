import { readFile } from 'node:fs/promises';
import { dirname, relative } from 'node:path';
import { named, type Runtime } from '@leafward/core';
import { run } from '@leafward/manager/run';
import type { Settings } from '@leafward/manager/settings';
import { isConditionTrue, type KubeObject, type Manifest, refOf } from '@leafward/model';
import { parseYaml } from '@leafward/model/yaml';
import { filter, firstValueFrom } from 'rxjs';
import { quote } from 'shlex';
import which from 'which';
import { KUBECTL } from './binaries.ts';
import { ControlPlane } from './control-plane.ts';
import { findProgram } from './programs.ts';

export type UpSettings = Settings & Readonly<{ dir: string; quickstart?: true }>;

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

function nextSteps(kubeconfig: string, kubectl: string, hasQuickstart: boolean | undefined): string {
  const isOnPath = (name: string) => which.sync(name, { nothrow: true }) !== null;
  const leafward = isOnPath('leafward') ? 'leafward' : `node ${quote(relative('.', process.argv[1] ?? ''))}`;
  const tour = [
    'kubectl get app shop',
    `${leafward} tree app/shop`,
    `${leafward} plan delete app/shop`,
    `${leafward} delete app/shop    # or: kubectl delete app shop`,
  ];
  const commands = [
    `export KUBECONFIG=${quote(kubeconfig)}`,
    ...(isOnPath('kubectl') ? [] : [`export PATH=${quote(dirname(kubectl))}:"$PATH"`]),
    ...(hasQuickstart ? tour : ['kubectl get xrd,compositions']),
  ];
  return `
Leafward is up. In another terminal:

${commands.map((command) => `  ${command}`).join('\n')}

Ctrl-C stops it. Its state stays in ${dirname(kubeconfig)}.
`;
}

export async function up({ dir, quickstart, ...settings }: UpSettings): Promise<void> {
  const plane = await ControlPlane.start({ dir, onInstall: console.error });
  const { kubeconfig } = plane;
  const crash = firstValueFrom(plane.crashed$);
  try {
    const kubectl = await findProgram(KUBECTL, { onInstall: console.error });
    await run({ ...settings, kubeconfig }, async (runtime) => {
      if (quickstart) await Promise.race([loadQuickstart(runtime), crash]);
      console.log(nextSteps(kubeconfig, kubectl, quickstart));
      throw await crash;
    });
  } finally {
    await plane.close();
  }
}
