import {
  digString,
  isDefaultProtectionCleared,
  isProtected,
  type ManagedFate,
  type Manifest,
  managedFateOf,
  type ObjectRef,
  refKey,
} from '@leafward/model';
import type { ManagedKind } from '../provider.ts';

export type ProtectMode = 'none' | 'destructive' | 'all';

export const fateOf = (kind: ManagedKind, object: Manifest): ManagedFate =>
  managedFateOf(object, kind.operations.archive !== undefined);

export const protectsByDefault = (kind: ManagedKind, object: Manifest, mode: ProtectMode): boolean =>
  mode === 'all' || (mode === 'destructive' && fateOf(kind, object) === 'destroyed');

/** Default protection is worked out here too, since the delete may have come before the hold. */
export const isGuarded = (kind: ManagedKind, object: Manifest, mode: ProtectMode): boolean =>
  isProtected(object) || (!isDefaultProtectionCleared(object) && protectsByDefault(kind, object, mode));

/** A twin is in a namespace, and so is its ProviderConfig, unless that is a ClusterProviderConfig. */
export function configRefOf(object: Manifest): ObjectRef {
  const { apiVersion, metadata } = object;
  const given = (field: string) => digString(object, 'spec', 'providerConfigRef', field);
  const kind = metadata.namespace ? (given('kind') ?? 'ClusterProviderConfig') : 'ProviderConfig';
  const namespace = kind === 'ProviderConfig' ? metadata.namespace : undefined;
  return { apiVersion, kind, name: given('name') ?? 'default', namespace };
}

export const configKeyOf = (object: Manifest): string => refKey(configRefOf(object));
