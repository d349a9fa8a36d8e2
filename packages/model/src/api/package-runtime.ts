import type { Kind } from '../objects/index.ts';

// What runs a provider or a function. The names are Crossplane's, so that either can take over from the other.

export const DEPLOYMENT: Kind = { apiVersion: 'apps/v1', kind: 'Deployment' };
export const SERVICE: Kind = { apiVersion: 'v1', kind: 'Service' };
export const SERVICE_ACCOUNT: Kind = { apiVersion: 'v1', kind: 'ServiceAccount' };
export const CLUSTER_ROLE_BINDING: Kind = {
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRoleBinding',
};
export const WEBHOOK_KINDS: readonly Kind[] = ['Validating', 'Mutating'].map((type) => ({
  apiVersion: 'admissionregistration.k8s.io/v1',
  kind: `${type}WebhookConfiguration`,
}));

export const DEFAULT_PACKAGE_NAMESPACE = 'crossplane-system';
/** Of a function's gRPC server, and of a provider's webhooks. */
export const RUNTIME_PORT = 9443;
/** The Secret with the authority that signs every package's certificates. */
export const AUTHORITY_SECRET = 'crossplane-root-ca';
/** The Secret with the certificate that is shown to functions. */
export const CALLER_SECRET = 'crossplane-tls-client';
/** Packages also get the pull secrets of these service accounts, if they are in the packages' namespace. */
export const MANAGER_ACCOUNTS: readonly string[] = ['crossplane', 'leafward'];

/** The reason of a revision's `RuntimeHealthy` while its runtime config asks for no pod. */
export const SCALED_TO_ZERO = 'ScaledToZero';

export type ServiceName = Readonly<{ name: string; namespace: string }>;

export const endpointOf = ({ name, namespace }: ServiceName): string =>
  `dns:///${name}.${namespace}:${RUNTIME_PORT}`;

/** Undefined for an endpoint that no package manager wrote. */
export function serviceAt(endpoint: string | undefined): ServiceName | undefined {
  const [, name, namespace] = /^dns:\/\/\/([a-z0-9-]+)\.([a-z0-9-]+):9443$/.exec(endpoint ?? '') ?? [];
  return name && namespace ? { name, namespace } : undefined;
}

export const providerRoleName = (revision: string, role: string): string =>
  `crossplane:provider:${revision}:${role}`;
