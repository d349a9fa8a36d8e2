import { startClaimController } from '@leafward/claim-controller';
import { startCompositeController } from '@leafward/composite-controller';
import { type Runtime, ServedApis } from '@leafward/core';
import {
  startRetiredVersionController,
  startRevisionController,
  startRolloutController,
  startUnusedRevisionController,
  startXrdController,
} from '@leafward/definition-controller';
import { createComposer, type FunctionOptions } from '@leafward/functions';
import { HISTORY_READER, startCorrections, startHistoryController } from '@leafward/history-controller';
import * as holds from '@leafward/hold-controller';
import { findPackageNamespace } from '@leafward/inspect/package-namespace';
import { managedKindOf, policiesFor, startManagedControllers, withDefaultPolicy } from '@leafward/managed';
import { holdPolicies } from '@leafward/model/api';
import { type PackageOptions, startPackageControllers } from '@leafward/package-controller';
import { install, keepInstalled } from './install.ts';
import { kinds } from './kinds.ts';
import { managedHolds } from './managed-holds.ts';
import { enterMode } from './mode.ts';
import type { Settings } from './settings.ts';

/** A shard leaves the managed kinds to the process that runs them, whose flags their schemas depend on. */
const kindsToInstall = ({ shard, defaultDeletionPolicy }: Settings) =>
  shard === undefined
    ? kinds.map((kind) => withDefaultPolicy(kind, defaultDeletionPolicy))
    : kinds.filter((kind) => !managedKindOf(kind));

const packageOptionsOf = async ({ client }: Runtime, settings: Settings): Promise<PackageOptions> => ({
  namespace: settings.packageNamespace ?? (await findPackageNamespace(client)),
  plainHttp: settings.plainHttpRegistry,
  addressedFunctions: [...(settings.function?.keys() ?? [])],
});

/** Leafward's own. A kubeconfig that names none gives `default`, where tenants may well have rights on Secrets. */
function stepsNamespaceOf({ client }: Runtime, { leaseNamespace }: Settings): string {
  const namespace = leaseNamespace ?? client.transport.endpoint.namespace;
  return namespace === 'default' ? 'kube-system' : namespace;
}

type Start = Readonly<{
  onCall: FunctionOptions['onCall'];
  /** For a standby that has just taken over. Nothing reads its caches before this resolves. */
  cachesAreCurrent?: Promise<void>;
}>;

/** Installs what the controllers need, and starts them. They run until the runtime is stopped. */
export async function startControllers(
  runtime: Runtime,
  settings: Settings,
  { onCall, cachesAreCurrent }: Start,
): Promise<ServedApis> {
  const { shard, prune, tlsDir, serviceAddress } = settings;
  const composer = await createComposer({ functions: settings.function, tlsDir, serviceAddress, onCall });
  runtime.onStop(() => composer.close());
  const { xrdKinds, servesCrossplaneKinds, installs } = await enterMode(runtime, settings.mode, (error) => {
    runtime.log.error(error.message);
    // With no shutdown, since that would let work under way go on.
    process.exit(1);
  });
  const policies = [...holdPolicies(settings), ...policiesFor()];
  await install(runtime, kindsToInstall(settings).filter(installs), [...policies, HISTORY_READER]);
  await cachesAreCurrent;
  await runtime.records.load();
  startCorrections(runtime);

  const packages =
    shard === undefined && servesCrossplaneKinds && (await packageOptionsOf(runtime, settings));
  const apis = await ServedApis.start(runtime, { xrdKinds, shard });
  apis.started$.subscribe(({ definition }) => runtime.log.info(`serving ${definition.xrd.metadata.name}`));
  await Promise.all([
    keepInstalled(runtime, policies),
    startXrdController(runtime, apis),
    startRetiredVersionController(runtime, apis),
    holds
      .startHoldControllers(runtime, apis, {
        usages: servesCrossplaneKinds,
        managed: managedHolds(settings),
      })
      .then((marks) => (packages ? startPackageControllers(runtime, marks, packages) : undefined)),
    startClaimController(runtime, apis),
    startCompositeController(runtime, apis, {
      composer,
      prune,
      stepsNamespace: stepsNamespaceOf(runtime, settings),
    }),
    startRolloutController(runtime, apis, servesCrossplaneKinds),
    // What belongs to no XRD is the unsharded process's.
    shard === undefined && startRevisionController(runtime, apis, servesCrossplaneKinds),
    shard === undefined && startHistoryController(runtime, settings),
    shard === undefined && servesCrossplaneKinds && startUnusedRevisionController(runtime),
    shard === undefined && startManagedControllers(runtime, settings),
  ]);
  return apis;
}
