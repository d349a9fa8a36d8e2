import { readFile } from 'node:fs/promises';
import type { RequestOptions } from 'node:https';
import { KubeConfig } from '@kubernetes/client-node';
import { digString, messageOf, UserError } from '@leafward/model';
import { tokenFileOf } from './token-file.ts';

export type ClusterOptions = Readonly<{ kubeconfig?: string; context?: string }>;

export type Credentials = Readonly<{
  headers: Readonly<Record<string, string>>;
  tls: Pick<RequestOptions, 'ca' | 'cert' | 'key' | 'rejectUnauthorized' | 'servername'>;
}>;

export type Endpoint = Readonly<{
  server: string;
  proxyUrl?: string;
  /** The namespace of the kubeconfig's context. */
  namespace: string;
  /** Reads token and certificate files afresh, and runs an exec plugin whose token has expired. */
  credentials(): Promise<Credentials>;
}>;

export function loadEndpoint({ kubeconfig, context }: ClusterOptions): Endpoint {
  const config = new KubeConfig();
  try {
    if (kubeconfig) config.loadFromFile(kubeconfig);
    else config.loadFromDefault();
  } catch (cause) {
    const source = kubeconfig ?? process.env.KUBECONFIG ?? '~/.kube/config';
    // Further lines would quote the file, and it holds credentials.
    throw new UserError(`cannot read kubeconfig ${source}: ${messageOf(cause).split('\n')[0]}`, { cause });
  }
  if (context) config.setCurrentContext(context);
  const cluster = config.getCurrentCluster();
  // With no kubeconfig at all, the library makes up this context for localhost:8080.
  if (!cluster || config.getCurrentContext() === 'loaded-context') {
    throw new UserError(
      context
        ? `the kubeconfig has no context "${context}"; list them with: kubectl config get-contexts`
        : 'no cluster is configured; pass --kubeconfig, set KUBECONFIG, or start a local one with: leafward up',
    );
  }
  const tokenFile = tokenFileOf(config.getCurrentUser(), kubeconfig);
  return {
    server: cluster.server,
    proxyUrl: cluster.proxyUrl,
    namespace: config.getContextObject(config.getCurrentContext())?.namespace ?? 'default',
    async credentials() {
      const options: RequestOptions = {};
      await config.applyToHTTPSOptions(options);
      const { ca, cert, key, rejectUnauthorized, servername, auth } = options;
      const headers: Record<string, string> = {};
      if (auth) headers.Authorization = `Basic ${Buffer.from(auth).toString('base64')}`;
      for (const name of Object.keys(options.headers ?? {}))
        headers[name] = digString(options.headers, name) ?? '';
      if (tokenFile) headers.Authorization = `Bearer ${(await readFile(tokenFile, 'utf8')).trim()}`;
      return { headers, tls: { ca, cert, key, rejectUnauthorized, servername } };
    },
  };
}
