import { type ObjectOptions, resolveRef, withCluster } from '@leafward/inspect/resolve';

const PATIENCE_MS = 3_000;

/** Kinds as `kind/`, and after the slash the objects of that kind. */
export function objectNames(typed: string, options: ObjectOptions): Promise<string[]> {
  // A shell hangs for as long as its completion does.
  setTimeout(() => process.exit(1), PATIENCE_MS).unref();
  return withCluster(options, async (cluster) => {
    const { catalog, client } = cluster;
    const [type = '', name] = typed.split('/');
    if (name === undefined) {
      const likely = catalog.resources.filter(({ kind }) =>
        kind.toLowerCase().startsWith(type.split('.')[0] ?? ''),
      );
      return [...new Set(likely.map((kind) => `${catalog.typeOf(kind)}/`))];
    }
    const ref = resolveRef(cluster, { type, name }, options.namespace);
    const { objects } = await client.list(ref, { namespace: ref.namespace });
    return objects.map(({ metadata }) => `${type}/${metadata.name}`);
  });
}
