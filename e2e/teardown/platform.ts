import type { JsonObject, KubeObject, Manifest } from '@leafward/model';
import type { Rig } from '../rig/index.ts';

/**
 * A cluster, a ProviderConfig that reads its kubeconfig, and a release that uses that, with no order
 * declared. The release's delete stays stuck until `finish()`.
 */
export async function platformOf(rig: Rig) {
  const cloud = await rig.provider();
  const kubeconfig = { namespace: 'default', name: `${rig.id}-kubeconfig` };
  cloud.behave('release', { delete: 'stuck' });
  const resources = {
    cluster: cloud.thing({ writeConnectionSecretToRef: kubeconfig }),
    config: cloud.config(rig.id, kubeconfig),
    release: cloud.thing({ providerConfigRef: { name: rig.id } }),
  };
  return { cloud, resources, finish: () => cloud.behave('release', { delete: 'normal' }) };
}

export const nameOf = ({ kind, apiVersion, metadata }: KubeObject) =>
  `${kind.toLowerCase()}.${apiVersion.split('/')[0]}/${metadata.name}`;

/** What a command prints with `-o json`. */
export async function report(
  cluster: Pick<Rig, 'leafward' | 'namespace'>,
  command: string,
): Promise<JsonObject> {
  const { stdout, stderr, exitCode } = await cluster.leafward(`${command} -n ${cluster.namespace} -o json`);
  if (exitCode !== 0) throw new Error(`leafward ${command}: ${stderr}`);
  return JSON.parse(String(stdout));
}

const endOf = ({ apiVersion, kind, metadata }: Manifest) => ({
  apiVersion,
  kind,
  resourceRef: { name: metadata.name },
});

export const usageOf = (name: string, of: Manifest, by: Manifest) => ({
  apiVersion: 'protection.crossplane.io/v1beta1',
  kind: 'ClusterUsage',
  metadata: { name },
  spec: { of: endOf(of), by: endOf(by) },
});
