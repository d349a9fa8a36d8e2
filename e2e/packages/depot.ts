// A registry, stand-in nodes and builders of packages, for one test.
import { Client } from '@leafward/core';
import {
  CRD,
  conditionOf,
  digString,
  type JsonObject,
  type KubeObject,
  type Manifest,
} from '@leafward/model';
import { DEFAULT_PACKAGE_NAMESPACE, DEPLOYMENT, PACKAGE_LABEL } from '@leafward/model/api';
import { crd, pluralOf } from '../rig/builders.ts';
import { expect, type Rig } from '../rig/index.ts';
import { crashes, runPods } from '../rig/pods.ts';
import { Provider } from '../rig/provider.ts';
import { meta, startRegistry } from '../rig/registry.ts';

export const PKG = 'pkg.crossplane.io/v1';
export const CASCADING = { 'leafward.dev/delete-strategy': 'Cascading' };

type PackageKind = Parameters<typeof meta>[0];

export const imageIn = (deployment: KubeObject): string => deployment.spec.template.spec.containers[0].image;

export type Depot = Awaited<ReturnType<typeof openDepot>>;

/** An image whose tag has `crash` in it never becomes ready. */
export async function openDepot(rig: Rig, options?: Readonly<{ login: boolean }>) {
  const registry = await startRegistry(options);
  rig.defer(() => registry.close());
  rig.defer(
    runPods(rig, DEFAULT_PACKAGE_NAMESPACE, {
      only: ({ metadata }) => metadata.name.includes(rig.id),
      fails: crashes,
    }),
  );
  const group = `cloud.${rig.group}`;
  const apiVersion = `${group}/v1`;
  const sourceOf = (name: string) => `${registry.host}/${rig.id}/${name}`;

  /** The object that installs it, under the name that it would have as a dependency. */
  const packageOf = (kind: PackageKind, image: string): Manifest => ({
    apiVersion: PKG,
    kind,
    metadata: { name: `${rig.id}-${image.split(':')[0]}` },
    spec: { package: sourceOf(image) },
  });

  /** `image` is `NAME:TAG`. */
  async function publish(
    kind: PackageKind,
    image: string,
    objects: readonly unknown[] = [],
    spec: JsonObject = {},
  ) {
    const files = { version: image };
    await registry.push(`${rig.id}/${image}`, { objects: [meta(kind, 'test', spec), ...objects], files });
    return packageOf(kind, image);
  }

  const revisionsOf = (pkg: Manifest) =>
    rig.list(
      { apiVersion: PKG, kind: `${pkg.kind}Revision` },
      `${PACKAGE_LABEL.package}=${pkg.metadata.name}`,
    );

  async function podsOf(pkg: Manifest): Promise<KubeObject[]> {
    const { objects } = await rig.client.list(DEPLOYMENT, { namespace: DEFAULT_PACKAGE_NAMESPACE });
    return objects.filter(({ metadata }) => metadata.name.startsWith(`${pkg.metadata.name}-`));
  }

  /** The package, once it reports on its present spec. */
  const reports = (pkg: Manifest, status: string, message: string | RegExp = '') =>
    rig.until(pkg, (live) => {
      const health = conditionOf(live, 'Healthy');
      expect(health).toMatchObject({ status, observedGeneration: live.metadata.generation });
      expect(health?.message ?? '').toMatch(message);
    });

  /** Acts for the provider's pod. */
  async function serve(pkg: Manifest, kinds = ['Thing', 'ProviderConfig']): Promise<Provider> {
    const cloud = new Provider(Client.connect({ kubeconfig: rig.kubeconfig }), apiVersion);
    rig.defer(() => cloud.stop());
    await rig.until(pkg, async () => (await podsOf(pkg)).length > 0);
    for (const kind of kinds) {
      await rig.eventually(() => rig.client.discovery.resolve({ apiVersion, kind }));
      await cloud.serve({ apiVersion, kind });
    }
    return cloud;
  }

  return {
    registry,
    apiVersion,
    sourceOf,
    packageOf,
    publish,
    revisionsOf,
    podsOf,
    serve,
    crd: (kind: string, version = 'v1') => crd({ apiVersion: `${group}/${version}`, kind }),
    crdRef: (kind: string) => ({ ...CRD, name: `${pluralOf(kind)}.${group}` }),
    healthy: (pkg: Manifest) => reports(pkg, 'True'),
    unhealthy: (pkg: Manifest, message: string | RegExp) => reports(pkg, 'False', message),
    install: async (pkg: Manifest) => reports(await rig.apply(pkg), 'True'),
    /** Waits until its delete would be refused, for this reason. */
    held: (object: Parameters<Rig['until']>[0], cause: string) =>
      rig.until(object, (live) => {
        expect(digString(live, 'metadata', 'annotations', 'leafward.dev/in-use-because')).toContain(cause);
      }),
    freed: (object: Parameters<Rig['until']>[0]) =>
      rig.until(object, (live) => !live.metadata.labels?.['crossplane.io/in-use']),
  };
}
