import type { Client } from '@leafward/core';
import { digArray, digString } from '@leafward/model';
import {
  CLUSTER_ROLE_BINDING,
  DEFAULT_PACKAGE_NAMESPACE,
  FUNCTION_REVISION,
  serviceAt,
} from '@leafward/model/api';

const PROVIDER_BINDING = /^crossplane:provider:.*:system$/;

/**
 * Where providers and functions run already, or else where Crossplane was installed. Only cluster-scoped objects
 * are asked, which no tenant can write.
 */
export async function findPackageNamespace(client: Client): Promise<string> {
  const served = await client.discovery.resolveAnyVersion(FUNCTION_REVISION);
  const revisions = served ? (await client.list(served)).objects : [];
  const { objects: bindings } = await client.list(CLUSTER_ROLE_BINDING);
  const boundBy = (isWanted: (name: string) => boolean) =>
    bindings
      .filter(({ metadata }) => isWanted(metadata.name))
      .flatMap((binding) => digArray(binding, 'subjects'))
      .map((subject) => digString(subject, 'namespace'));
  const candidates = [
    ...boundBy((name) => PROVIDER_BINDING.test(name)),
    ...revisions.map((revision) => serviceAt(digString(revision, 'status', 'endpoint'))?.namespace),
    ...boundBy((name) => name === 'crossplane'),
  ];
  return candidates.find(Boolean) ?? DEFAULT_PACKAGE_NAMESPACE;
}
