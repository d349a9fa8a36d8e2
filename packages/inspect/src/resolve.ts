import { Client, type ClusterOptions, hasCode } from '@leafward/core';
import {
  describeRef,
  groupOf,
  type KubeObject,
  type ObjectRef,
  qualifiedTypeOf,
  UserError,
} from '@leafward/model';
import { Catalog } from './catalog.ts';

/** `type` is what kubectl takes: a kind, plural or short name, with or without `.group`. */
export type ObjectName = Readonly<{ type: string; name: string }>;
export type ObjectOptions = ClusterOptions & Readonly<{ namespace?: string }>;
export type Cluster = Readonly<{ client: Client; catalog: Catalog }>;

export async function withCluster<T>(
  options: ClusterOptions,
  run: (cluster: Cluster) => Promise<T>,
): Promise<T> {
  const client = Client.connect(options);
  try {
    return await run({ client, catalog: await Catalog.load(client) });
  } finally {
    await client.close();
  }
}

/** The place that a name means. Where kubectl would pick one of several kinds, this asks for the group. */
export function resolveRef(
  { client, catalog }: Cluster,
  { type, name }: ObjectName,
  namespace?: string,
): ObjectRef {
  const kinds = catalog.named(type);
  const [only] = kinds;
  if (!only) throw new UserError(`the cluster has no kind "${type}"; list them with: kubectl api-resources`);
  if (kinds.length > 1) {
    const choices = kinds.flatMap((kind) => [kind, catalog.twinOf(kind) ?? []].flat()).map(qualifiedTypeOf);
    throw new UserError(`"${type}" can mean several kinds; write one of: ${choices.join(', ')}`);
  }
  const ref = { apiVersion: only.apiVersion, kind: only.kind, name };
  return only.namespaced ? { ...ref, namespace: namespace ?? client.transport.endpoint.namespace } : ref;
}

/** A word that fits a kind and its namespaced twin means the first, which may not be what its user had in mind. */
export function twinHint(catalog: Catalog, ref: ObjectRef): string {
  const twin = catalog.twinOf(ref);
  return twin ? `\nFor the ${twin.kind} of a namespace, write ${catalog.typeOf(twin)}/${ref.name}` : '';
}

/** For what cannot be undone: a word must not lead to the cluster-scoped object while its twin may be meant. */
export async function refuseNamesakeTwin(
  cluster: Cluster,
  name: ObjectName,
  namespace?: string,
): Promise<void> {
  const ref = resolveRef(cluster, name, namespace);
  const twin = cluster.catalog.twinOf(ref);
  if (!twin || name.type.endsWith(groupOf(ref))) return;
  const spelled = [ref, twin].map(qualifiedTypeOf);
  const twinRef = resolveRef(cluster, { ...name, type: cluster.catalog.typeOf(twin) }, namespace);
  const found = await cluster.client
    .get(twinRef)
    .catch((error) => (hasCode(error, 403) ? undefined : Promise.reject(error)));
  if (found)
    throw new UserError(
      `"${name.type}/${name.name}" can also mean ${describeRef(twinRef)}; write one of: ${spelled.join(', ')}`,
    );
}

/** Says where else to look. */
export function notFound(catalog: Catalog, ref: ObjectRef): UserError {
  const isRecorded = catalog
    .find(ref)
    ?.categories?.some((it) => ['claim', 'composite', 'managed'].includes(it));
  const history = isRecorded ? '; "leafward history" lists what has been deleted' : '';
  return new UserError(`${describeRef(ref)} was not found${history}${twinHint(catalog, ref)}`);
}

/** Connects, reads the object, runs, and disconnects. For an object that may be gone, use the two parts. */
export const withObject = <T>(
  name: ObjectName,
  options: ObjectOptions,
  run: (object: KubeObject, cluster: Cluster) => Promise<T>,
): Promise<T> =>
  withCluster(options, async (cluster) => {
    await refuseNamesakeTwin(cluster, name, options.namespace);
    const ref = resolveRef(cluster, name, options.namespace);
    const object = await cluster.client.get(ref);
    if (!object) throw notFound(cluster.catalog, ref);
    return run(object, cluster);
  });
