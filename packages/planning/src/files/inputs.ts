import { describeAt, type Located, readManifests } from '@leafward/authoring/files/manifests';
import { isXrd, xrdSpecOf } from '@leafward/authoring/files/typed';
import { claimCrdOf, compositeCrdOf } from '@leafward/definition';
import type { Cluster } from '@leafward/inspect/resolve';
import { CRD, describe, keyOf, type Manifest, sameKind, UserError } from '@leafward/model';
import type { Content } from '@leafward/xpkg/content';
import { PlannedKinds } from '../cluster/kinds.ts';
import { contentOf } from '../writes/local.ts';

/** The CRDs that an XRD stands for, or the CRD itself. */
export function crdsOf(input: Located): Manifest[] {
  if (!isXrd(input.object)) return sameKind(input.object, CRD) ? [input.object] : [];
  const spec = xrdSpecOf(input);
  const xrd = { ...input.object, metadata: { uid: 'planned', ...input.object.metadata } };
  return [compositeCrdOf, claimCrdOf]
    .flatMap((crdOf) => crdOf(xrd, spec) ?? [])
    .map((it) => JSON.parse(JSON.stringify(it)));
}

/** The objects in the files, each in the namespace that `kubectl apply` would put it in. */
export async function readInputs(
  cluster: Cluster,
  paths: readonly string[],
  namespace: string | undefined,
): Promise<Located[]> {
  const inputs = paths.flatMap(readManifests);
  const kinds = new PlannedKinds(cluster);
  for (const crd of inputs.flatMap(crdsOf)) kinds.define(crd);
  const placed = new Map<string, Located>();
  for (const { object: given, where } of inputs) {
    const refuse = (field: string, cause: string) =>
      new UserError(describeAt({ where }, ['metadata', field], cause));
    const { name, namespace: own } = given.metadata;
    if (!name) throw refuse('name', 'is required');
    const served = await kinds.findServed(given);
    if (served?.namespaced && own && namespace && own !== namespace)
      throw refuse('namespace', `is ${own}, but --namespace says ${namespace}`);
    const fallback = served && cluster.client.transport.endpoint.namespace;
    const metadata = {
      ...given.metadata,
      namespace: served?.namespaced === false ? undefined : own || namespace || fallback,
    };
    const object = contentOf({ ...given, metadata });
    const earlier = placed.get(keyOf(object));
    if (earlier && earlier.where() !== where())
      throw refuse('name', `${describe(object)} is also at ${earlier.where()}`);
    placed.set(keyOf(object), { object, where });
  }
  return [...placed.values()];
}

/** What a Configuration's package installs. */
export async function readConfiguration(image: string): Promise<Content> {
  const [{ readPackage }, { parseContent }] = await Promise.all([
    import('@leafward/xpkg'),
    import('@leafward/xpkg/content'),
  ]);
  return parseContent(await readPackage(image));
}
