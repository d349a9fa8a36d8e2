import type { Runtime } from '@leafward/core';
import { type Kind, type Manifest, sameKind } from '@leafward/model';
import { type CustomKind, defineKind } from '@leafward/model/api';
import { type ProtectMode, protectsByDefault } from './api/policy.ts';
import { type DeletionPolicy, managedKindOptions } from './api/schema.ts';
import { recordPolicy } from './api/tenants.ts';
import { TOMBSTONE } from './api/tombstone.ts';
import { configKindsOf, type ManagedKind } from './provider.ts';
import { managedKinds } from './providers/index.ts';
import type { ControllerOptions } from './runtime/context.ts';
import { startResourceControllers } from './runtime/controller.ts';

export {
  describePlace,
  type External,
  encodeExternal,
  readableExternalOf,
  wantedPlace,
} from './api/external.ts';
export { readOwners } from './api/owners.ts';
export { ownerNameOf } from './api/ownership.ts';
export type { ProtectMode } from './api/policy.ts';
export type { DeletionPolicy } from './api/schema.ts';
export { secretKeyRef, secretRef } from './api/scope.ts';
export { TOMBSTONE, tombstoneNameOf, withInventory, writeTombstone } from './api/tombstone.ts';
export * from './provider.ts';
export { targetsOf } from './runtime/references.ts';
export { encodePath, HttpService, httpConfig, httpServerOf } from './support/http.ts';
export { markIn, withMark } from './support/mark.ts';
export { managedKinds };

export const kinds: readonly CustomKind[] = [...managedKinds, ...configKindsOf(managedKinds), TOMBSTONE];

/** The admission policies that these kinds need, one for each API group of twins. */
export function policiesFor(served = managedKinds): Manifest[] {
  const twins = served.filter(({ provider }) => provider.scope === 'Namespaced');
  return [...new Set(twins.map(({ provider }) => provider.group))].flatMap(recordPolicy);
}

export const managedKindOf = (type: Kind): ManagedKind | undefined =>
  managedKinds.find((kind) => sameKind(kind, type));

/** A managed kind with this as the default of `spec.deletionPolicy`. Any other kind stays as it is. */
export function withDefaultPolicy(kind: CustomKind, policy: DeletionPolicy): CustomKind {
  const managed = managedKindOf(kind);
  return managed ? defineKind(managedKindOptions(managed.provider, managed.shape, policy)) : kind;
}

/** Whether `run --protect` covers the object. An annotation on it, or one that it inherits, overrides this. */
export function isProtectedByDefault(object: Manifest, mode: ProtectMode): boolean {
  const kind = managedKindOf(object);
  return kind !== undefined && protectsByDefault(kind, object, mode);
}

export function startManagedControllers(
  runtime: Runtime,
  options: ControllerOptions,
  served = managedKinds,
): void {
  startResourceControllers(runtime, served, options);
}
