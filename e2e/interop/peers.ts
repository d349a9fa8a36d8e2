import { existsSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import type { Program } from '@leafward/local';
import { UserError } from '@leafward/model';

const PEERS = {
  CROSSPLANE_BIN: 'the `crossplane` server binary, v2',
  CROSSPLANE_CRDS: 'the folder `cluster/crds` of the same Crossplane version',
  CROSSPLANE_V1_BIN: 'the `crossplane` server binary, v1',
  CROSSPLANE_V1_CRDS: 'the folder `cluster/crds` of the same Crossplane version',
  CROSSPLANE_V1_17_BIN: 'the `crossplane` server binary, v1.17, the last with native environments',
  CROSSPLANE_V1_17_CRDS: 'the folder `cluster/crds` of the same Crossplane version',
  FUNCTION_PATCH_AND_TRANSFORM_BIN: 'the binary of function-patch-and-transform',
  FUNCTION_AUTO_READY_BIN: 'the binary of function-auto-ready',
  FUNCTION_ENVIRONMENT_CONFIGS_BIN: 'the binary of function-environment-configs',
  FUNCTION_SEQUENCER_BIN: 'the binary of function-sequencer',
  FUNCTION_GO_TEMPLATING_BIN: 'the binary of function-go-templating',
  PROVIDER_KUBERNETES_BIN: 'the binary of provider-kubernetes, v1',
  PROVIDER_KUBERNETES_CRDS: 'the folder `package/crds` of the same provider-kubernetes version',
  FUNCTION_EXTRA_RESOURCES_BIN: 'the binary of function-extra-resources',
  FUNCTION_CEL_FILTER_BIN: 'the binary of function-cel-filter',
  FUNCTION_PYTHON_IMAGE: 'the image of function-python, from `docker save` or as an OCI layout',
  GO_TEMPLATE_REPOSITORIES: 'a folder of checkouts that have Go-template Compositions, ten or more',
  CONFORMANCE_BIN: "the test binary of Crossplane's conformance suite",
  CONFORMANCE_SOURCE: 'a checkout of the same conformance suite',
  ARGOCD_BIN: 'the `argocd` binary',
  ARGOCD_SOURCE: 'a checkout of the same Argo CD version',
};

export const REDIS: Program = { name: 'redis-server', conda: 'redis-server' };

/** The variable with the path of a function's binary. */
export const variableOf = (functionName: string) =>
  `${functionName.toUpperCase().replaceAll('-', '_')}_BIN` as keyof typeof PEERS;

/** The path of something that a peer's makers ship. */
export function peer(variable: keyof typeof PEERS): string {
  const path = process.env[variable];
  if (!path || !existsSync(path))
    throw new UserError(
      `set ${variable} to the path of ${PEERS[variable]}${path ? `; ${path} does not exist` : ''}`,
    );
  return path;
}

/** Crossplane, its functions and Argo CD's controller listen on every interface, and have no flag for it. */
export function requirePrivateNetwork(): void {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.every((address) => address?.internal)) return;
  throw new Error('this would listen on every interface; run it under `tsx e2e/interop/isolate.ts COMMAND`');
}
