import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { UserError } from '@leafward/model';
import { parseProxyUrl } from '../network/proxy.ts';
import { type Credentials, credentialsOf, impersonationHeaders } from './credentials.ts';
import { readKubeconfigs, readReferenced } from './files.ts';
import { type Selected, selectContext } from './select.ts';

export type ClusterOptions = Readonly<{ kubeconfig?: string; context?: string }>;

export type Endpoint = Readonly<{
  /** The name of the kubeconfig's context, or `in-cluster`. */
  context: string;
  server: string;
  proxy?: URL;
  namespace: string;
  credentials(wereRefused?: boolean): Promise<Credentials>;
}>;

const POD_TOKEN = '/var/run/secrets/kubernetes.io/serviceaccount/token';

/** The pod's own service account, written as a context whose files lie beside the token. */
function inCluster(): Selected | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port, POD_NAMESPACE } = process.env;
  if (!host || !port || !existsSync(POD_TOKEN)) return undefined;
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  return {
    context: 'in-cluster',
    namespace: POD_NAMESPACE || readReferenced(POD_TOKEN, 'namespace')?.toString().trim(),
    cluster: { server, 'certificate-authority': 'ca.crt', file: POD_TOKEN },
    user: { tokenFile: 'token', file: POD_TOKEN },
  };
}

/** Like kubectl, this takes a bare `host:port` for HTTPS only if there is some setting for TLS. */
function serverOf({ context, cluster, user }: Selected): string {
  const usesTls =
    cluster['certificate-authority'] ||
    cluster['certificate-authority-data'] ||
    cluster['insecure-skip-tls-verify'] ||
    user?.['client-certificate'] ||
    user?.['client-certificate-data'];
  const server = cluster.server.includes('://')
    ? cluster.server
    : `http${usesTls ? 's' : ''}://${cluster.server}`;
  const url = URL.canParse(server) ? new URL(server) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return `${url.origin}${url.pathname.replace(/\/$/, '')}`;
  throw new UserError(`${cluster.file}: the server of context "${context}" is not an http or https URL`);
}

/** The cluster that kubectl would reach with the same flags and environment. */
export function loadEndpoint(options: ClusterOptions): Endpoint {
  const selected = selectContext(readKubeconfigs(options.kubeconfig), options.context) ?? inCluster();
  if (!selected) {
    throw new UserError(
      'no cluster is configured; pass --kubeconfig or --context, set KUBECONFIG, or start a local one with: leafward up',
    );
  }
  const { context, namespace = 'default', cluster, user } = selected;
  const server = serverOf(selected);
  const proxyUrl = cluster['proxy-url'];
  return {
    context,
    server,
    namespace,
    proxy: proxyUrl ? parseProxyUrl(proxyUrl, `${cluster.file}: proxy-url`) : undefined,
    // Like kubectl, this sends no credentials in the clear. Plain HTTP is for `kubectl proxy` and the like.
    credentials: server.startsWith('https:')
      ? credentialsOf(cluster, user)
      : async () => ({ headers: impersonationHeaders(user), tls: {} }),
  };
}

/** For a plan or a question, so that nobody approves it for the wrong cluster. */
export const describeEndpoint = ({ context, server }: Pick<Endpoint, 'context' | 'server'>): string =>
  `context ${context} (${server})`;
