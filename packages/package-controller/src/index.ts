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
import type { PackageOptions } from './context.ts';

export type { PackageOptions };

export const kinds: readonly CustomKind[] = [
  ...PACKAGE_TYPES.flatMap((type) => [type.package, type.revision]),
  LOCK,
  IMAGE_CONFIG,
  DEPLOYMENT_RUNTIME_CONFIG,
  MRD,
  ACTIVATION_POLICY,
];

export async function startPackageControllers(_runtime: Runtime, _options: PackageOptions): Promise<void> {}
