import { describeAt, type Located } from '@leafward/authoring/files/manifests';
import { survey } from '@leafward/inspect/read/survey';
import type { Cluster } from '@leafward/inspect/resolve';
import { describeRef, type ObjectRef, refKey, UserError } from '@leafward/model';
import { planDeleteOfAll } from '@leafward/teardown';
import type { Findings } from './document.ts';
import { findingsOfDeletes } from './from-delete.ts';

/** The objects that `kubectl delete -f` would take these manifests to mean. */
export function refsOf(
  { client, catalog }: Cluster,
  manifests: readonly Located[],
  namespace?: string,
): ObjectRef[] {
  return manifests.map((manifest) => {
    const { apiVersion, kind, metadata } = manifest.object;
    const refuse = (field: string, cause: string) =>
      new UserError(describeAt(manifest, ['metadata', field], cause));
    if (!metadata.name) throw refuse('name', 'is required');
    const served = catalog.find({ apiVersion, kind });
    const ref = { apiVersion: served?.apiVersion ?? apiVersion, kind, name: metadata.name };
    if (!served?.namespaced) return ref;
    if (namespace && metadata.namespace && namespace !== metadata.namespace)
      throw refuse('namespace', `is ${metadata.namespace}, but --namespace says ${namespace}`);
    return { ...ref, namespace: metadata.namespace || namespace || client.transport.endpoint.namespace };
  });
}

/** What deleting all of these together would do. */
export async function planDeletes(
  cluster: Cluster,
  refs: readonly ObjectRef[],
  foreground = false,
): Promise<Partial<Findings>> {
  const roots = [...new Map(refs.map((ref) => [refKey(ref), ref])).values()];
  if (roots.length === 0) return {};
  const snapshot = await survey(cluster, { roots, opens: () => true });
  const targets = roots.flatMap((ref) => snapshot.get(ref) ?? []);
  const { groups, objects, warnings, incomplete } = findingsOfDeletes(
    planDeleteOfAll(snapshot, targets, foreground),
  );
  for (const ref of roots.filter((it) => !snapshot.get(it))) {
    const fault = snapshot.faultOf(ref);
    if (fault) incomplete.push(`${describeRef(ref)} cannot be read: ${fault.message}`);
    else if (snapshot.isHidden(ref)) incomplete.push(`${describeRef(ref)} is not yours to read`);
    else if (!cluster.catalog.find(ref))
      warnings.push(
        `${describeRef(ref)} was not found: the cluster does not serve kind ${ref.kind} in ${ref.apiVersion}`,
      );
    else warnings.push(`${describeRef(ref)} was not found`);
  }
  return { groups, objects, warnings, incomplete };
}
