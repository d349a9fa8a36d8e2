import { UserError } from '@leafward/model';
import type { ClusterEntry, Kubeconfig, UserEntry } from './schema.ts';

export type Selected = Readonly<{
  context: string;
  namespace?: string;
  cluster: ClusterEntry & Readonly<{ server: string }>;
  user?: UserEntry;
}>;

/**
 * What kubectl makes of these files. The first file that sets the current context wins, and so does the first
 * entry of each name, whole. Undefined means that no context is chosen.
 */
export function selectContext(files: readonly Kubeconfig[], asked?: string): Selected | undefined {
  function first<List extends 'contexts' | 'clusters' | 'users'>(list: List, name: string | undefined) {
    for (const config of files) {
      const entries: readonly Kubeconfig[List][number][] = config[list];
      const entry = entries.find((it) => it.name === name);
      if (entry) return { ...entry, file: config.file };
    }
    return undefined;
  }

  const name = asked || files.map((config) => config['current-context']).find(Boolean);
  if (!name) return undefined;
  const context = first('contexts', name)?.context;
  if (!context)
    throw new UserError(
      `the kubeconfig has no context "${name}"; list them with: kubectl config get-contexts`,
    );
  const cluster = first('clusters', context.cluster);
  const server = cluster?.cluster?.server;
  if (!server)
    throw new UserError(
      `context "${name}" names cluster "${context.cluster ?? ''}", for which the kubeconfig has no server`,
    );
  const user = first('users', context.user);
  return {
    context: name,
    namespace: context.namespace,
    cluster: { ...cluster.cluster, server, file: cluster.file },
    user: user && { ...user.user, file: user.file },
  };
}
