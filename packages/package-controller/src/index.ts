import type { Runtime } from '@leafward/core';
import {
  ACTIVATION_POLICY,
  type CustomKind,
  DEPLOYMENT_RUNTIME_CONFIG,
  IMAGE_CONFIG,
  LOCK,
  MRD,
  PACKAGE_TYPES,
} from '@leafward/model/api';
import { startActivationController } from './activation/controller.ts';
import { Puller } from './content/puller.ts';
import type { Holds, PackageOptions } from './context.ts';
import { startDefinitionController } from './definitions/controller.ts';
import { keepRecordedHolds, startHoldController } from './holds/controller.ts';
import { startLockController } from './lock/controller.ts';
import { startPackageController } from './packages/controller.ts';
import { startRemovalController } from './removal/controller.ts';
import { startRevisionController } from './revisions/controller.ts';
import { startRuntimeController } from './runtime/controller.ts';
import { Callers } from './state/callers.ts';
import { Census } from './state/census.ts';
import { Store } from './state/store.ts';

export type { PackageOptions };

export const kinds: readonly CustomKind[] = [
  ...PACKAGE_TYPES.flatMap((type) => [type.package, type.revision]),
  LOCK,
  IMAGE_CONFIG,
  DEPLOYMENT_RUNTIME_CONFIG,
  MRD,
  ACTIVATION_POLICY,
];

export async function startPackageControllers(
  runtime: Runtime,
  holds: Holds,
  options: PackageOptions,
): Promise<void> {
  keepRecordedHolds(holds);
  const store = await Store.open(runtime);
  const context = { ...options, runtime };
  const shared = {
    ...context,
    store,
    puller: new Puller(context, store),
    callers: new Callers(runtime, store),
  };
  const census = new Census(runtime);
  startPackageController(shared);
  startRevisionController(shared);
  startDefinitionController(shared);
  startActivationController(shared);
  startLockController(shared);
  startHoldController(shared, census, holds);
  startRemovalController(shared, census);
  startRuntimeController(shared);
}
